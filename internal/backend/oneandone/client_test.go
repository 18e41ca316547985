package oneandone

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
)

func answering(status int, body string) *client {
	return clientOf(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = io.WriteString(w, body)
	})
}

func TestListAndFindSeeEveryPage(t *testing.T) {
	underEverySwitch(t, func(t *testing.T, a *account, _ *rand.Rand) {
		for total := range 2*sim.PageCap + 2 {
			spec := web()
			spec.Name = fmt.Sprint("lb-", total)
			id := a.create(spec)
			all, _, err := a.client.List(t.Context(), "")
			must(t, err)
			if len(all) != total+1 {
				t.Fatalf("listed %d of %d", len(all), total+1)
			}
			found, err := a.client.Find(t.Context(), "", driver.Mark{}, &spec)
			must(t, err)
			if found == nil || found.ID != id {
				t.Fatalf("found %+v, want %s", found, id)
			}
		}
	})
}

func TestAListAtRestIsOneRequest(t *testing.T) {
	a := newAccount(t)
	for i := range 100 {
		a.AddBalancer(sim.Balancer{Name: fmt.Sprint(i)})
	}
	for range 10 {
		all, _, err := a.client.List(t.Context(), "")
		must(t, err)
		if len(all) != 100 {
			t.Fatalf("listed %d of 100", len(all))
		}
	}
	if got := a.Counts().Reads; got != 11 {
		t.Errorf("10 lists took %d requests, want one each and one to find the end", got)
	}
}

func TestCheckingAFreeNameIsOneRequest(t *testing.T) {
	a := newAccount(t)
	for i := range 100 {
		a.AddBalancer(sim.Balancer{Name: fmt.Sprint(i)})
	}
	found, err := a.client.Find(t.Context(), "", driver.Mark{}, &parameters{Name: "shop"})
	must(t, err)
	if got := a.Counts().Reads; found != nil || got != 1 {
		t.Errorf("found %+v in %d requests, want nothing in one", found, got)
	}
}

func TestFindPrefersTheMarkToTheName(t *testing.T) {
	a := newAccount(t)
	spec := web()
	spec.Name = "shop"
	a.AddBalancer(sim.Balancer{Name: "shop"})
	a.AddBalancer(sim.Balancer{Name: "shop", Description: new(driver.Mark{Namespace: "team", Name: "shop", Token: "other"}.AppendTo(""))})
	_, err := a.client.Find(t.Context(), "", ourMark, &spec)
	refused(t, err, fault.Invalid, "name:", "external name")

	ours := a.AddBalancer(sim.Balancer{Name: "renamed meanwhile", Description: new(ourMark.AppendTo("text"))})
	found, err := a.client.Find(t.Context(), "", ourMark, &spec)
	must(t, err)
	if found.ID != ours.ID || found.State != stateActive {
		t.Errorf("found %+v, want all of %s", found, ours.ID)
	}
}

func TestFindSurvivesADeletionBetweenPages(t *testing.T) {
	a := newAccount(t, sim.CapPages)
	for i := range sim.PageCap {
		a.AddBalancer(sim.Balancer{Name: fmt.Sprint(i)})
	}
	ours := a.AddBalancer(sim.Balancer{Name: "shop", Description: new(ourMark.AppendTo(""))})
	a.AddBalancer(sim.Balancer{Name: "last"})
	c := clientOf(func(w http.ResponseWriter, r *http.Request) {
		a.ServeHTTP(w, r)
		a.RemoveBalancer(a.Balancers()[0].ID)
	})
	found, err := c.Find(t.Context(), "", ourMark, &parameters{Name: "shop"})
	must(t, err)
	if found == nil || found.ID != ours.ID {
		t.Errorf("found %+v, want %s", found, ours.ID)
	}
}

func TestOnlyTheAPIsOwn404IsAbsence(t *testing.T) {
	for _, c := range []struct {
		status int
		body   string
		absent bool
	}{
		{404, `{"type":"NOT_FOUND","message":"gone","errors":null}`, true},
		{404, `<html>Not Found</html>`, false},
		{404, `{"message":"no route"}`, false},
		{403, `{"type":"FORBIDDEN","message":"404"}`, false},
		{503, `<html>Maintenance</html>`, false},
		{200, `[]`, false},
		{200, `{"id":null,"name":null}`, false},
		{200, `<html>Sign in</html>`, false},
	} {
		client := answering(c.status, c.body)
		b, err := client.Get(t.Context(), driver.Key{Name: "AB404C"})
		deleted, _ := client.Delete(t.Context(), driver.Key{}, &Balancer{ID: "AB404C"})
		if b != nil || (err == nil) != c.absent || deleted.Gone != c.absent {
			t.Errorf("%d %s: got %v, %v, gone %t", c.status, c.body, b, err, deleted.Gone)
		}
	}
}

