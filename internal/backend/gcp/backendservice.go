package gcp

import (
	"cmp"
	"reflect"
	"slices"
	"strings"

	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

type (
	service         = v1alpha1.BackendServiceParameters
	observedService = v1alpha1.BackendServiceObservation
)

// The ids of a backend service's secrets, which are also their paths on the wire.
const (
	iapSecret = "iap.oauth2ClientSecret"                         //nolint:gosec // A field's name.
	awsSecret = "securitySettings.awsV4Authentication.accessKey" //nolint:gosec // A field's name.
)

// BackendService defines the kind.
var BackendService = define(v1alpha1.NewBackendService, &kind[service, observedService]{
	Traits: driver.Traits{
		Collection: "backendServices",
		Import: driver.Import{
			TerraformTypes: []string{"google_compute_backend_service"},
			TerraformZeros: []string{
				"connectionDrainingTimeoutSec", "backend[*].capacityScaler", "logConfig.sampleRate",
				"cdnPolicy.clientTtl", "cdnPolicy.defaultTtl", "cdnPolicy.maxTtl", "cdnPolicy.serveWhileStale",
				"cdnPolicy.requestCoalescing", "cdnPolicy.signedUrlCacheMaxAgeSec", "cdnPolicy.cacheKeyPolicy.includeHost",
				"cdnPolicy.cacheKeyPolicy.includeProtocol", "cdnPolicy.cacheKeyPolicy.includeQueryString",
			},
			RequiredSecrets: map[string][]string{"securitySettings.awsV4Authentication": {awsSecret}},
			OmitEmpty:       []string{"backend"},
		},
		Tree:     driver.Tree{Stage: driver.StageBackend},
		ItemKeys: []string{"group"},
		Links: map[string]driver.Link{
			"group":        linkTo(v1alpha1.GlobalNetworkEndpointGroupGroupVersionKind),
			"healthChecks": linksTo(v1alpha1.HealthCheckGroupVersionKind),
		},
		SetAfterCreate: []string{"securityPolicy", "edgeSecurityPolicy"},
		Protections:    []string{"iap", "securityPolicy", "edgeSecurityPolicy"},
	},
	secrets: serviceSecrets,
	setters: []setter{
		{field: "securityPolicy", method: "setSecurityPolicy"},
		{field: "edgeSecurityPolicy", method: "setEdgeSecurityPolicy", argument: "securityPolicy"},
	},
	replaced: true,
	prune: func(s *service) {
		dropUnusedSettings(s)
		dropUnusedCapacity(s)
	},
	tidy: tidyService,
	align: func(want, have *service) {
		if want.Backend == nil {
			have.Backend = nil
		}
		// Tags cannot be read back or changed.
		want.Params, have.Params = nil, nil
	},
	check: checkBackends,
	immutable: func(want, have *service) []string {
		return immutableScheme(want.LoadBalancingScheme, have.LoadBalancingScheme)
	},
	describe:   describeService,
	complete:   completeService,
	unsendable: iapWithUnknownSecret,
})

func serviceSecrets(s *service) []driver.SecretField {
	var fields []driver.SecretField
	if usesIAP(s) {
		fields = secretField(iapSecret, "iap.oauth2ClientSecretSecretRef", s.IAP.OAuth2ClientSecretSecretRef)
	}
	if s.SecuritySettings != nil && s.SecuritySettings.AWSV4Authentication != nil {
		reference := s.SecuritySettings.AWSV4Authentication.AccessKeySecretRef
		fields = append(fields, secretField(awsSecret, "securitySettings.awsV4Authentication.accessKeySecretRef", reference)...)
	}
	return fields
}

func usesIAP(s *service) bool { return s.IAP != nil && ptr.Deref(s.IAP.Enabled, false) }

func describeService(_ *Object, body document.Object, remote *driver.Remote[service, observedService]) error {
	live := &remote.Parameters
	// Our default is Terraform's 300, but Google's own is 0.
	live.ConnectionDrainingTimeoutSec = cmp.Or(live.ConnectionDrainingTimeoutSec, new(int32(0)))
	dropUnusedCapacity(live)
	if digest := document.Get[string](body, "iap.oauth2ClientSecretSha256"); usesIAP(live) && digest != "" {
		if isBlankDigest(digest) {
			digest = ""
		}
		remote.SecretDigests = map[string]string{iapSecret: digest}
	}
	return nil
}

func isBlankDigest(digest string) bool {
	return digest == "" || digest == driver.Digest("") || digest == driver.Digest(" ")
}

// iapWithUnknownSecret finds an IAP whose OAuth secret we do not hold. Google
// never returns the secret, and does not say that a PUT without it keeps it.
func iapWithUnknownSecret(live document.Object, request driver.Request[service]) string {
	_, held := request.Secrets[iapSecret]
	if held || request.Changed.Has("iap") || isBlankDigest(document.Get[string](live, "iap.oauth2ClientSecretSha256")) {
		return ""
	}
	return "iap"
}

// hasCapacity is false for global and regional endpoint groups, whose backends
// are on the internet, serverless or behind Private Service Connect.
func hasCapacity(backend *v1alpha1.Backend) bool {
	link, _ := wire.ParseLink(wire.Path(ptr.Deref(backend.Group, ""), "any-project", ""))
	return link.Collection != networkEndpointGroups || strings.HasPrefix(link.Location, "zones/")
}

// dropUnusedCapacity removes what Google shows on backends without capacity. It has no effect, and cannot be sent back.
func dropUnusedCapacity(s *service) {
	for i := range s.Backend {
		if backend := &s.Backend[i]; !hasCapacity(backend) {
			backend.BalancingMode, backend.CapacityScaler = nil, nil
		}
	}
}

// dropUnusedSettings removes the blocks that are switched off, and the lifetimes that the cache mode does not take.
func dropUnusedSettings(s *service) {
	if s.LogConfig != nil && !ptr.Deref(s.LogConfig.Enable, false) {
		s.LogConfig = nil
	}
	if !usesIAP(s) {
		s.IAP = nil
	} else if strings.TrimSpace(ptr.Deref(s.IAP.OAuth2ClientID, "")) == "" {
		// A single space stands for Google's own OAuth client, which takes no secret.
		s.IAP.OAuth2ClientID, s.IAP.OAuth2ClientSecretSecretRef = nil, nil
	}
	if p := s.CDNPolicy; p != nil {
		switch ptr.Deref(p.CacheMode, "") {
		case "USE_ORIGIN_HEADERS":
			p.ClientTTL, p.DefaultTTL, p.MaxTTL = nil, nil, nil
		case "FORCE_CACHE_ALL":
			p.MaxTTL = nil
		}
	}
}

func checkBackends(s *service, _ driver.Secrets) error {
	for i := range s.Backend {
		if backend := &s.Backend[i]; !hasCapacity(backend) && (backend.BalancingMode != nil || backend.CapacityScaler != nil) {
			return fault.Invalid.Errorf("cannot set balancingMode or capacityScaler on backend %s: only instance groups and zonal endpoint groups take them", *backend.Group)
		}
	}
	return nil
}

func tidyService(s *service) {
	for i := range s.Backend {
		if backend := &s.Backend[i]; !hasCapacity(backend) && *backend.BalancingMode == "UTILIZATION" {
			backend.BalancingMode = nil
		}
	}
	dropUnusedSettings(s)
	s.LogConfig = cmp.Or(s.LogConfig, &v1alpha1.BackendServiceLogConfig{Enable: new(false)})
	fillTTLs(s.CDNPolicy)
	if !*s.EnableCDN && reflect.DeepEqual(s.CDNPolicy, defaultCDNPolicy) {
		s.CDNPolicy = nil
	}
}

var defaultCDNPolicy = func() *v1alpha1.CDNPolicy {
	var policy v1alpha1.CDNPolicy
	wire.Normalize(&policy, "")
	fillTTLs(&policy)
	return &policy
}()

// fillTTLs gives a policy the lifetimes that its mode takes.
func fillTTLs(p *v1alpha1.CDNPolicy) {
	const hour, day = 3600, 86400
	usual := int32(hour)
	switch *p.CacheMode {
	case "USE_ORIGIN_HEADERS":
		return
	case "FORCE_CACHE_ALL": // It takes no maximum.
	default:
		// No lifetime may exceed the maximum.
		p.MaxTTL = cmp.Or(p.MaxTTL, new(max(day, ptr.Deref(p.ClientTTL, 0), ptr.Deref(p.DefaultTTL, 0))))
		usual = min(usual, *p.MaxTTL)
	}
	p.ClientTTL, p.DefaultTTL = cmp.Or(p.ClientTTL, new(usual)), cmp.Or(p.DefaultTTL, new(usual))
}

func completeService(body, live document.Object, request driver.Request[service]) error {
	// The policies have calls of their own. Backends and IAP that are not being
	// changed go back as they came, since they may be someone else's.
	kept := []string{"securityPolicy", "edgeSecurityPolicy"}
	if live != nil && !request.Changed.Has("backend") {
		kept = append(kept, "backends")
	}
	if live != nil && !request.Changed.Has("iap") {
		kept = append(kept, "iap")
	}
	for _, name := range kept {
		if body[name] = live[name]; body[name] == nil {
			delete(body, name)
		}
	}
	if body["iap"] == nil && live["iap"] != nil {
		// Leaving the block out does not switch IAP off.
		document.Set(body, "iap.enabled", false)
	}
	for _, id := range []string{iapSecret, awsSecret} {
		block, _ := document.Split(id)
		if value, wanted := request.Secrets[id]; (wanted || slices.Contains(request.Changed, id)) && document.Lookup(body, block) != nil {
			document.Set(body, id, value)
		}
	}
	return nil
}
