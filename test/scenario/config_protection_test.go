package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

const (
	configFinalizer = "in-use.crossplane.io"
	secretFinalizer = "traffic.crossplane.io/in-use"
)

// A configKind is one of the two kinds of config.
type configKind string

const namespacedConfig, clusterConfig configKind = "ProviderConfig", "ClusterProviderConfig"

// manifest returns a config named ${namespace}-config that reads the key "value" of a Secret.
func (k configKind) manifest(a access, secret string) string {
	spec := a.sectionWith(fmt.Sprintf("source: %s, secretRef: {name: %s, key: value}", a.source, secret))
	if k == clusterConfig {
		spec = `allowedNamespaces: ["${namespace}"], ` + a.sectionWith(fmt.Sprintf(`source: %s, secretRef: {namespace: "${namespace}", name: %s, key: value}`, a.source, secret))
	}
	return fmt.Sprintf(`{apiVersion: traffic.m.crossplane.io/v1alpha1, kind: %s, metadata: {name: "${namespace}-config"}, spec: {%s}}`, k, spec)
}

func (k configKind) use() string {
	return fmt.Sprintf(`spec: {providerConfigRef: {kind: %s, name: "${namespace}-config"}}`, k)
}

func forEachConfigKind(t *testing.T, test func(*testing.T, configKind)) {
	t.Parallel()
	for _, kind := range []configKind{namespacedConfig, clusterConfig} {
		t.Run(string(kind), func(t *testing.T) { test(t, kind) })
	}
}

func TestAConfigIsProtectedBeforeItsFirstResourceWrites(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, kind configKind) {
		forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
			protected := map[*harness.Resource]string{}
			config := namespace.Resource("traffic.m.crossplane.io/v1alpha1", string(kind), namespace.Name+"-config")
			protected[config] = configFinalizer
			if secret := applyCredential(namespace, "value", a.credential); kind == namespacedConfig {
				protected[secret] = secretFinalizer
			}
			// Each of these lets its request through, after the call.
			before := func(backend *control.Control, match control.Match, call func()) int {
				return harness.Fault(t, backend, control.Fault{Kind: control.Cut, Duration: metav1.Duration{Duration: time.Minute}, Match: match, Count: 1, Before: call})
			}
			// A slow write to the config stands for a queue of a hundred others.
			before(box.Control.Proxy, control.Match{WritesOnly: true, Path: "providerconfigs/" + config.Key.Name}, harness.Idle)
			create := before(s.Remote.Control(), control.Match{WritesOnly: true, Contains: s.Ref.Name}, func() {
				for r, finalizer := range protected {
					object := &unstructured.Unstructured{}
					object.SetGroupVersionKind(r.GVK)
					if err := box.Control.Get(t.Context(), r.Key, object); err != nil || !slices.Contains(object.GetFinalizers(), finalizer) {
						t.Errorf("at the first write the %s has the finalizers %q, want %s (error: %v)", r.GVK.Kind, object.GetFinalizers(), finalizer, err)
					}
				}
			})

			s.Create(s.Fixture.Minimal, kind.use())
			namespace.Apply(kind.manifest(a, "credentials"))
			s.AwaitReady()
			awaitFault(t, s.Remote.Control(), create)
			s.RemoveWithObject()
		})
	})
}

func TestAConfigInUseOutlivesItsDeletionAndNamesItsUsers(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, kind configKind) {
		t.Parallel()
		first, namespace := newSubject(t, "DestinationRule")
		second, a := namespace.Subject(fixture.Of("ServiceEntry")), accessTo(t, "DestinationRule")
		applyCredential(namespace, "value", a.credential)
		config := namespace.ApplyOne(kind.manifest(a, "credentials"))
		first.Establish(first.Fixture.Minimal, kind.use())
		second.Establish(second.Fixture.Minimal, kind.use())
		config.AwaitMatch("status: {users: 2}")

		config.Delete()
		config.AwaitCondition("Terminating", metav1.ConditionTrue, first.Ref.Name, second.Ref.Name)
		first.RemoveWithObject()
		config.AwaitMatch("status: {users: 1}")
		second.Disturb(second.Fixture.Edit.Patch)
		awaitRepair(second, *second.Fixture.Edit)

		second.RemoveWithObject()
		config.AwaitGone()
	})
}

func TestAConfigThatIsBeingDeletedTakesNoNewResource(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, kind configKind) {
		t.Parallel()
		user, namespace := newSubject(t, "DestinationRule")
		a := accessTo(t, "DestinationRule")
		applyCredential(namespace, "value", a.credential)
		config := namespace.ApplyOne(kind.manifest(a, "credentials"))
		user.Establish(user.Fixture.Minimal, kind.use())
		config.AwaitMatch("status: {users: 1}")
		config.Delete()
		config.AwaitCondition("Terminating", metav1.ConditionTrue)

		latecomer := namespace.Subject(user.Fixture)
		latecomer.Create(user.Fixture.Minimal, kind.use())
		latecomer.AwaitUnsynced("ConfigTerminating")
		user.RemoveWithObject()
		config.AwaitGone()
		if writes := latecomer.Writes(box.Target.Proxy); len(writes) > 0 {
			t.Errorf("the provider wrote: %+v", writes)
		}
		latecomer.Remove()
	})
}

func TestTheSecretOfANamespacedConfigOutlivesItsDeletionWhileInUse(t *testing.T) {
	forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
		secret := applyCredential(namespace, "value", a.credential)
		a.applyConfig(namespace)
		s.Establish(s.Fixture.Minimal, useOwnConfig)
		secret.AwaitMatch("metadata: {finalizers: [" + secretFinalizer + "]}")

		secret.Delete()
		s.Disturb(s.Fixture.Edit.Patch)
		awaitRepair(s, *s.Fixture.Edit)
		secret.AwaitMatch(`metadata: {deletionTimestamp: "~."}`)

		s.RemoveWithObject()
		secret.AwaitGone()
	})
}

func TestARefusedTokenNamesItsConfigAndSecret(t *testing.T) {
	forEachConfigKind(t, func(t *testing.T, kind configKind) {
		forEachAccess(t, func(t *testing.T, a access, s *harness.Subject, namespace harness.Namespace) {
			wrong := strings.ReplaceAll(a.credential, a.token, "token-wrong:"+fixture.NewName())
			namespace.Apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: expired-key}, stringData: {value: %q}}", wrong))
			config := namespace.ApplyOne(kind.manifest(a, "expired-key"))
			s.Create(s.Fixture.Minimal, kind.use())
			// A Secret or a config that is not in the cache yet is named too.
			s.Await(func(resource *unstructured.Unstructured) error {
				if message := harness.Condition(resource, "Synced").Message; !regexp.MustCompile(`(?i)401|unauthori[sz]ed`).MatchString(message) {
					return fmt.Errorf("the token has not been refused: %s", message)
				}
				return sandbox.HasCondition("Synced", metav1.ConditionFalse, string(kind), config.Key.Name, "expired-key")(resource)
			})
		})
	})
}
