package sandbox

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"os"
	"strconv"
)

// unlimited is a request rate that the provider cannot reach.
const unlimited = 600_000

//go:embed config.yaml
var defaultConfig string

// Configure applies the ClusterProviderConfig "default" and its Secrets.
func (s *Sandbox) Configure(ctx context.Context) error {
	values := map[string]string{
		"namespace":         SystemNamespace,
		"project":           Project,
		"requestsPerMinute": strconv.Itoa(cmp.Or(s.options.RateLimit, unlimited)),
		"kubeconfig":        base64.StdEncoding.EncodeToString(s.Target.ProviderKubeconfig),
		"gcpURL":            s.Env.GCP.URL,
		"gcpToken":          s.Env.GCP.Token,
		"rancherURL":        s.Env.Rancher.URL,
		"rancherToken":      s.Env.Rancher.Token,
		"oneandoneURL":      s.Env.OneAndOne.URL,
		"oneandoneToken":    s.Env.OneAndOne.Token,
	}
	objects, err := Decode([]byte(os.Expand(defaultConfig, func(name string) string { return values[name] })))
	if err != nil {
		return err
	}
	return s.Control.ApplyObjects(ctx, objects...)
}
