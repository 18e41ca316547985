package resolve

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/controller-runtime/pkg/client"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

func certificatesInStore(t *testing.T) []client.Object {
	t.Helper()
	certificate := func(name, ready, metadata string) client.Object {
		return parse(t, certificates, fmt.Sprintf("metadata: {name: %[1]s, %[3]s}, status: {atProvider: {description: link/%[1]s}, conditions: [{type: Ready, status: %[2]q}]}", name, ready, metadata))
	}
	return []client.Object{
		certificate("a", "True", "labels: {ready: x, mixed: x, swap: x}"),
		certificate("b", "True", "labels: {ready: x}"),
		certificate("unready", "False", "labels: {mixed: x, unready: x}"),
		certificate("leaving", "True", `labels: {swap: x}, finalizers: [a/b], deletionTimestamp: "2026-01-01T00:00:00Z"`),
		certificate("foreign", "True", "labels: {ready: x}, namespace: bank"),
	}
}

func TestReferences(t *testing.T) {
	const (
		optional   = "policy: {resolution: Optional}"
		list       = "sslCertificates"
		onlyA      = `{"sslCertificates":["link/a"]}`
		both       = `{"sslCertificates":["link/a","link/b"]}`
		none       = `{}`
		waits      = "(waits)"
		refused    = "(invalid)"
		notPending = false
		pending    = true
	)
	type result struct {
		Spec    string
		Pending bool
		Open    string
	}
	selector := func(label, more string) string {
		return "sslCertificatesSelector: {matchLabels: {" + label + ": x}, " + more + "}"
	}
	for name, c := range map[string]struct {
		spec string
		// linked names a certificate that the object is linked to already, as link/old.
		linked string
		want   result
	}{
		"a reference":                         {spec: "urlMapRef: {name: a}", want: result{Spec: `{"urlMap":"link/a"}`}},
		"a reference outranks a selector":     {spec: "urlMapRef: {name: b}, urlMapSelector: {}", want: result{Spec: `{"urlMap":"link/b"}`}},
		"a referent that is missing":          {spec: "urlMapRef: {name: missing}", want: result{Spec: waits}},
		"a referent of another namespace":     {spec: "urlMapRef: {name: foreign}", want: result{Spec: waits}},
		"a referent that is not Ready":        {spec: "urlMapRef: {name: unready}", want: result{Spec: waits}},
		"a referent that is being deleted":    {spec: "urlMapRef: {name: leaving}", want: result{Spec: waits}},
		"a link in use outlasts a bad moment": {spec: "urlMapRef: {name: unready}", linked: "unready", want: result{Spec: `{"urlMap":"link/old"}`}},
		"a Ready referent renews its link":    {spec: "urlMapRef: {name: a}", linked: "a", want: result{Spec: `{"urlMap":"link/a"}`}},
		"a kind that the field does not take": {spec: "urlMapRef: {name: a, kind: Other, " + optional + "}", want: result{Spec: refused}},
		"an optional reference":               {spec: "urlMapRef: {name: a, " + optional + "}", want: result{`{"urlMap":"link/a"}`, notPending, "urlMap"}},
		"an optional one that is missing":     {spec: "urlMapRef: {name: missing, " + optional + "}", want: result{none, notPending, "urlMap"}},

		"a list keeps its order":           {spec: "sslCertificatesRefs: [{name: b}, {name: a}]", want: result{Spec: `{"sslCertificates":["link/b","link/a"]}`}},
		"a list adds to given values":      {spec: "sslCertificates: [v1/link/a], sslCertificatesRefs: [{name: a}, {name: b}]", want: result{Spec: `{"sslCertificates":["v1/link/a","link/b"]}`}},
		"a member that is not Ready":       {spec: "sslCertificatesRefs: [{name: unready}, {name: a}]", want: result{onlyA, pending, ""}},
		"a member that is missing":         {spec: "sslCertificatesRefs: [{name: a}, {name: missing}]", want: result{onlyA, pending, ""}},
		"an optional member":               {spec: "sslCertificatesRefs: [{name: a}, {name: missing, " + optional + "}]", want: result{onlyA, notPending, list}},
		"a list with no member to go on":   {spec: "sslCertificatesRefs: [{name: unready}]", want: result{Spec: waits}},
		"a selector":                       {spec: selector("ready", ""), want: result{both, notPending, list}},
		"a match that is not Ready":        {spec: selector("mixed", ""), want: result{onlyA, pending, list}},
		"the same, but optional":           {spec: selector("mixed", optional), want: result{onlyA, notPending, list}},
		"the same, but linked already":     {spec: selector("mixed", ""), linked: "unready", want: result{`{"sslCertificates":["link/a","link/old"]}`, notPending, list}},
		"a deleted match gives way":        {spec: selector("swap", ""), linked: "leaving", want: result{onlyA, notPending, list}},
		"no match that is Ready":           {spec: selector("unready", ""), want: result{Spec: waits}},
		"no match":                         {spec: selector("nothing", ""), want: result{Spec: waits}},
		"no match for an optional one":     {spec: selector("nothing", optional), want: result{none, notPending, list}},
		"several matches for a single one": {spec: "urlMapSelector: {matchLabels: {ready: x}}", want: result{Spec: refused}},
	} {
		t.Run(name, func(t *testing.T) {
			resource := parse(t, proxies, "spec: {forProvider: {"+c.spec+"}}")
			before := document.Render(resource)
			r := newReader(t, certificatesInStore(t)...).NewResolver(proxies, resource, nil)
			if _, err := r.Access(t.Context()); err != nil {
				t.Fatal(err)
			}
			var got result
			if err := r.Spec(t.Context(), []traffic.ResolvedReference{{Kind: "SSLCertificate", Name: c.linked, Value: "link/old"}}); err != nil {
				got.Spec = map[fault.Class]string{fault.Waiting: waits, fault.Invalid: refused}[fault.Of(err)]
			} else {
				got = result{document.Render(r.Desired.Spec.Fields), r.Desired.Pending != nil, strings.Join(r.Desired.Open, " ")}
			}
			equal(t, c.want, got)
			equal(t, before, document.Render(resource))
		})
	}
}

