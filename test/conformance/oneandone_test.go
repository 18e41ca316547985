package conformance

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/provider-traffic/provider-traffic/apis/oneandone/v1alpha1"
	backend "github.com/provider-traffic/provider-traffic/internal/backend/oneandone"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
	"github.com/provider-traffic/provider-traffic/internal/sim/oneandone"
)

const panelToken = "key"

// panelRecording decodes a Cloud Panel API reply that another project keeps.
func panelRecording[T any](t *testing.T, name string) T {
	t.Helper()
	if os.Getenv("SHARED") == "" {
		t.Skip("SHARED does not name the folder of recordings")
	}
	text, err := os.ReadFile(filepath.Join(os.Getenv("SHARED"), "data", "oneandone-recorded", name+".json"))
	if err != nil {
		t.Fatal(err)
	}
	var reply T
	if err := json.Unmarshal(text, &reply); err != nil {
		t.Fatal(err)
	}
	return reply
}

// panelDifferences lists where a reply departs from a recording. Values that
// the server picks need only the same type.
func panelDifferences(path string, got, recorded any, picked []string) (differences []string) {
	key := path[strings.LastIndex(path, ".")+1:]
	gotObject, _ := got.(map[string]any)
	gotList, _ := got.([]any)
	switch recorded := recorded.(type) {
	case map[string]any:
		for name := range gotObject {
			// Recordings from before the API had datacenters lack the field.
			if _, known := recorded[name]; !known && name != "datacenter" {
				differences = append(differences, path+"."+name+" is not in the recording")
			}
		}
		for _, name := range slices.Sorted(maps.Keys(recorded)) {
			if value, present := gotObject[name]; present {
				differences = append(differences, panelDifferences(path+"."+name, value, recorded[name], picked)...)
			} else if !slices.Contains(picked, "-"+name) {
				differences = append(differences, path+"."+name+" is missing")
			}
		}
		return differences
	case []any:
		if gotList != nil && len(gotList) == len(recorded) {
			for i := range recorded {
				differences = append(differences, panelDifferences(fmt.Sprintf("%s[%d]", path, i), gotList[i], recorded[i], picked)...)
			}
			return differences
		}
	default:
		if got == recorded || slices.Contains(picked, key) && fmt.Sprintf("%T", got) == fmt.Sprintf("%T", recorded) {
			return nil
		}
	}
	return []string{fmt.Sprintf("%s is %v, recorded %v", path, got, recorded)}
}

type panelReplay struct {
	*oneandone.Simulator

	t *testing.T
}

func newPanelReplay(t *testing.T) panelReplay {
	return panelReplay{oneandone.New(oneandone.Options{Token: panelToken, OperationTime: time.Hour}), t}
}

func (p panelReplay) send(method, path, body string, status int) (reply any) {
	p.t.Helper()
	r := httptest.NewRequest(method, "/v1"+path, strings.NewReader(body))
	r.Header.Set("X-TOKEN", panelToken)
	r.Header.Set("Content-Type", "application/json")
	w := httptest.NewRecorder()
	p.ServeHTTP(w, r)
	if err := json.Unmarshal(w.Body.Bytes(), &reply); err != nil || w.Code != status {
		p.t.Fatalf("%s %s: status %d, want %d: %s", method, path, w.Code, status, w.Body)
	}
	return reply
}

// same compares a reply with a recording. Picked names further fields whose
// value may differ, and "-name" one that the simulator does not model.
func (p panelReplay) same(got, recorded any, picked ...string) {
	p.t.Helper()
	for _, difference := range panelDifferences("", got, recorded, append(picked, "id", "creation_date", "location")) {
		p.t.Error(difference)
	}
}

func (p panelReplay) replays(name, method, path, body string, picked ...string) {
	p.t.Helper()
	status := http.StatusAccepted
	if method == http.MethodGet {
		status = http.StatusOK
	}
	p.same(p.send(method, path, body, status), panelRecording[any](p.t, name), picked...)
}

