package rancher_test

import (
	"encoding/json"
	"fmt"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/rancher"
)

const (
	admin = "token-admin:secret"
	alice = "token-alice:secret"
	bob   = "token-bob:secret"

	entries   = "/v3/globaldnses"
	providers = "/v3/globaldnsproviders"
	shop      = entries + "/cattle-global-data:shop"
	r53       = providers + "/cattle-global-data:r53"

	shopBody = `{"name":"shop","fqdn":"shop.example.com","providerId":"cattle-global-data:r53","projectIds":["c-a:p-1"],"labels":{"a":"1"}}`
	r53Body  = `{"name":"r53","route53ProviderConfig":{"accessKey":"id","secretKey":"hush"}}`
)

type session struct {
	*rancher.Simulator
	t *testing.T
}

func start(t *testing.T) session {
	s := rancher.New(rancher.Options{Token: admin, OperationTime: time.Second})
	s.AddUser("u-alice", alice)
	s.AddUser("u-bob", bob, "github_team://1")
	return session{s, t}
}

// expect sends "METHOD path" and checks the status, and that the reply holds each fragment, or lacks it after a "!".
func (s session) expect(token, request, body string, status int, fragments ...string) string {
	s.t.Helper()
	method, path, _ := strings.Cut(request, " ")
	r, w := httptest.NewRequest(method, path, strings.NewReader(body)), httptest.NewRecorder()
	r.Header.Set("Authorization", "Bearer "+token)
	s.ServeHTTP(w, r)
	if w.Code != status {
		s.t.Fatalf("%s: got %d, want %d: %s", request, w.Code, status, w.Body)
	}
	for _, fragment := range fragments {
		if text, absent := strings.CutPrefix(fragment, "!"); strings.Contains(w.Body.String(), text) == absent {
			s.t.Errorf("%s: want %s in %s", request, fragment, w.Body)
		}
	}
	return w.Body.String()
}

func (s session) flip(name string, on bool) {
	s.t.Helper()
	if err := s.SetSwitch(name, on); err != nil {
		s.t.Fatal(err)
	}
}

func (s session) expectSecret(want string) {
	s.t.Helper()
	if provider, _ := s.Provider("r53"); provider.Secret() != want {
		s.t.Errorf("stored secret: got %q, want %q", provider.Secret(), want)
	}
}

func TestEntry(t *testing.T) {
	s := start(t)
	s.expect("wrong", "GET "+entries, "", 401, `"status":"401"`, `!"code"`)
	s.expect(admin, "POST "+entries, shopBody, 201, `"id":"cattle-global-data:shop"`, `"ttl":300`, `"multiClusterAppId":null`,
		`"cattle.io/creator":"norman"`, `"creatorId":"user-admin"`, `"state":"active"`, `"createdTS"`, `"uuid"`, "action=addProjects", "!namespace")
	s.expect(admin, "POST "+entries, shopBody, 422, "NotUnique")
	s.expect(admin, "POST "+entries, `{"name":"shop","fqdn":"b.example.com","providerId":"x"}`, 409, "AlreadyExists")
	s.expect(admin, "POST "+entries, `{"fqdn":"B.example.com","providerId":"x"}`, 422, "InvalidFormat")
	s.expect(admin, "POST "+entries, `{"fqdn":"b.example.com"}`, 422, "MissingRequired", "providerId")
	s.expect(admin, "POST "+entries, `{"fqdn":"b.example.com","providerId":"x","multiClusterAppId":"bare"}`, 500)
	s.expect(admin, "POST "+entries, `{"fqdn":"b.example.com","providerId":"x","ttl":0}`, 201, `"name":"gd-`, `"ttl":0`)
	s.expect(admin, "GET "+entries+"/shop", "", 404)
	s.expect(admin, "GET "+entries+"?name=shop", "", 200, "shop.example.com", "!b.example.com")
	s.expect(admin, "GET "+entries+"?providerId=x", "", 200, "!shop.example.com", "b.example.com")

	s.expect(admin, "PUT "+shop, `{"ttl":60,"projectIds":[]}`, 200, `"ttl":60`, `["c-a:p-1"]`, `"a":"1"`, "shop.example.com")
	s.expect(admin, "PUT "+shop, `{"ttl":null,"labels":{"b":"2","x.cattle.io/y":"3"}}`, 200, `"ttl":60`, `!"a":"1"`, `"b":"2"`, "!x.cattle.io", "cattle.io/creator")
	s.expect(admin, "PUT "+shop, `{"fqdn":"b.example.com"}`, 422, "NotUnique")
	s.expect(admin, "DELETE "+shop, "", 204)
	s.expect(admin, "GET "+shop, "", 404, "NotFound")
	s.expect(admin, "PUT "+shop, `{"ttl":1}`, 500)
}

