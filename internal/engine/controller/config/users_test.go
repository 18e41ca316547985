package config

import (
	"context"
	"slices"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/resolve"
)

var (
	rules    = driver.NewKind(&driver.Definition[istio.DestinationRuleParameters, istio.DestinationRuleObservation, any]{New: istio.NewDestinationRule})
	gateways = driver.NewKind(&driver.Definition[istio.GatewayParameters, istio.GatewayObservation, any]{New: istio.NewGateway})
	edge     = types.NamespacedName{Namespace: "shop", Name: "edge"}
)

func user(kind *driver.Kind, namespace, configKind string) client.Object {
	resource := kind.NewResource()
	resource.SetNamespace(namespace)
	resource.SetName("web")
	resource.SetProviderConfigReference(&xpv2.ProviderConfigReference{Kind: configKind, Name: "edge"})
	return resource
}

// newUsers has a cache in which only rules are active.
func newUsers(cached, live client.Client) users {
	reader := &resolve.Reader{Client: cached, Scheme: cached.Scheme(), Kinds: resolve.NewKinds([]*driver.Kind{rules, gateways})}
	reader.Kinds.Activate(rules)
	reader.Indexed = func(ctx context.Context, kind *driver.Kind, index *resolve.Index, _, key string) ([]traffic.Managed, error) {
		all, err := reader.List(ctx, kind)
		return slices.DeleteFunc(all, func(r traffic.Managed) bool { return !slices.Contains(index.Keys(kind, r), key) }), err
	}
	return users{cache: reader, live: live}
}

func TestUsersExist(t *testing.T) {
	type (
		objects = []client.Object
		list    = func(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error
	)
	failing := func(err error) list {
		return func(context.Context, client.WithWatch, client.ObjectList, ...client.ListOption) error { return err }
	}
	emptyFirstPage := func(ctx context.Context, c client.WithWatch, into client.ObjectList, options ...client.ListOption) error {
		if (&client.ListOptions{}).ApplyOptions(options).Continue == "" {
			into.SetContinue("more")
			return nil
		}
		return c.List(ctx, into)
	}
	const local = traffic.ProviderConfigKind
	for name, c := range map[string]struct {
		cached, live objects
		list         list
		want, fails  bool
	}{
		"nobody":                           {},
		"a cached user needs no live list": {cached: objects{user(rules, "shop", local)}, list: failing(errDown), want: true},
		"a user that the cache lacks":      {live: objects{user(rules, "shop", local)}, want: true},
		"a user of a kind not yet started": {live: objects{user(gateways, "shop", local)}, want: true},
		"a user on a later page":           {live: objects{user(rules, "shop", local)}, list: emptyFirstPage, want: true},
		"users of namesakes":               {live: objects{user(rules, "bank", local), user(rules, "shop", traffic.ClusterProviderConfigKind)}},
		"kinds that are not installed":     {list: failing(&meta.NoKindMatchError{})},
		"a list that fails proves nothing": {list: failing(errDown), want: true, fails: true},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := newUsers(newClient(t, c.cached...), interceptor.NewClient(newClient(t, c.live...), interceptor.Funcs{List: c.list})).exist(t.Context(), edge)
			if got != c.want || (err != nil) != c.fails {
				t.Errorf("got %t and %v", got, err)
			}
		})
	}
}

func TestAClusterConfigHasUsersInEveryNamespace(t *testing.T) {
	const cluster = traffic.ClusterProviderConfigKind
	c, name := newClient(t, user(rules, "bank", cluster), user(rules, "shop", cluster)), types.NamespacedName{Name: "edge"}
	names, err := newUsers(c, nil).cached(t.Context(), name)
	equal(t, nil, err)
	equal(t, []string{"DestinationRule bank/web", "DestinationRule shop/web"}, names)

	exist, err := newUsers(newClient(t), c).exist(t.Context(), name)
	equal(t, nil, err)
	equal(t, true, exist)
}