func TestReplayOneAndOneSimulatorWrites(t *testing.T) {
	p := newPanelReplay(t)
	p.replays("libcloud-load_balancer", "POST", "/load_balancers", `{
		"name": "My load balancer", "description": "My load balancer description", "method": "ROUND_ROBIN",
		"health_check_test": "TCP", "health_check_interval": 40, "persistence": true, "persistence_time": 1200,
		"rules": [{"protocol": "TCP", "port_balancer": 80, "port_server": 80}, {"protocol": "TCP", "port_balancer": 9999, "port_server": 8888}]}`)
	path := "/load_balancers/" + p.Balancers()[0].ID
	p.replays("libcloud-load_balancer_rules", "GET", path+"/rules", "")
	p.replays("sdk-python-add-rule-lb", "POST", path+"/rules", `{"rules": [{"protocol": "TCP", "port_balancer": 82, "port_server": 82}]}`)
	p.replays("sdk-python-remove-rule-lb", "DELETE", path+"/rules/"+p.Balancers()[0].Rules[2].ID, "")

	member := p.AddServer("My Server 1", "US", "10.5.133.191").IPs[0].ID
	p.replays("sdk-python-assign-server-lb", "POST", path+"/server_ips", `{"server_ips": ["`+member+`"]}`)
	p.send("DELETE", path+"/server_ips/"+member, "", http.StatusAccepted)

	first, second := p.AddServer("My server 1", "US", "123.45.79.100").IPs[0].ID, p.AddServer("My server 2", "US", "87.64.31.100").IPs[0].ID
	p.send("POST", path+"/server_ips", fmt.Sprintf(`{"server_ips": [%q, %q]}`, first, second), http.StatusAccepted)
	p.replays("sdk-python-list-lb-servers", "GET", path+"/server_ips", "")
	p.send("DELETE", path+"/server_ips/"+first, "", http.StatusAccepted)
	p.send("DELETE", path+"/server_ips/"+second, "", http.StatusAccepted)
	p.replays("sdk-python-delete-lb", "DELETE", path, "")
}

func TestReplayOneAndOneSimulatorReads(t *testing.T) {
	p := newPanelReplay(t)
	for _, b := range panelRecording[[]oneandone.Balancer](t, "libcloud-list_load_balancer") {
		p.AddBalancer(b)
	}
	p.replays("libcloud-list_load_balancer", "GET", "/load_balancers", "", "-region")
	path := "/load_balancers/" + p.Balancers()[0].ID
	p.replays("sdk-python-get-load-balancer", "GET", path, "")
	p.replays("sdk-python-modify-lb", "PUT", path, `{"name": "My load rename balancer", "description": "My load balancer rename description", "method": null}`)
	p.replays("libcloud-ex_list_datacenters", "GET", "/datacenters", "")

	p.replays("libcloud-server_ips", "GET", "/servers/"+p.AddServer("web", "US", "10.5.135.140").ID+"/ips", "")
	p.AddServer("My Server 1", "US", "10.4.140.213")
	p.AddServer("My Server 2", "US", "10.4.141.154")
	p.replays("sdk-python-list-servers", "GET", "/servers?q=my+server", "", "-status", "-image", "-hardware", "-alerts")

	p.AddServer("My Server 1", "US", "10.5.133.191")
	addresses := panelRecording[[]any](t, "libcloud-list_public_ips")
	p.same(p.send("GET", "/public_ips?q=10.5.138.52", "", http.StatusOK), addresses[:1], "name")
	p.same(p.send("GET", "/public_ips?q=10.5.133.191", "", http.StatusOK), addresses[1:2])

	p.SetToken("another")
	p.same(p.send("GET", "/load_balancers", "", http.StatusUnauthorized), panelRecording[any](t, "libcloud-auth_error"))
}

type panelClient = driver.Client[v1alpha1.LoadBalancerParameters, v1alpha1.LoadBalancerObservation, backend.Balancer]

// newPanelClient returns a client whose every request to a path is answered by a recording.
func newPanelClient(t *testing.T, status int, recordings map[string]string) panelClient {
	t.Helper()
	mux := http.NewServeMux()
	for path, name := range recordings {
		reply := panelRecording[json.RawMessage](t, name)
		mux.HandleFunc("/v1"+path, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = w.Write(reply)
		})
	}
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	session, err := backend.Backend.Open(t.Context(), driver.Settings{
		Section: driver.Section{Endpoint: server.URL}, Secret: panelToken, Network: rest.Network{RequestsPerMinute: 60_000},
	})
	if err != nil {
		t.Fatal(err)
	}
	return backend.LoadBalancer.Client(session)
}

