package rancher

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/apis/rancher/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	sim "github.com/provider-traffic/provider-traffic/internal/sim/rancher"
)

const (
	adminToken = "token-admin:secret"
	userToken  = "token-user:secret"
)

var (
	shopKey  = driver.Key{Name: "shop"}
	testMark = driver.Mark{Namespace: "team", Name: "shop", Token: "abc"}
)

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func expectError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

func connect(t *testing.T, handler http.Handler, token string) driver.Session {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return must(open(t.Context(), driver.Settings{Section: driver.Section{Endpoint: server.URL}, Secret: token}))(t)
}

func simulate(t *testing.T, operationTime time.Duration, token string) (*sim.Simulator, driver.Session) {
	rancher := sim.New(sim.Options{Token: adminToken, OperationTime: operationTime})
	rancher.AddUser("u-user", userToken)
	return rancher, connect(t, rancher, token)
}

func answer(t *testing.T, status int, body string) driver.Client[entryParameters, entryObservation, entry] {
	return GlobalDNS.Client(connect(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}), adminToken))
}

func newEntry(name string) driver.Request[entryParameters] {
	return driver.Request[entryParameters]{
		Key: driver.Key{Name: name}, Mark: testMark, Want: &entryParameters{FQDN: name + ".example.com", ProviderID: idPrefix + "dns"},
	}
}

func TestOnlyRanchersOwnAnswerMeansAbsence(t *testing.T) {
	for _, c := range []struct {
		status     int
		body, want string
	}{
		{404, `<html>Not Found</html>`, "check rancher.url"},
		{404, `{"code":"NotFound","message":"no route"}`, "check rancher.url"},
		{404, `{"type":"error","code":"NotFound","message":"failed to find schema globaldnses"}`, "2.2 to 2.9"},
		{401, `{"type":"error","status":"401","message":"must authenticate"}`, "cannot sign in"},
		{403, `{"type":"error","code":"PermissionDenied"}`, "PermissionDenied"},
		{403, `{"type":"error","code":"Forbidden"}`, "Forbidden"},
		{200, `<html>Sign in</html>`, "check rancher.url"},
		{200, `{}`, "check rancher.url"},
		{302, ``, "302"},
	} {
		client, key := answer(t, c.status, c.body), driver.Key{Name: "shop", Deleting: true}
		_, err := client.Get(t.Context(), key)
		expectError(t, err, c.want)
		_, _, err = client.List(t.Context(), "")
		expectError(t, err, c.want)
		if result, _ := client.Delete(t.Context(), key, nil); result.Gone {
			t.Errorf("%d %s passed for a deletion", c.status, c.body)
		}
	}
}

func TestAListIsWholeOrAnError(t *testing.T) {
	rancher, session := simulate(t, 0, adminToken)
	client := GlobalDNS.Client(session)
	for i := range 12 {
		must(client.Create(t.Context(), newEntry(fmt.Sprint("e", i))))(t)
	}
	if err := rancher.SetSwitch(sim.SwitchSmallPages, true); err != nil {
		t.Fatal(err)
	}
	if listed, _, err := client.List(t.Context(), ""); err != nil || len(listed) != 12 {
		t.Errorf("got %d entries and %v, want 12", len(listed), err)
	}

	for pagination, want := range map[string]string{
		`{"partial":true}`: "without a marker",
		// Only the marker is taken from the link, so each page comes from the configured server.
		`{"partial":true,"next":"/elsewhere?marker=a"}`: "limit of 200 pages",
	} {
		_, _, err := answer(t, 200, `{"type":"collection","data":[],"pagination":`+pagination+`}`).List(t.Context(), "")
		expectError(t, err, want)
	}
}

func TestOneMalformedObjectSparesTheRest(t *testing.T) {
	client := answer(t, 200, `{"type":"collection","data":[{"ttl":"soon","id":"cattle-global-data:bad"},{"id":"cattle-global-data:good"}]}`)
	listed, _, err := client.List(t.Context(), "")
	if err != nil || len(listed) != 2 {
		t.Fatalf("got %d entries and %v, want 2", len(listed), err)
	}
	for _, e := range listed {
		if _, err := client.Describe(e); (err != nil) != (client.Name(e) == "bad") {
			t.Errorf("%s: %v", client.Name(e), err)
		}
	}
}

func TestANewObjectIsNotAbsentWhileAccessIsPending(t *testing.T) {
	_, session := simulate(t, time.Hour, userToken)
	client := GlobalDNS.Client(session)
	if live := must(client.Get(t.Context(), shopKey))(t); live != nil {
		t.Fatalf("found %+v", live)
	}
	must(client.Create(t.Context(), newEntry("shop")))(t)
	if _, err := client.Get(t.Context(), driver.Key{Name: "shop", Deleting: true}); fault.Of(err) != fault.Waiting {
		t.Errorf("got %v, want to wait", err)
	}
}

func TestARepeatedCreateIsATakenName(t *testing.T) {
	_, session := simulate(t, 0, adminToken)
	client := GlobalDNS.Client(session)
	must(client.Create(t.Context(), newEntry("shop")))(t)
	if _, err := client.Create(t.Context(), newEntry("shop")); fault.Of(err) != fault.Exists {
		t.Errorf("got %v, want a taken name", err)
	}
}

func TestAnObjectBeingRemovedIsBusyAndNotGone(t *testing.T) {
	rancher, session := simulate(t, time.Hour, adminToken)
	if err := rancher.SetSwitch(sim.SwitchSlowRemoval, true); err != nil {
		t.Fatal(err)
	}
	client := GlobalDNS.Client(session)
	live := must(client.Create(t.Context(), newEntry("shop")))(t).Object
	if must(client.Delete(t.Context(), shopKey, live))(t).Gone {
		t.Error("the entry counts as gone")
	}
	if !must(client.Describe(must(client.Get(t.Context(), shopKey))(t)))(t).Busy {
		t.Error("the entry is not busy")
	}
}

func TestSettlingTwiceKeepsAnEmptyMemberList(t *testing.T) {
	want, have := &entryParameters{}, &entryParameters{}
	want.Members, have.Members = []v1alpha1.Member{}, []v1alpha1.Member{{UserPrincipalID: "local://u-1", AccessType: "owner"}}
	for range 2 {
		if err := (entryClient{}).Normalize(t.Context(), shopKey, want, have, nil); err != nil || len(want.Members) > 0 {
			t.Fatalf("normalized on %v, error %v", want.Members, err)
		}
	}
}