func TestAnExternalNameStaysOneSegment(t *testing.T) {
	a := newAccount(t)
	id := a.create(web())
	for _, name := range []string{"..", ".", "../datacenters", id + "/rules", id + "?fields=id", id + "#", "%2e%2e", "100%"} {
		if b := a.get(name); b != nil {
			t.Errorf("%q reached %+v", name, b)
		}
	}
}

func TestAMalformedBalancerSparesTheRest(t *testing.T) {
	c := answering(http.StatusOK, `[{"rules":"none","id":"BAD"},{"id":"GOOD","state":"ACTIVE"}]`)
	all, _, err := c.List(t.Context(), "")
	must(t, err)
	_, err = c.Describe(all[0])
	refused(t, err, fault.Unknown, "BAD", "rules")
	_, err = c.Describe(all[1])
	must(t, err)
}

func TestBadInputIsNamedAndNothingIsWritten(t *testing.T) {
	a := newAccount(t, sim.SharedCountryCode)
	id := a.create(web())
	own := a.get(id).IP
	a.AddBalancer(sim.Balancer{Name: "taken"})
	writes := a.Counts().Writes
	for want, edit := range map[string]func(*parameters){
		`datacenter: "FR" is unknown: give a datacenter's id, or one of DE, ES, GB, US`: func(p *parameters) { p.Datacenter = "FR" },
		`datacenter: "es" has several`:                        func(p *parameters) { p.Datacenter = "es" },
		"serverIps: no server of this account has 192.0.2.99": func(p *parameters) { p.ServerIPs = []string{"192.0.2.10", "192.0.2.99"} },
		"serverIps: no server of this account has " + own:     func(p *parameters) { p.ServerIPs = []string{own} },
		"description: shorten it to 210 characters":           func(p *parameters) { p.Description = strings.Repeat("ü", 211) },
		`is named "taken" already`:                            func(p *parameters) { p.Name = "taken" },
	} {
		spec := web()
		edit(&spec)
		_, err := a.converge(id, spec)
		refused(t, err, fault.Invalid, want)
	}
	if a.Counts().Writes != writes {
		t.Errorf("%d writes", a.Counts().Writes-writes)
	}
}

func TestDatacenterDrift(t *testing.T) {
	a := newAccount(t, sim.SharedCountryCode)
	spain, otherSpain := a.Datacenters()[0].ID, a.Datacenters()[4].ID
	spec := web()
	spec.Datacenter = spain
	live := a.get(a.create(spec))
	for name, drifts := range map[string]bool{"": false, "es": false, spain: false, otherSpain: true, "de": true} {
		spec.Datacenter = name
		r, err := a.plan(spec, live)
		must(t, err)
		if r.Changed.Has("datacenter") != drifts {
			t.Errorf("%q: want %q, have %q", name, r.Want.Datacenter, r.Have.Datacenter)
		}
	}

	spec.Datacenter, live.Datacenter = "DE", datacenter{}
	if r, err := a.plan(spec, live); err != nil || len(r.Changed) > 0 {
		t.Errorf("a reply with no datacenter gave drift %v, error %v", r.Changed, err)
	}
}

func TestUnsetServerIPsAreLeftAlone(t *testing.T) {
	a := newAccount(t)
	spec := web()
	id := a.create(spec)
	a.EditBalancer(id, func(b *sim.Balancer) { b.ServerIPs = []sim.Member{{IP: "198.51.100.10"}} })
	spec.Method = "LEAST_CONNECTIONS"
	for _, c := range []struct {
		serverIPs []string
		want      int
	}{{nil, 1}, {[]string{}, 0}} {
		spec.ServerIPs = c.serverIPs
		_, err := a.converge(id, spec)
		must(t, err)
		if got := a.get(id).ServerIPs; len(got) != c.want {
			t.Errorf("with serverIps %#v the members are %v", c.serverIPs, got)
		}
	}
}

