package plugin

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// useConfig creates a ClusterProviderConfig like the default one, named after the
// namespace, and returns the line of a spec that selects it.
func useConfig(t *testing.T, namespace harness.Namespace, patch string) string {
	t.Helper()
	spec := fixture.Document{"spec": defaultConfig(namespace).Get().Object["spec"]}
	namespace.Apply(document.Render(fixture.Merge(spec, fixture.Parse(
		`{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: ClusterProviderConfig, metadata: {name: "${namespace}"}, spec: `+patch+`}`))))
	return "providerConfigRef: {kind: ClusterProviderConfig, name: " + namespace.Name + "}"
}

func defaultConfig(namespace harness.Namespace) *harness.Resource {
	config := namespace.Resource("traffic.m.crossplane.io/v1alpha1", "ClusterProviderConfig", "default")
	config.Key.Namespace = ""
	return config
}

// manifest returns one document of a YAML stream. Spec is its fields, on one line.
func manifest(group, kind, name, spec string) string {
	return fmt.Sprintf("---\napiVersion: %s.traffic.m.crossplane.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: {%s}\n", group, kind, name, spec)
}

func annotated(manifest, annotations string) string {
	return strings.Replace(manifest, "metadata: {", "metadata: {annotations: {"+annotations+"}, ", 1)
}

func TestAWholePathIsForeseenUnderAStrictConfig(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	config := useConfig(t, namespace, "{gcp: {sharedObjects: null}}")
	var path string
	for _, file := range []string{"load-balancer", "ingress", "canary"} {
		path += "---\n" + read(t, root+"/examples/path/"+file+".yaml")
	}
	path = strings.NewReplacer("storefront", namespace.Name, "namespace: default", "namespace: "+namespace.Name, "\nspec:\n", "\nspec:\n  "+config+"\n").Replace(path)

	changes := diff(t, path, "-o", "json").exits(t, 1).changes(t)
	for _, change := range changes {
		if change.Action != plan.ActionCreate {
			t.Errorf("got %+v, want a create", change)
		}
	}
	awaitReady(namespace.Apply(path))
	showsNothing(t, path)
	if tree := traffic(t, "", "tree", "-n", namespace.Name).exits(t, 0, "└── DestinationRule/").Out; strings.Contains(tree, "Blocked") || strings.Count(tree, "  Ready") < len(changes) {
		t.Errorf("the tree lacks a resource, or shows trouble:\n%s", tree)
	}

	// The group's manifest is the same, but what its reference resolves to is not.
	moved := strings.Replace(path, "host: "+namespace.Name+".apps", "host: www."+namespace.Name+".apps", 1)
	diff(t, moved).exits(t, 1, "update GlobalNetworkEndpointGroup", "~ endpoint.fqdn: "+namespace.Name+".apps.example.com -> www.", "2 to update")

	foreign := manifest("gcp", "TargetHTTPProxy", namespace.Name, config+", forProvider: {urlMap: sandbox-url-map}")
	diff(t, foreign, "-n", namespace.Name).exits(t, 1, "conflict TargetHTTPProxy", "sharedObjects")
	namespace.ApplyOne(foreign).AwaitUnsynced("sharedObjects")
	traffic(t, "", "tree", "-n", namespace.Name).exits(t, 0, "Blocked by TargetHTTPProxy/"+namespace.Name, "forProvider.urlMap points at")
}

func TestAnObjectThatOthersHoldIsAConflict(t *testing.T) {
	t.Parallel()
	// A proxy cannot be marked, so only its holder's status tells.
	f, holder, rival := fixture.Of("TargetHTTPProxy"), harness.NewNamespace(t, box), harness.NewNamespace(t, box)
	holder.Prepare(f)
	subject := holder.Subject(f)
	subject.CreateForeign()
	plain := manifest("gcp", f.Kind, subject.Ref.Name, "forProvider: "+document.Render(fixture.Parse(subject.Expand(f.Minimal.ForProvider))))
	adopting := annotated(plain, `traffic.crossplane.io/adopt: "true"`)

	diff(t, plain, "-n", holder.Name).exits(t, 1, "conflict", "carries no mark")
	diff(t, adopting, "-n", holder.Name).exits(t, 1, "(adopt)")
	holder.ApplyOne(adopting).AwaitReady()
	diff(t, adopting, "-n", rival.Name).exits(t, 1, "conflict", "is held by TargetHTTPProxy "+holder.Name)
	rival.ApplyOne(adopting).AwaitUnsynced("is held by")
}