func TestReplayOneAndOneClientReadsEveryBalancer(t *testing.T) {
	for _, name := range []string{
		"libcloud-load_balancer", "sdk-python-get-load-balancer", "sdk-python-modify-lb", "sdk-python-delete-lb",
		"sdk-python-add-rule-lb", "sdk-python-remove-rule-lb", "sdk-python-assign-server-lb",
	} {
		t.Run(name, func(t *testing.T) {
			recorded := panelRecording[oneandone.Balancer](t, name)
			client := newPanelClient(t, http.StatusOK, map[string]string{"/load_balancers/" + recorded.ID: name})
			live, err := client.Get(t.Context(), driver.Key{Name: recorded.ID})
			if err != nil {
				t.Fatal(err)
			}
			remote, err := client.Describe(live)
			if err != nil {
				t.Fatal(err)
			}

			want := v1alpha1.LoadBalancerObservation{
				ID: recorded.ID, State: recorded.State, CreationDate: recorded.CreationDate, Name: recorded.Name, Description: *recorded.Description,
				Datacenter: recorded.Datacenter.CountryCode, DatacenterID: recorded.Datacenter.ID, ServerIPs: []v1alpha1.ServerIP{},
				Method: "ROUND_ROBIN", Persistence: new(true), PersistenceTime: new(int32(1200)), HealthCheckTest: "TCP", HealthCheckInterval: new(int32(40)),
			}
			if recorded.IP != nil {
				want.Address = *recorded.IP
			}
			slices.SortFunc(recorded.Rules, func(a, b oneandone.Rule) int { return a.PortBalancer - b.PortBalancer })
			for _, r := range recorded.Rules {
				want.Rules = append(want.Rules, v1alpha1.Rule{Protocol: r.Protocol, PortBalancer: int32(r.PortBalancer), PortServer: int32(r.PortServer), SourceIP: r.Source})
			}
			for _, m := range recorded.ServerIPs {
				want.ServerIPs = append(want.ServerIPs, v1alpha1.ServerIP{ID: m.ID, Address: m.IP, ServerName: m.ServerName})
			}
			if diff := cmp.Diff(want, remote.Observation); diff != "" || !remote.Busy || !remote.Mark.IsZero() {
				t.Errorf("busy %t, mark %v (-want +got):\n%s", remote.Busy, remote.Mark, diff)
			}
		})
	}
}

func TestReplayOneAndOneClientLooksUp(t *testing.T) {
	client := newPanelClient(t, http.StatusOK, map[string]string{
		"/load_balancers": "libcloud-list_load_balancer",
		"/datacenters":    "libcloud-ex_list_datacenters",
		"/public_ips":     "libcloud-list_public_ips",
	})
	all, _, err := client.List(t.Context(), "")
	if err != nil || len(all) != 2 {
		t.Fatalf("listed %d balancers, error %v", len(all), err)
	}
	// The first is in a datacenter that the list lacks, and the second names none.
	for _, live := range all {
		remote, err := client.Describe(live)
		if err != nil {
			t.Fatal(err)
		}
		want := &v1alpha1.LoadBalancerParameters{Datacenter: "us"}
		if err := client.Normalize(t.Context(), driver.Key{}, want, &remote.Parameters, nil); err != nil || want.Datacenter != remote.Parameters.Datacenter {
			t.Errorf("%s: want datacenter %q, have %q, error %v", live.ID, want.Datacenter, remote.Parameters.Datacenter, err)
		}
	}

	want := &v1alpha1.LoadBalancerParameters{Datacenter: "de", ServerIPs: []string{"6F033A13C3EFCE0FB60783280A118D63"}}
	err = client.Normalize(t.Context(), driver.Key{}, want, nil, nil)
	if err != nil || want.Datacenter != "4EFAD5836CE43ACA502FD5B99BEE44EF" || !slices.Equal(want.ServerIPs, []string{"10.5.133.191"}) {
		t.Errorf("normalized on %+v, error %v", want, err)
	}
	want.ServerIPs = []string{"10.5.138.52"}
	if err := client.Normalize(t.Context(), driver.Key{}, want, nil, nil); fault.Of(err) != fault.Invalid {
		t.Errorf("a balancer's own address as a member gave %v", err)
	}
}

func TestReplayOneAndOneClientReportsABadKey(t *testing.T) {
	client := newPanelClient(t, http.StatusUnauthorized, map[string]string{"/": "libcloud-auth_error"})
	_, err := client.Get(t.Context(), driver.Key{Name: "ID"})
	if fault.Of(err) != fault.Denied || !strings.Contains(err.Error(), "The Token you are using is not valid") {
		t.Errorf("got %v", err)
	}
}
