package config

import (
	"context"
	"errors"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

var errDown = errors.New("the API server is down")

func newClient(t *testing.T, objects ...client.Object) client.WithWatch {
	t.Helper()
	scheme := runtime.NewScheme()
	if err := errors.Join(corev1.AddToScheme(scheme), traffic.AddToScheme(scheme), istio.AddToScheme(scheme)); err != nil {
		t.Fatal(err)
	}
	return fake.NewClientBuilder().WithScheme(scheme).WithObjects(objects...).Build()
}

// A fixture is a config and its Secret, as a cache showed them at the start.
type fixture struct {
	*Protector

	access  *resolve.Access
	patches int
	// failure is what the next patch returns.
	failure error
}

func newFixture(t *testing.T, namespace string, editConfig, editSecret func(client.Object)) *fixture {
	t.Helper()
	config := resolve.NewConfig(types.NamespacedName{Namespace: namespace})
	config.SetNamespace(namespace)
	config.SetName("default")
	config.SetUID("config")
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "token", UID: "secret"}}
	editConfig(config)
	editSecret(secret)
	f := &fixture{access: &resolve.Access{Config: config, Secrets: []*corev1.Secret{secret}}}
	f.Protector = &Protector{Client: interceptor.NewClient(newClient(t, config, secret), interceptor.Funcs{
		Patch: func(ctx context.Context, c client.WithWatch, object client.Object, patch client.Patch, options ...client.PatchOption) (err error) {
			f.patches++
			if err, f.failure = f.failure, nil; err != nil {
				return err
			}
			return c.Patch(ctx, object, patch, options...)
		},
	})}
	return f
}

// stored returns the finalizers of the config and then of the Secret.
func (f *fixture) stored(t *testing.T) (finalizers []string) {
	t.Helper()
	for _, cached := range []client.Object{f.access.Config, f.access.Secrets[0]} {
		live := cached.DeepCopyObject().(client.Object)
		if err := f.Client.Get(t.Context(), client.ObjectKeyFromObject(cached), live); err != nil {
			t.Fatal(err)
		}
		finalizers = append(finalizers, live.GetFinalizers()...)
	}
	return finalizers
}

func asIs(client.Object) {}

func with(finalizer string) func(client.Object) {
	return func(object client.Object) { object.SetFinalizers([]string{finalizer}) }
}

func terminating(object client.Object) {
	object.SetFinalizers([]string{"example.com/other"})
	object.SetDeletionTimestamp(new(metav1.NewTime(time.Unix(1, 0))))
}

func TestProtect(t *testing.T) {
	const config, secret, other = traffic.FinalizerConfig, traffic.FinalizerSecret, "example.com/other"
	type result struct {
		Finalizers []string
		Patches    int
		Refused    bool
	}
	for name, c := range map[string]struct {
		namespace      string
		config, secret func(client.Object)
		established    bool
		want           result
	}{
		"a cluster config, but not its Secret":     {"", asIs, asIs, false, result{[]string{config}, 1, false}},
		"a namespaced config and its Secret":       {"shop", asIs, asIs, false, result{[]string{config, secret}, 2, false}},
		"other finalizers stay":                    {"shop", with(other), with(other), false, result{[]string{other, config, other, secret}, 2, false}},
		"what is protected costs no request":       {"shop", with(config), with(secret), false, result{[]string{config, secret}, 0, false}},
		"a deleted config takes no new resource":   {"shop", terminating, asIs, false, result{[]string{other}, 0, true}},
		"nor does a deleted Secret":                {"shop", with(config), terminating, false, result{[]string{config, other}, 0, true}},
		"both go on serving those that they serve": {"shop", terminating, terminating, true, result{[]string{other, other}, 0, false}},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, c.namespace, c.config, c.secret)
			err := f.Protect(t.Context(), f.access, c.established)
			refused := plan.Reason(err) == traffic.ReasonConfigTerminating
			if err != nil && !refused {
				t.Fatal(err)
			}
			equal(t, c.want, result{f.stored(t), f.patches, refused})
		})
	}
}

func (f *fixture) expect(t *testing.T, want error, patches int) {
	t.Helper()
	if err := f.Protect(t.Context(), f.access, false); !errors.Is(err, want) || f.patches != patches {
		t.Errorf("got %v after %d patches, want %v after %d", err, f.patches, want, patches)
	}
}

func TestABurstOfResourcesSendsOnePatch(t *testing.T) {
	f := newFixture(t, "", asIs, asIs)
	f.expect(t, nil, 1)
	f.expect(t, ErrCacheBehind, 1)
}

func TestAFailedPatchIsSentAgain(t *testing.T) {
	f := newFixture(t, "", asIs, asIs)
	f.failure = errDown
	f.expect(t, errDown, 1)
	f.expect(t, nil, 2)
}

func TestAnOutdatedConfigProtectsNothing(t *testing.T) {
	for name, change := range map[string]func(client.Client, client.Object) error{
		"edited":  func(c client.Client, config client.Object) error { return c.Update(t.Context(), config) },
		"deleted": func(c client.Client, config client.Object) error { return c.Delete(t.Context(), config) },
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "", asIs, asIs)
			equal(t, nil, change(f.Client, f.access.Config.DeepCopyObject().(client.Object)))
			f.expect(t, ErrCacheBehind, 1)
		})
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("-want +got:\n%s", diff)
	}
}