func TestDiffReadsTheBackendAndHidesSecrets(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	secret := func(certificate, key string) string {
		return fmt.Sprintf("---\napiVersion: v1\nkind: Secret\nmetadata: {name: tls}\nstringData: {tls.crt: %q, tls.key: %q}\n", certificate, key)
	}
	route := manifest("openshift", "Route", "shop", "forProvider: {to: {name: shop}, tls: {termination: edge, secretRef: {name: tls}}}")
	certificate := manifest("gcp", "SSLCertificate", namespace.Name,
		"forProvider: {certificateSecretRef: {name: tls, key: tls.crt}, privateKeySecretRef: {name: tls, key: tls.key}}")
	oldCertificate, oldKey := fixture.KeyPair()
	newCertificate, newKey := fixture.NewKeyPair("shop.example.com")
	awaitReady(namespace.Apply(secret(oldCertificate, oldKey) + route + certificate))

	for _, r := range []result{
		diff(t, secret(newCertificate, newKey)+route+certificate, "-n", namespace.Name).exits(t, 1, "~ tls.key: (another secret value) -> (the Secret's value)", "replace SSLCertificate"),
		traffic(t, "", "import", "live", "route", "-n", namespace.Name).exits(t, 0, "keySecretRef"),
	} {
		for _, key := range []string{oldKey, newKey} {
			if strings.Contains(r.Out+r.Err, strings.Split(key, "\n")[2]) {
				t.Errorf("a key was printed:\n%s%s", r.Out, r.Err)
			}
		}
	}

	// While the resource is paused, nothing on the control plane shows the edit.
	namespace.ApplyOne(annotated(route, `crossplane.io/paused: "true"`)).AwaitUnsynced("Paused")
	namespace.OnTarget().Resource("route.openshift.io/v1", "Route", "shop").Patch("spec: {path: /elsewhere}")
	diff(t, route, "-n", namespace.Name).exits(t, 1, "nothing Route", "paused", "- path: /elsewhere")
	diff(t, annotated(route, `crossplane.io/paused: "false"`), "-n", namespace.Name).exits(t, 1, "update Route", "- path: /elsewhere")
}

func TestDiffRefusesBadManifests(t *testing.T) {
	t.Parallel()
	good := manifest("istio", "DestinationRule", "good", "forProvider: {host: shop}")
	for want, bad := range map[string]string{
		"standard input:10: DestinationRule bad: spec.forProvider.hots: unknown field": manifest("istio", "DestinationRule", "bad", "forProvider: {hots: shop}"),
		"standard input:8: DestinationRul bad: kind: there is no such kind":            manifest("istio", "DestinationRul", "bad", ""),
		"apiVersion: must be openshift.traffic.m.crossplane.io/v1alpha1":               manifest("istio", "Route", "bad", ""),
		"it is defined a second time":                                                  good,
		"metadata.namespace: differs from --namespace":                                 strings.Replace(good, "name: good", "name: bad, namespace: other", 1),
	} {
		if r := diff(t, good+bad, "-n", "default").exits(t, 2, want); r.Out != "" || strings.Count(r.Err, "\n") != 1 {
			t.Errorf("got %+v, want one line of error and no output", r)
		}
	}
}

func TestDiffForeseesWhatTheProviderWillNotSend(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	for kind, c := range map[string]struct{ forProvider, refusal string }{
		"GlobalDNS":         {"{fqdn: shop.example.com, providerIdRef: {name: absent, policy: {resolution: Optional}}}", "has no provider"},
		"GlobalDNSProvider": {"{}", "has no DNS service"},
		"LoadBalancer":      {"{description: " + strings.Repeat("x", 250) + ", rules: [{protocol: TCP, portBalancer: 80, portServer: 80}]}", "shorten it"},
		"URLMap":            {"{}", "cannot route without a default"},
		"HealthCheck":       {"{}", "cannot probe without a protocol"},
		"GlobalAddress":     {"{address: 10.0.0.1, ipVersion: IPV6}", "is an IPv4 address"},
	} {
		text := manifest(fixture.Of(kind).Backend, kind, namespace.Name, "forProvider: "+c.forProvider)
		diff(t, text, "-n", namespace.Name).exits(t, 2, c.refusal)
		namespace.ApplyOne(text).AwaitUnsynced(c.refusal)
	}
}

