package sandbox

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/base64"
	"os"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// unlimited is a request rate that the provider cannot reach.
const unlimited = 600_000

//go:embed config.yaml
var defaultConfig string

// configure creates the ClusterProviderConfig "default" and its Secrets.
func (s *Sandbox) configure(ctx context.Context) error {
	if err := s.Control.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: SystemNamespace}}); err != nil {
		return err
	}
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