func TestProjectActions(t *testing.T) {
	s := start(t)
	add, remove := "POST "+shop+"?action=addProjects", "POST "+shop+"?action=removeProjects"
	s.expect(admin, "POST "+entries, shopBody, 201)
	s.expect(admin, add, `{"projectIds":["c-a:p-2","c-a:p-1"]}`, 422, "InvalidBodyContent")
	s.SetMissing("c-a:p-3", true)
	s.expect(admin, add, `{"projectIds":["c-a:p-2","c-a:p-3"]}`, 404, "p-3")
	s.expect(admin, add, `{"projectIds":["c-a:p-2"]}`, 200, "null")
	s.expect(admin, remove, `{"projectIds":["c-a:p-1","c-a:p-9"]}`, 200)
	s.expect(admin, "PUT "+shop, `{"multiClusterAppId":"cattle-global-data:app"}`, 200, `["c-a:p-2"]`)
	s.expect(admin, add, `{"projectIds":["c-a:p-1"]}`, 422, "InvalidOption")
	s.expect(admin, "PUT "+shop, `{"multiClusterAppId":""}`, 200)
	s.expect(admin, add, `{"projectIds":["c-a:p-1"]}`, 200)
}

func TestProviderSecrets(t *testing.T) {
	s := start(t)
	s.expect(admin, "POST "+providers, r53Body, 201, "!hush", `"region":"us-east-1"`, `!"state"`)
	s.expect(admin, "PUT "+r53, `{"route53ProviderConfig":{"roleArn":"arn"}}`, 200, `"accessKey":"id"`, `"roleArn":"arn"`, "!hush")
	s.expect(admin, "PUT "+r53, `{"route53ProviderConfig":{"secretKey":""}}`, 422)
	s.expectSecret("hush")
	for _, body := range []string{`{}`, `{"route53ProviderConfig":{}}`} {
		s.expect(admin, "PUT "+r53, body, 200)
		s.expectSecret("")
		s.expect(admin, "PUT "+r53, r53Body, 200)
		s.expectSecret("hush")
	}

	s.expect(admin, "POST "+entries, shopBody, 201)
	s.flip(rancher.SwitchRefusedDeleteKeepsSecret, true)
	s.expect(admin, "DELETE "+r53, "", 403, "PermissionDenied")
	s.expectSecret("hush")
	s.flip(rancher.SwitchRefusedDeleteKeepsSecret, false)
	s.expect(admin, "DELETE "+r53, "", 403, "PermissionDenied")
	s.expectSecret("")
	s.expect(admin, "DELETE "+shop, "", 204)
	s.expect(admin, "DELETE "+r53, "", 204)

	s.expect(admin, "POST "+providers, `{"cloudflareProviderConfig":{"apiEmail":"a@example.com","apiKey":"hush"}}`, 201,
		`"proxySetting":true`, `"name":"gdp-`, "!hush")
}

func TestStandardUsers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t)
		s.expect(alice, "GET "+shop, "", 403, "Forbidden")
		s.expect(alice, "POST "+entries, shopBody, 201)
		s.expect(alice, "GET "+shop, "", 403)
		time.Sleep(time.Second)
		s.expect(alice, "GET "+shop, "", 200)
		s.expect(bob, "GET "+entries, "", 200, `"data":[]`)
		s.expect(bob, "POST "+entries, shopBody, 409)
		s.expect(alice, "PUT "+shop, `{"members":[{"groupPrincipalId":"github_team://1","accessType":"read-only"}]}`, 200)
		s.expect(bob, "GET "+shop, "", 200)
		s.expect(bob, "PUT "+shop, `{"ttl":1}`, 500)
		s.expect(bob, "DELETE "+shop, "", 403)
		s.expect(alice, "DELETE "+shop, "", 204)
		s.expect(alice, "GET "+shop, "", 403, "Forbidden")
	})
}

func TestSwitches(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := start(t)
		s.expect(admin, "POST "+entries, shopBody, 201)
		s.flip(rancher.SwitchEmptyValues, true)
		s.expect(admin, "GET "+shop, "", 200, `"members":[]`, `"multiClusterAppId":""`)
		s.flip(rancher.SwitchSlowRemoval, true)
		s.expect(admin, "DELETE "+shop, "", 200, `"removed"`, `"state":"removing"`)
		time.Sleep(time.Second)
		s.expect(admin, "GET "+shop, "", 404)
		s.flip(rancher.SwitchLocalClusterOff, true)
		s.expect(admin, "GET "+entries, "", 405, "MethodNotAllow")
		s.flip(rancher.SwitchNoAPI, true)
		s.expect(admin, "GET "+shop, "", 404, "failed to find schema globaldnses")
	})
}

func TestLists(t *testing.T) {
	s := start(t)
	for i := range 8 {
		s.expect(admin, "POST "+entries, fmt.Sprintf(`{"name":"e%d","fqdn":"e%[1]d.example.com","providerId":"x"}`, i), 201)
	}
	s.flip(rancher.SwitchSmallPages, true)
	var page struct{ Pagination struct{ Next string } }
	if err := json.Unmarshal([]byte(s.expect(admin, "GET "+entries, "", 200, "e4.example", "!e5.example")), &page); err != nil {
		t.Fatal(err)
	}
	s.expect(admin, "GET "+page.Pagination.Next, "", 200, "!e4.example", "e7.example", `!"next"`)
	s.flip(rancher.SwitchSmallPages, false)

	s.expect(admin, "POST "+entries, shopBody, 201)
	for _, kind := range []control.FaultKind{control.StaleList, control.ShortList} {
		if _, err := s.AddFault(control.Fault{Kind: kind, Count: 1}); err != nil {
			t.Fatal(err)
		}
		s.expect(admin, "GET "+entries, "", 200, "e0.example", "!shop.example")
		s.expect(admin, "GET "+entries, "", 200, "shop.example")
	}
}
