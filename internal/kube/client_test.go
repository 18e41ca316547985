package kube_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/kube"
)

func notFound(resource, name string) http.HandlerFunc {
	return answer(http.StatusNotFound, fmt.Sprintf(`{"kind": "Status", "reason": "NotFound", "details": {"kind": %q, "name": %q}}`, resource, name))
}

// discovering serves discovery with Istio's group holding one resource, and 404 for all else.
func discovering(resource string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/apis":
			_, _ = io.WriteString(w, `{"kind": "APIGroupList", "groups": [{"name": "networking.istio.io", "versions": [{"version": "v2"}]}]}`)
		case "/apis/networking.istio.io/v2":
			_, _ = fmt.Fprintf(w, `{"kind": "APIResourceList", "resources": [{"name": %q}]}`, resource)
		default:
			http.NotFound(w, r)
		}
	}
}

func TestOnlyTheAPIServersWordMeansAbsent(t *testing.T) {
	for name, c := range map[string]struct {
		handler                http.HandlerFunc
		absent, absentDeleting bool
	}{
		"this object":             {notFound("destinationrules", "till"), true, true},
		"no CRD":                  {discovering("gateways"), false, true},
		"only an unknown version": {handler: discovering("destinationrules")},
		"another object":          {handler: notFound("clusters", "till")},
		"a proxy's 404":           {handler: http.NotFound},
		"a login page":            {handler: answer(http.StatusOK, "<html>")},
		"empty JSON":              {handler: answer(http.StatusOK, "{}")},
		"forbidden":               {handler: answer(http.StatusForbidden, `{"kind": "Status"}`)},
	} {
		for deleting, want := range map[bool]bool{false: c.absent, true: c.absentDeleting} {
			client, key := connect(t, c.handler), till
			key.Deleting = deleting
			if object, err := client.Get(t.Context(), key); object != nil || (err == nil) != want {
				t.Errorf("%s, deleting %t: Get gave %v, %v", name, deleting, object, err)
			}
			result, err := client.Delete(t.Context(), key, &kube.Object{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "till", UID: "1"}})
			if result.Gone != want || (err == nil) != want {
				t.Errorf("%s, deleting %t: Delete gave %+v, %v", name, deleting, result, err)
			}
			if objects, _, err := client.List(t.Context(), "shop"); err == nil {
				t.Errorf("%s: List gave %v and no error", name, objects)
			}
		}
	}
}

func TestRefusalsAreClassified(t *testing.T) {
	const terminating = `{"kind": "Status", "reason": "Forbidden", "details": {"causes": [{"reason": "NamespaceTerminating"}]},
  "message": "unable to create new content in namespace shop because it is being terminated"}`
	status := func(code int, reason, message string) http.HandlerFunc {
		return answer(code, fmt.Sprintf(`{"kind": "Status", "reason": %q, "message": %q}`, reason, message))
	}
	for _, c := range []struct {
		handler http.HandlerFunc
		class   fault.Class
		text    string
	}{
		{status(409, "AlreadyExists", "taken"), fault.Exists, "taken"},
		{status(409, "Conflict", "changed"), fault.Stale, "changed"},
		{status(400, "BadRequest", `unknown field "spec.new"`), fault.Invalid, "upgrade it"},
		{status(422, "Invalid", "key -----BEGIN PRIVATE KEY-----"+token+"-----END PRIVATE KEY----- is immutable"), fault.Invalid, "is immutable"},
		{status(500, "InternalError", "failed calling webhook"), fault.Unknown, "webhook"},
		{notFound("namespaces", "shop"), fault.NoLocation, "namespace shop does not exist"},
		{answer(403, terminating), fault.NoLocation, "namespace shop because it is being terminated"},
		{status(403, "Forbidden", "no role"), fault.Denied, "no role"},
		{http.NotFound, fault.Unavailable, "check that it has Istio"},
		{answer(502, "<html>"+token), fault.Unknown, "Bad Gateway"},
		{http.RedirectHandler("/elsewhere", http.StatusTemporaryRedirect).ServeHTTP, fault.Unavailable, "307"},
	} {
		_, err := connect(t, c.handler).Create(t.Context(), driver.Request[rule]{Key: till, Want: &rule{}})
		if err == nil || fault.Of(err) != c.class || !strings.Contains(err.Error(), c.text) || strings.Contains(err.Error(), token) {
			t.Errorf("got class %d, %v; want class %d with %q and no secret", fault.Of(err), err, c.class, c.text)
		}
	}

	_, err := connect(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "7")
		w.WriteHeader(http.StatusTooManyRequests)
	}).Get(t.Context(), till)
	if fault.Of(err) != fault.Throttled || fault.RetryAfter(err) != 7*time.Second {
		t.Errorf("got %v after %s, want a pause of 7s", err, fault.RetryAfter(err))
	}
}

func TestNamesStayNames(t *testing.T) {
	var paths []string
	client := connect(t, func(w http.ResponseWriter, r *http.Request) {
		paths = append(paths, r.RequestURI)
		w.WriteHeader(http.StatusForbidden)
	})
	for _, name := range []string{"", "..", "a/b", "a%2Fb", "a?watch=1#"} {
		if _, err := client.Get(t.Context(), driver.Key{Location: "shop", Name: name}); err == nil {
			t.Errorf("%q gave no error", name)
		}
	}
	if diff := cmp.Diff([]string{"/apis/networking.istio.io/v1/namespaces/shop/destinationrules/a%3Fwatch=1%23"}, paths); diff != "" {
		t.Error(diff)
	}
}