func TestASecondImportAppliesToTheFirstResource(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	namespace.ApplyOne(annotated(manifest("gcp", "GlobalAddress", "mine", "forProvider: {}"), "crossplane.io/external-name: "+namespace.Name)).AwaitReady()
	again := traffic(t, "", "import", "live", "globaladdress/"+namespace.Name, "-n", namespace.Name, "--adopt").exits(t, 0, "name: mine", "manages it already")
	showsNothing(t, again.Out)
}

func TestABackendThatFailsIsNotAnEmptyOne(t *testing.T) {
	t.Parallel()
	project := fixture.NewName()
	harness.Fault(t, box.GCP.Control, control.Fault{Kind: "forbidden", Match: control.Match{Path: project}})
	diff(t, manifest("gcp", "GlobalAddress", "shop", "forProvider: {project: "+project+"}")).exits(t, 2, "1 unknown")
	if r := traffic(t, "", "import", "live", "globaladdress", "--project", project).exits(t, 1); r.Out != "" {
		t.Errorf("got the output %q", r.Out)
	}
}

func TestCredentials(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	namespace.Apply(`
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: "${name}"}
rules: [{apiGroups: [traffic.m.crossplane.io, gcp.traffic.m.crossplane.io, istio.traffic.m.crossplane.io], resources: ["*"], verbs: [get, list]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: "${name}"}
roleRef: {kind: ClusterRole, name: "${name}"}
subjects: [{kind: User, name: "${name}"}]`)
	address, rule := manifest("gcp", "GlobalAddress", namespace.Name, "forProvider: {}"), manifest("istio", "DestinationRule", "shop", "forProvider: {host: shop}")
	asReader := []string{"-n", namespace.Name, "--as", namespace.Name}
	token := write(t, filepath.Join(t.TempDir(), "token"), "\ufeff"+box.Env.GCP.Token+"\r\n")

	harness.Eventually(t, func() error {
		if r := diff(t, address, asReader...); !strings.Contains(r.Err, "--credentials gcp=FILE") {
			return fmt.Errorf("without the right to read Secrets: %+v", r)
		}
		return nil
	})
	diff(t, address+rule, append(asReader, "--credentials", "gcp="+token, "--credentials", "kubernetes="+box.Env.TargetKubeconfig)...).exits(t, 1, "2 to create")

	// A config's author must not be able to have the caller's files sent anywhere.
	config := useConfig(t, namespace, "{gcp: {credentials: {source: Filesystem, fs: {path: "+token+"}}}}")
	diff(t, manifest("gcp", "GlobalAddress", namespace.Name, config+", forProvider: {}"), "-n", namespace.Name).exits(t, 2, "open only to the provider")
}

// The provider's own cluster is the one that the flags select, not the current context.
func TestInjectedIdentityFollowsTheFlags(t *testing.T) {
	t.Setenv("KUBECONFIG", box.Env.TargetKubeconfig)
	namespace := harness.NewNamespace(t, box)
	useConfig(t, namespace, "{kubernetes: {credentials: {source: InjectedIdentity}}}")
	installIstio(t)
	const gateway = "{apiVersion: networking.istio.io/v1, kind: Gateway, metadata: {name: %s}, spec: {selector: {istio: edge}}}"
	namespace.Apply(fmt.Sprintf(gateway, "own"))
	namespace.OnTarget().Apply(fmt.Sprintf(gateway, "other"))
	traffic(t, "", "import", "live", "gateways", "-n", namespace.Name, "--provider-config", namespace.Name).exits(t, 0, "name: own", "1 resource")
}

var istioInstalled bool

// installIstio makes the control plane a cluster that can hold Istio's objects itself.
func installIstio(t *testing.T) {
	t.Helper()
	if istioInstalled {
		return
	}
	crds, err := sandbox.TargetCRDs(t.Context())
	harness.Must(t, err)
	harness.Must(t, box.Control.InstallCRDs(t.Context(), crds...))
	istioInstalled = true
}
