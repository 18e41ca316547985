package oneandone

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
)

const (
	testToken = "key"
	webRule   = `{"protocol":"TCP","port_balancer":80,"port_server":80}`
	webBody   = `{"name":"web","method":"ROUND_ROBIN","health_check_test":"TCP","health_check_interval":15,"persistence":false,"rules":[` + webRule + `]}`
)

func newAccount(t *testing.T, switches ...string) *Simulator {
	t.Helper()
	s := New(Options{Token: testToken, OperationTime: time.Hour})
	for _, name := range switches {
		if err := s.SetSwitch(name, true); err != nil {
			t.Fatal(err)
		}
	}
	return s
}

func send(s *Simulator, method, path, body string) *httptest.ResponseRecorder {
	r := httptest.NewRequest(method, "/v1"+path, strings.NewReader(body))
	r.Header.Set("X-TOKEN", testToken)
	r.Header.Set("Content-Type", "application/json")
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func must[T any](t *testing.T, w *httptest.ResponseRecorder) T {
	t.Helper()
	var reply T
	if err := json.Unmarshal(w.Body.Bytes(), &reply); err != nil || w.Code >= 300 {
		t.Fatalf("status %d, error %v: %s", w.Code, err, w.Body)
	}
	return reply
}

func TestLifecycle(t *testing.T) {
	s := newAccount(t)
	b := must[Balancer](t, send(s, "POST", "/load_balancers", webBody))
	if b.State != Configuring || b.IP != nil || b.Datacenter.CountryCode != "US" || b.Rules[0].Source != "0.0.0.0" {
		t.Errorf("created: %+v", b)
	}
	path := "/load_balancers/" + b.ID
	s.FinishOperations()
	if b = must[Balancer](t, send(s, "GET", path, "")); b.State != Active || b.IP == nil {
		t.Errorf("after the operation: %+v", b)
	}
	b = must[Balancer](t, send(s, "PUT", path, `{"name":"shop","health_check_interval":null}`))
	if b.Name != "shop" || b.HealthCheckInterval != 15 || b.State != Configuring {
		t.Errorf("after a partial update: %+v", b)
	}
	if rule := must[ruleRequest](t, send(s, "GET", path+"/rules/GONE", "")); rule.ID != nil {
		t.Errorf("a missing rule: %+v", rule)
	}
	if b = must[Balancer](t, send(s, "DELETE", path, "")); b.State != Removing {
		t.Errorf("deleted: %+v", b)
	}
	s.FinishOperations()
	if w := send(s, "GET", path, ""); w.Code != http.StatusNotFound {
		t.Errorf("after deletion: status %d", w.Code)
	}
	s.SetToken("rotated")
	if w := send(s, "GET", "/load_balancers", ""); w.Code != http.StatusUnauthorized {
		t.Errorf("with an old token: status %d", w.Code)
	}
}

func TestSwitchesRefuse(t *testing.T) {
	for name, request := range map[string]struct{ method, path, body string }{
		RefuseWhileBusy:      {"PUT", "/LB", `{}`},
		UniqueNames:          {"POST", "", webBody},
		RefuseHTTPCheck:      {"PUT", "/LB", `{"health_check_test":"HTTP"}`},
		KeepLastRule:         {"DELETE", "/LB/rules/RULE", ""},
		UniquePorts:          {"POST", "/LB/rules", `{"rules":[` + webRule + `]}`},
		RefuseSourceRanges:   {"POST", "/LB/rules", `{"rules":[{"protocol":"UDP","port_balancer":1,"port_server":1,"source":"192.0.2.0/24"}]}`},
		RefuseExistingMember: {"POST", "/LB/server_ips", `{"server_ips":["DISTANT","DISTANT"]}`},
		RefuseDistantMember:  {"POST", "/LB/server_ips", `{"server_ips":["DISTANT"]}`},
	} {
		for want, s := range map[int]*Simulator{http.StatusAccepted: newAccount(t), http.StatusBadRequest: newAccount(t, name)} {
			b := must[Balancer](t, send(s, "POST", "/load_balancers", webBody))
			ids := strings.NewReplacer("LB", b.ID, "RULE", b.Rules[0].ID, "DISTANT", s.AddServer("far", "GB", "192.0.2.99").IPs[0].ID)
			if w := send(s, request.method, "/load_balancers"+ids.Replace(request.path), ids.Replace(request.body)); w.Code != want {
				t.Errorf("%s: status %d, want %d: %s", name, w.Code, want, w.Body)
			}
		}
	}
}

func TestPaging(t *testing.T) {
	for _, c := range []struct {
		switches []string
		query    string
		want     string
	}{
		{nil, "", "0123456789"},
		{nil, "page=2&per_page=4", "4567"},
		{nil, "page=4&per_page=4", ""},
		{nil, "sort=-name&per_page=2&fields=name", "98"},
		{nil, "q=LB-3", "3"},
		{[]string{CapPages}, "page=2&per_page=100", "789"},
		{[]string{PastLastPageRepeats}, "page=4&per_page=4", "89"},
	} {
		s := newAccount(t, c.switches...)
		for i := range 10 {
			s.AddBalancer(Balancer{Name: fmt.Sprintf("lb-%d", i)})
		}
		got := ""
		for _, b := range must[[]Balancer](t, send(s, "GET", "/load_balancers?"+c.query, "")) {
			got += strings.TrimPrefix(b.Name, "lb-")
		}
		if got != c.want {
			t.Errorf("%v %q: got %q, want %q", c.switches, c.query, got, c.want)
		}
	}
}

func TestRateLimitHeaders(t *testing.T) {
	reset := func(switches ...string) int64 {
		s := newAccount(t, switches...)
		s.SetRateLimit(1, time.Minute)
		if h := send(s, "GET", "/ping_auth", "").Header(); h.Get("X-Rate-Limit-Remaining") != "0" || h.Get("X-Rate-Limit-Reset") != "" {
			t.Errorf("within the limit: %v", h)
		}
		w := send(s, "GET", "/ping_auth", "")
		if w.Code != http.StatusTooManyRequests {
			t.Errorf("over the limit: status %d", w.Code)
		}
		value, _ := strconv.ParseInt(w.Header().Get("X-Rate-Limit-Reset"), 10, 64)
		return value
	}
	if got := reset(); got < 1 || got > 60 {
		t.Errorf("as seconds: %d", got)
	}
	if got := reset(ResetAsUnixTime); got < time.Now().Unix() {
		t.Errorf("as a time: %d", got)
	}
	if got := reset(OmitReset); got != 0 {
		t.Errorf("omitted: %d", got)
	}
}

func TestFaults(t *testing.T) {
	s := newAccount(t)
	arm := func(kind control.FaultKind) {
		if _, err := s.AddFault(control.Fault{Kind: kind, Count: 1}); err != nil {
			t.Fatal(err)
		}
	}
	good := must[Balancer](t, send(s, "POST", "/load_balancers", webBody))
	s.FinishOperations()
	send(s, "GET", "/load_balancers", "")

	arm(control.OperationFails)
	bad := must[Balancer](t, send(s, "POST", "/load_balancers", webBody))
	arm(control.OperationFails)
	must[Balancer](t, send(s, "PUT", "/load_balancers/"+good.ID, `{"name":"shop"}`))
	s.FinishOperations()
	if b, _ := s.Balancer(bad.ID); b.State != Failed || b.IP != nil {
		t.Errorf("after a failed create: %+v", b)
	}
	if b, _ := s.Balancer(good.ID); b.State != Active || b.Name != "web" {
		t.Errorf("after a failed update: %+v", b)
	}

	for _, kind := range []control.FaultKind{control.StaleList, control.ShortList} {
		arm(kind)
		if got := must[[]Balancer](t, send(s, "GET", "/load_balancers", "")); len(got) != 1 {
			t.Errorf("%s: %d balancers, want 1 of 2", kind, len(got))
		}
	}
}