func TestOlderVersionIsFoundOnce(t *testing.T) {
	requests := 0
	client := connect(t, func(w http.ResponseWriter, r *http.Request) {
		requests++
		body, _ := io.ReadAll(r.Body)
		if !strings.Contains(r.URL.Path, "/v1beta1/") || !strings.Contains(string(body), `"networking.istio.io/v1beta1"`) {
			http.NotFound(w, r)
			return
		}
		_, _ = w.Write(body)
	})
	for range 3 {
		_, err := client.Create(t.Context(), driver.Request[rule]{Key: till, Want: &rule{}})
		must(t, err)
	}
	if requests != 4 {
		t.Errorf("three creates took %d requests, want 4", requests)
	}
}

func TestUpdateKeepsWhatWeDoNotModel(t *testing.T) {
	live := &kube.Object{
		ObjectMeta: *parse[metav1.ObjectMeta](t, `{namespace: shop, name: till, uid: a, resourceVersion: "7", finalizers: [hold],
  labels: {old: x}, annotations: {old: x, kubectl.kubernetes.io/last-applied-configuration: record}}`),
		Spec: []byte(`{"host": "till", "exportTo": ["."], "future": 1, "subsets": [{"name": "a", "future": 2}, {"name": "b", "future": 3}]}`),
	}
	result, err := connect(t, echo).Update(t.Context(), driver.Request[rule]{
		Key: till, Mark: driver.ParseMark("shop/till/1"), Want: parse[rule](t, "{host: cart, subsets: [{name: b}, {name: c}], metadata: {labels: {new: x}}}"),
	}, live)
	must(t, err)
	wantMetadata := parse[metav1.ObjectMeta](t, `{namespace: shop, name: till, uid: a, resourceVersion: "7", finalizers: [hold],
  labels: {new: x}, annotations: {traffic.crossplane.io/owner: shop/till/1, kubectl.kubernetes.io/last-applied-configuration: record}}`)
	wantSpec := parse[document.Object](t, "{host: cart, future: 1, subsets: [{name: b, future: 3}, {name: c}]}")
	if diff := cmp.Diff(*wantMetadata, result.Object.ObjectMeta) + cmp.Diff(wantSpec, parse[document.Object](t, string(result.Object.Spec))); diff != "" {
		t.Error(diff)
	}
	if live.Annotations["old"] != "x" || len(live.Annotations) != 2 {
		t.Errorf("the live object was modified: %v", live.Annotations)
	}
}

func TestListIsWholeAndSurvivesAMalformedObject(t *testing.T) {
	last := answer(http.StatusOK, `{"kind": "DestinationRuleList", "metadata": {"resourceVersion": "9"}, "items": [{"metadata": {"name": "good", "managedFields": [
  {"manager": "late", "time": "2021-01-01T00:00:00Z"}, {"manager": "early", "time": "2020-01-01T00:00:00Z"},
  {"manager": "provider-traffic", "time": "2022-01-01T00:00:00Z"}, {"manager": "istiod", "subresource": "status", "time": "2022-01-01T00:00:00Z"}]}}]}`)
	client := connect(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Query().Get("continue") == "a&b" {
			last(w, r)
			return
		}
		_, _ = io.WriteString(w, `{"kind": "DestinationRuleList", "metadata": {"continue": "a&b"}, "items": [{"metadata": {"name": "bad"}, "spec": {"host": 1}}]}`)
	})
	objects, cursor, err := client.List(t.Context(), "shop")
	if err != nil || len(objects) != 2 || cursor != "9" {
		t.Fatalf("got %v, %q, %v", objects, cursor, err)
	}
	if _, err := client.Describe(objects[0]); fault.Of(err) != fault.Invalid {
		t.Errorf("the malformed object gave %v", err)
	}
	if remote, err := client.Describe(objects[1]); err != nil || remote.Writer != "late" || objects[1].ManagedFields != nil {
		t.Errorf("the good object gave %+v, %v", remote, err)
	}

	for _, last = range []http.HandlerFunc{answer(http.StatusGone, ""), answer(http.StatusOK, `{"kind": "DestinationRuleList", "metadata": {"continue": "a&b"}}`)} {
		if objects, _, err := client.List(t.Context(), "shop"); err == nil || objects != nil {
			t.Errorf("an unfinished list gave %v, %v", objects, err)
		}
	}
}

func TestWatchFollowsItsCursor(t *testing.T) {
	const events = `{"type": "ADDED", "object": {"metadata": {"name": "a", "resourceVersion": "2"}}}
{"type": "DELETED", "object": {"metadata": {"name": "a", "resourceVersion": "3"}}}
{"type": "BOOKMARK", "object": {"metadata": {"resourceVersion": "4"}}}
`
	for ending, check := range map[string]func(error) bool{
		"": func(err error) bool { return err == nil },
		`{"type": "ERROR", "object": {"kind": "Status", "status": "Failure", "code": 410}}`: func(err error) bool { return fault.Of(err) == fault.Stale },
		`{"type": "ADDED", "obj`: func(err error) bool { return err != nil },
	} {
		var seen []string
		cursor, err := connect(t, answer(http.StatusOK, events+ending)).Capabilities().Watch(t.Context(), "shop", "1",
			func(object *kube.Object, deleted bool) { seen = append(seen, fmt.Sprint(object.Name, " ", deleted)) })
		if cursor != "4" || !check(err) || !cmp.Equal(seen, []string{"a false", "a true"}) {
			t.Errorf("ending in %q gave %q, %v, %q", ending, cursor, err, seen)
		}
	}
}

func TestAListWithoutANamespaceCoversTheCluster(t *testing.T) {
	client := connect(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/apis/networking.istio.io/v1/destinationrules" {
			t.Errorf("asked for %s", r.URL.Path)
		}
		_, _ = io.WriteString(w, `{"kind": "DestinationRuleList"}`)
	})
	_, _, err := client.List(t.Context(), "")
	must(t, err)
}