func TestLookUpsAreCachedUntilAnIDIsRefused(t *testing.T) {
	a := newAccount(t)
	server := a.AddServer("web", "DE", "192.0.2.50")
	spec := web()
	spec.Datacenter, spec.ServerIPs = "DE", []string{"192.0.2.50"}
	for range 3 {
		_, err := a.converge(a.create(spec), spec)
		must(t, err)
	}
	if ips, datacenters := a.reads("/public_ips"), a.reads("/datacenters"); ips != 1 || datacenters != 2 {
		t.Errorf("%d reads of addresses and %d of datacenters", ips, datacenters)
	}

	server.IPs = []sim.ServerIP{{ID: "REISSUED", IP: "192.0.2.50"}}
	a.PutServer(server)
	id := a.create(spec)
	_, err := a.converge(id, spec)
	refused(t, err, fault.Stale, "serverIps")
	_, err = a.converge(id, spec)
	must(t, err)

	referents, err := a.client.Referents(t.Context(), driver.Key{}, &spec)
	must(t, err)
	if diff := cmp.Diff([]driver.Referent{{Path: "serverIps", Names: []string{"192.0.2.50", "REISSUED"}}}, referents); diff != "" {
		t.Error(diff)
	}
}

func TestASoleRuleIsReplacedOnItsOwnPort(t *testing.T) {
	a := newAccount(t, sim.KeepLastRule, sim.UniquePorts, sim.RefuseWhileBusy, sim.UnstableRules)
	history, err := a.converge(a.create(web()), parameters{Rules: []v1alpha1.Rule{tcp(80, 8080)}})
	must(t, err)
	const old, placeholder, wanted = "TCP 80 80 0.0.0.0\n", "UDP 65535 65535 192.0.2.1\n", "TCP 80 8080 0.0.0.0\n"
	want := [][]string{{old}, {old, placeholder}, {placeholder}, {wanted, placeholder}, {wanted}}
	if diff := cmp.Diff(want, convert(history, heldRules)); diff != "" {
		t.Error(diff)
	}
}

func TestACopyOfARuleIsRemoved(t *testing.T) {
	a := newAccount(t)
	id := a.create(web())
	a.EditBalancer(id, func(b *sim.Balancer) {
		b.Rules = append(b.Rules, sim.Rule{Protocol: "TCP", PortBalancer: 80, PortServer: 80, Source: "0.0.0.0/0"})
	})
	_, err := a.converge(id, web())
	must(t, err)
	if rules := a.get(id).Rules; len(rules) != 1 {
		t.Errorf("rules: %v", rules)
	}
}

func TestSourceSpellings(t *testing.T) {
	for source, want := range map[string]string{
		"":                         "0.0.0.0",
		"0.0.0.0/0":                "0.0.0.0",
		"0.0.0.0/32":               "0.0.0.0/32",
		"192.0.2.7/24":             "192.0.2.0/24",
		"2001:DB8:0::1/128":        "2001:db8::1",
		"192.0.2.9, 192.0.2.10/32": "192.0.2.10,192.0.2.9",
	} {
		if got := canonicalSource(source); got != want || canonicalSource(got) != got {
			t.Errorf("%q became %q, want %q", source, got, want)
		}
	}
}

func TestOnlyActiveIsReadyAndWritable(t *testing.T) {
	a := newAccount(t)
	for _, state := range []string{"CONFIGURING", "REMOVING", "FAILED", "DISABLED"} {
		live := a.get(a.AddBalancer(sim.Balancer{State: state}).ID)
		remote, err := a.client.Describe(live)
		must(t, err)
		if !strings.Contains(remote.NotReady, state) || remote.Busy != slices.Contains([]string{"CONFIGURING", "REMOVING"}, state) {
			t.Errorf("%s: %+v", state, remote)
		}
		_, err = a.converge(live.ID, web())
		refused(t, err, fault.Waiting, state)
	}
}

func TestOnlyAFailedBalancerThatNeverHadAnAddressIsCreateFailed(t *testing.T) {
	for _, c := range []struct {
		state, address string
		want           bool
	}{{"FAILED", "", true}, {"FAILED", "203.0.113.1", false}, {"CONFIGURING", "", false}, {"DISABLED", "", false}} {
		remote, err := new(client).Describe(&Balancer{ID: "ID", State: c.state, IP: c.address})
		must(t, err)
		if remote.CreateFailed != c.want {
			t.Errorf("%s with address %q: stillborn is %t", c.state, c.address, remote.CreateFailed)
		}
	}
}
