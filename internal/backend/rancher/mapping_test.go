package rancher

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/provider-traffic/provider-traffic/apis/rancher/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/rancher"
)

// dice draws valid specs in untidy spellings: padded, repeated, unsorted, empty.
type dice struct{ *rand.Rand }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

func (d dice) textMap() map[string]string {
	return pick(d, nil, map[string]string{}, map[string]string{"a": ""}, map[string]string{"a": " one\n", "example.com/b": "two"})
}

func (d dice) metadata() v1alpha1.Metadata {
	m := v1alpha1.Metadata{Labels: d.textMap(), Annotations: d.textMap(), Members: pick(d, nil, []v1alpha1.Member{})}
	for range d.IntN(4) {
		m.Members = append(m.Members, pick(d,
			v1alpha1.Member{UserPrincipalID: "local://u-1", AccessType: pick(d, "owner", "member")},
			v1alpha1.Member{GroupPrincipalID: pick(d, "github_team://1", "ldap_group://cn=a b,dc=c "), AccessType: "read-only"}))
	}
	return m
}

func (d dice) entry() *entryParameters {
	p := &entryParameters{
		FQDN:       pick(d, "a.example.com", "b.example.com"),
		TTL:        pick(d, nil, new(int64(1)), new(int64(300)), new(int64(1<<31-1))),
		ProviderID: pick(d, "dns", idPrefix+"dns", "other"),
		Metadata:   d.metadata(),
	}
	if p.MultiClusterAppID = pick(d, "", "", "", "shop", idPrefix+"blog"); p.MultiClusterAppID == "" {
		for range d.IntN(5) {
			p.ProjectIDs = append(p.ProjectIDs, fmt.Sprintf("c-a:p-%d", d.IntN(4)))
		}
	}
	return p
}

func (d dice) provider() *providerParameters {
	p := &providerParameters{RootDomain: pick(d, "", "example.com", " example.org"), Metadata: d.metadata()}
	extra := v1alpha1.Options{AdditionalOptions: d.textMap()}
	switch d.IntN(3) {
	case 0:
		p.Route53 = &v1alpha1.Route53{Route53Settings: v1alpha1.Route53Settings{
			Region: pick(d, "", " ", "eu-west-1"), ZoneType: pick(d, "", "private"), RoleARN: pick(d, "", "arn:a "),
			CredentialsPath: pick(d, "", "/keys"), Options: extra,
		}}
	case 1:
		p.Cloudflare = &v1alpha1.Cloudflare{CloudflareSettings: v1alpha1.CloudflareSettings{
			APIEmail: pick(d, "a@example.com", "b@example.com\n"), ProxySetting: pick(d, nil, new(true), new(false)), Options: extra,
		}}
	default:
		p.AliDNS = &v1alpha1.AliDNS{Options: extra}
	}
	return p
}

var testSecrets = driver.Secrets{
	route53AccessKey: "id", route53SecretKey: "hush", cloudflareAPIKey: "hush", alidnsAccessKey: "id", alidnsSecretKey: "hush",
}

func asTree[P any](t *testing.T, p *P) document.Object {
	t.Helper()
	return must(document.From(p))(t)
}

// converge drives an object to a spec as the engine does, and fails if that takes more than so many writes.
func converge[P, O, W any](t *testing.T, client driver.Client[P, O, W], want *P, writes int, check func(*P)) {
	t.Helper()
	request := driver.Request[P]{Key: shopKey, Mark: testMark, Want: want, Secrets: testSecrets}
	for ; ; writes-- {
		live := must(client.Get(t.Context(), shopKey))(t)
		if live != nil {
			remote := must(client.Describe(live))(t)
			if request.Have = &remote.Parameters; remote.Mark != testMark {
				t.Fatalf("the mark is %v", remote.Mark)
			}
		}
		if err := client.Normalize(t.Context(), shopKey, want, request.Have, testSecrets); err != nil {
			t.Fatal(err)
		}
		if live == nil {
			must(client.Create(t.Context(), request))(t)
			continue
		}
		check(request.Have)
		drift := document.Diff(asTree(t, want), asTree(t, request.Have))
		if len(drift) == 0 {
			return
		}
		if writes <= 0 {
			t.Fatalf("drift remains: %+v", drift)
		}
		request.Changed = nil
		for _, change := range drift {
			request.Changed = append(request.Changed, change.Path)
		}
		must(client.Update(t.Context(), request, live))(t)
	}
}

func forEachSeed(t *testing.T, test func(*testing.T, dice, *sim.Simulator, driver.Session)) {
	for seed := range uint64(6) {
		t.Run(fmt.Sprint("seed-", seed), func(t *testing.T) {
			rancher, session := simulate(t, 0, adminToken)
			if err := rancher.SetSwitch(sim.SwitchEmptyValues, seed%2 == 1); err != nil {
				t.Fatal(err)
			}
			d := dice{rand.New(rand.NewPCG(seed, 0))}
			for range 40 {
				test(t, d, rancher, session)
			}
		})
	}
}

func TestAnyEntryReachesAnyOtherWithoutLosingItsTarget(t *testing.T) {
	forEachSeed(t, func(t *testing.T, d dice, rancher *sim.Simulator, session driver.Session) {
		before, _ := rancher.Entry("shop")
		want := d.entry()
		unmanaged := want.Members == nil
		keepsTarget := len(before.Spec.ProjectNames) > 0 && (len(want.ProjectIDs) > 0 || want.MultiClusterAppID != "")
		converge(t, GlobalDNS.Client(session), want, 3, func(have *entryParameters) {
			if keepsTarget && len(have.ProjectIDs) == 0 && have.MultiClusterAppID == "" {
				t.Errorf("no target on the way from %v to %+v", before.Spec.ProjectNames, want)
			}
		})
		if after, _ := rancher.Entry("shop"); unmanaged && fmt.Sprint(after.Spec.Members) != fmt.Sprint(before.Spec.Members) {
			t.Errorf("unmanaged members went from %v to %v", before.Spec.Members, after.Spec.Members)
		}
	})
}

func TestAnyProviderReachesAnyOtherInOneWriteAndKeepsItsKey(t *testing.T) {
	forEachSeed(t, func(t *testing.T, d dice, rancher *sim.Simulator, session driver.Session) {
		converge(t, GlobalDNSProvider.Client(session), d.provider(), 1, func(*providerParameters) {
			if stored, _ := rancher.Provider("shop"); stored.Secret() != "hush" {
				t.Errorf("the stored secret is %q", stored.Secret())
			}
		})
	})
}

func TestAnEmptyKeyIsRefused(t *testing.T) {
	want := &providerParameters{Cloudflare: &v1alpha1.Cloudflare{APIKeySecretRef: &traffic.SecretKeyReference{Name: "keys", Key: "api"}}}
	err := providerClient{}.Normalize(t.Context(), shopKey, want, nil, driver.Secrets{cloudflareAPIKey: ""})
	expectError(t, err, `cloudflare.apiKeySecretRef: key "api" of Secret "keys" is empty`)
}