func TestAReferentThatArrivesMidwayIsNotTakenForUnwanted(t *testing.T) {
	for spec, want := range map[string][]string{
		"urlMapRef: {name: a, policy: {resolution: Optional}}":                     {"link/b", "link/leaving"},
		"urlMapSelector: {matchLabels: {swap: x}, policy: {resolution: Optional}}": {"link/b", "link/leaving"},
		"urlMap: other": {"link/a", "link/b", "link/leaving"},
	} {
		reader := newReader(t)
		r := reader.NewResolver(proxies, parse(t, proxies, "spec: {forProvider: {"+spec+"}}"), nil)
		_, err := r.Access(t.Context())
		equal(t, nil, err)
		equal(t, nil, r.Spec(t.Context(), nil))

		reader.Client = newReader(t, certificatesInStore(t)...).Client
		got, err := r.Supplied(t.Context(), "urlMap")
		equal(t, nil, err)
		equal(t, want, got)
	}
}

func TestAPendingMemberIsNamedAndWatchedButNotRecorded(t *testing.T) {
	var broker notify.Broker
	subscriber := broker.NewSubscriber(func() {})
	r := newReader(t, certificatesInStore(t)...).NewResolver(proxies, parse(t, proxies, "spec: {forProvider: {sslCertificatesRefs: [{name: a}, {name: missing}]}}"), subscriber)
	_, err := r.Access(t.Context())
	equal(t, nil, err)
	equal(t, nil, r.Spec(t.Context(), nil))
	equal(t, "forProvider.sslCertificatesRefs: waiting for SSLCertificate missing, which does not exist", fmt.Sprint(r.Desired.Pending))
	equal(t, []traffic.ResolvedReference{{Kind: "SSLCertificate", Name: "a", Value: "link/a"}}, r.Desired.References)
	equal(t, true, broker.Any(notify.Resource(certificates, "shop", "missing"), nil) == subscriber)
}
