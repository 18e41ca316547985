package scenario

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// The files in testdata/format1 hold resources and their remote objects as the
// first version of the provider stored them. Users have the like, so a later
// version must take them as they are. These stand for what differs between runs:
//
//	${gcp} ${rancher} ${oneandone} ${target}      a backend's address
//	${oldCert} ${oldKey} ${newCert} ${newKey}     key pairs, before and after a renewal
//	${oldCertStamp}                               the resource's stamp of ${oldCert}
//	${now} ${uid} ${operation}                    the time, the resource's UID and its running operation
//	${NAME PATH}                                  a value that the backend gave the object NAME
const format1 = "format1"

var format1Placeholder = regexp.MustCompile(`\$\{([^}]+)\}`)

// format1Kinds are all that the first version had. A later kind needs no data.
var format1Kinds = map[string][]string{
	"istio":     {"DestinationRule", "VirtualService", "Gateway", "ServiceEntry"},
	"openshift": {"Route"},
	"rancher":   {"GlobalDNS", "GlobalDNSProvider"},
	"oneandone": {"LoadBalancer"},
	"gcp": {
		"GlobalForwardingRule", "GlobalAddress", "TargetHTTPProxy", "TargetHTTPSProxy", "TargetTCPProxy", "TargetSSLProxy",
		"URLMap", "BackendService", "HealthCheck", "SSLCertificate", "ManagedSSLCertificate", "GlobalNetworkEndpointGroup",
	},
}

// A storedEntry is one resource of the data.
type storedEntry struct {
	Resource fixture.Document `json:"resource"`
	Objects  []struct {
		Name string           `json:"name"`
		Body fixture.Document `json:"body"`
	} `json:"objects"`
}

func readFormat1(t *testing.T, file string) (entries []storedEntry) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", format1, file+".yaml"))
	harness.Must(t, err)
	harness.Must(t, yaml.UnmarshalStrict(text, &entries))
	return entries
}

func TestEveryKindOfTheFirstFormatHasData(t *testing.T) {
	t.Parallel()
	entries := readFormat1(t, "settled")
	for backend, kinds := range format1Kinds {
		for _, kind := range kinds {
			gvk := fixture.Fixture{Backend: backend, Kind: kind}.GroupVersionKind()
			if !slices.ContainsFunc(entries, func(e storedEntry) bool {
				return (&unstructured.Unstructured{Object: e.Resource}).GroupVersionKind() == gvk
			}) {
				t.Errorf("settled.yaml has no %s", gvk)
			}
		}
	}
}

// A formatLoader puts the data where the first version would have left it.
type formatLoader struct {
	t         *testing.T
	namespace harness.Namespace
	values    map[string]string
	objects   map[string]*fixture.Object
}

// A loadedResource has the objects that were stored for it, and itself as it was stored.
type loadedResource struct {
	*harness.Subject
	objects []fixture.Ref
	stored  *unstructured.Unstructured
}

func newFormatLoader(t *testing.T) *formatLoader {
	l := &formatLoader{t: t, namespace: harness.NamedNamespace(t, box, format1), objects: map[string]*fixture.Object{}, values: map[string]string{
		"now":       time.Now().UTC().Format(time.RFC3339),
		"gcp":       accessTo(t, "HealthCheck").address,
		"rancher":   accessTo(t, "GlobalDNSProvider").address,
		"oneandone": accessTo(t, "LoadBalancer").address,
		"target":    accessTo(t, "DestinationRule").address,
	}}
	for secret, age := range map[string]string{"tls": "old", "renewed": "new"} {
		chain, key := fixture.KeyPairValidFrom(time.Now().Add(-time.Minute))
		l.values[age+"Cert"], l.values[age+"Key"] = chain, key
		l.namespace.Apply(fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: %s}, stringData: {tls.crt: %q, tls.key: %q}}", secret, chain, key))
	}
	l.namespace.Apply("{apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {access: stored-access-key, secret: stored-secret-key, iap: stored-oauth-secret}}")
	return l
}

func (l *formatLoader) fill(document fixture.Document) fixture.Document {
	l.t.Helper()
	text, err := json.Marshal(document)
	harness.Must(l.t, err)
	return fixture.Parse(format1Placeholder.ReplaceAllStringFunc(string(text), func(placeholder string) string {
		name, path, ofObject := strings.Cut(strings.Trim(placeholder, "${}"), " ")
		value := l.values[name]
		if ofObject {
			value, err = fieldpath.Pave(l.objects[name].Fields).GetString(path)
			harness.Must(l.t, err)
		}
		if value == "" {
			l.t.Fatalf("%s has no value", placeholder)
		}
		return strings.ReplaceAll(value, "\n", `\n`)
	}))
}

func (l *formatLoader) load(files ...string) (all []loadedResource) {
	for _, file := range files {
		for _, entry := range readFormat1(l.t, file) {
			all = append(all, l.loadEntry(entry))
		}
	}
	return all
}

func (l *formatLoader) loadEntry(entry storedEntry) loadedResource {
	t, template := l.t, &unstructured.Unstructured{Object: entry.Resource}
	fixtures := fixture.All()
	f := fixtures[slices.IndexFunc(fixtures, func(f fixture.Fixture) bool { return f.GroupVersionKind() == template.GroupVersionKind() })]
	r := loadedResource{Subject: l.namespace.Subject(f)}
	r.Ref.Name, r.Key.Name = template.GetName(), template.GetName()
	_, operating, _ := unstructured.NestedString(entry.Resource, "status", "operation", "name")
	for _, object := range entry.Objects {
		ref := fixture.Ref{Namespace: format1, Name: object.Name}
		l.createObject(r.Subject, ref, l.fill(object.Body), operating)
		r.objects = append(r.objects, ref)
	}

	// An annotation holds the UID, and status cannot be part of a create.
	bare := &unstructured.Unstructured{Object: fixture.Merge(entry.Resource, fixture.Parse("{status: null, metadata: {annotations: null}}"))}
	harness.Must(t, box.Control.Create(t.Context(), bare))
	mark, _, _ := unstructured.NestedString(entry.Resource, "status", "binding", "mark")
	stamp := sha256.Sum256([]byte(mark + "\x00" + l.values["oldCert"]))
	l.values["uid"], l.values["oldCertStamp"] = string(bare.GetUID()), hex.EncodeToString(stamp[:16])
	filled := &unstructured.Unstructured{Object: l.fill(entry.Resource)}
	bare.SetAnnotations(filled.GetAnnotations())
	harness.Must(t, box.Control.Update(t.Context(), bare))
	if status, has := filled.Object["status"]; has {
		bare.Object["status"] = status
		harness.Must(t, box.Control.Status().Update(t.Context(), bare))
	}
	r.stored = bare
	return r
}

// createObject leaves the insert running if operating is set.
func (l *formatLoader) createObject(s *harness.Subject, ref fixture.Ref, body fixture.Document, operating bool) {
	t := l.t
	if operating {
		harness.Fault(t, box.GCP.Control, control.Fault{Kind: gcp.OperationHangs, Count: 1, Match: control.Match{Contains: ref.Name}})
		api := fixture.REST{URL: box.Env.GCP.URL, Header: http.Header{"Authorization": {"Bearer " + box.Env.GCP.Token}}}
		operation, err := api.Do(t.Context(), http.MethodPost, "/"+gcpPrefix+"addresses", body)
		harness.Must(t, err)
		l.values["operation"] = fmt.Sprint(operation["name"])
	} else {
		harness.Must(t, s.Remote.Create(t.Context(), ref, body))
	}
	if policy, has := body["securityPolicy"]; has {
		// An insert ignores these.
		harness.Must(t, box.GCP.Amend(gcpPrefix+"backendServices/"+ref.Name, fixture.Document{"securityPolicy": policy, "edgeSecurityPolicy": body["edgeSecurityPolicy"]}))
	}
	object, err := s.Remote.Get(t.Context(), ref)
	harness.Must(t, err)
	l.objects[ref.Name] = object
}

// backendWrites lists the provider's writes since a time, with names in place of 1&1's ids.
func (l *formatLoader) backendWrites(since time.Time) (writes []string) {
	const project = gcp.BasePath + "/projects/" + sandbox.Project
	mentions, idsAndNames := []string{format1}, []string{project + "/global", "", project, ""}
	for name, object := range l.objects {
		mentions, idsAndNames = append(mentions, object.ID), append(idsAndNames, object.ID, name)
	}
	for _, backend := range []*control.Control{box.Target.Proxy, box.GCP.Control, box.Rancher.Control, box.OneAndOne.Control} {
		for _, write := range fixture.ProviderWrites(backend, mentions...) {
			if write.Time.After(since) {
				text := write.Method + " " + strings.NewReplacer(idsAndNames...).Replace(write.Path)
				if name, creates := fixture.Parse(write.Body)["name"]; creates && write.Method == http.MethodPost {
					text += fmt.Sprint(" ", name)
				}
				writes = append(writes, text)
			}
		}
	}
	slices.Sort(writes)
	return writes
}

func TestWhatTheFirstVersionStoredIsTakenAsItIs(t *testing.T) {
	start := stopProvider(t)
	l := newFormatLoader(t)
	atRest, underWay := l.load("settled", "adopted"), l.load("creating", "unfinished", "rotating")
	all := slices.Concat(atRest, underWay)
	// The router must have seen the Route.
	atRest[slices.IndexFunc(atRest, func(r loadedResource) bool { return r.GVK.Kind == "Route" })].AwaitRemote("status: {ingress: [{}]}")
	started := time.Now()
	start()

	harness.Eventually(t, func() error {
		if len(box.GCP.Requests(control.Match{Path: l.values["operation"]})) == 0 {
			return errors.New("the recorded operation is not followed")
		}
		return nil
	})
	box.GCP.FinishOperations()
	for _, r := range underWay {
		r.AwaitReady()
		r.AwaitMatch("status: {unfinished: null, operation: null, binding: {retiring: null}}")
	}
	// So far a list may have answered for the others. A reconcile that is asked for reads each object.
	harness.Idle()
	for _, r := range all {
		r.Reconcile()
		r.AwaitReady()
	}
	harness.Idle()

	if diff := cmp.Diff([]string{
		"DELETE /sslCertificates/format1-recorded-certificate",
		"DELETE /sslCertificates/format1-uploaded-certificate",
		"POST /addresses/format1-operating/setLabels",
		"POST /backendServices/format1-no-policy/setSecurityPolicy",
		"POST /healthChecks format1-unsent",
		"POST /networkEndpointGroups/format1-no-endpoint/attachNetworkEndpoints",
		"POST /sslCertificates format1-recorded-certificate-6ad65897",
		"POST /targetHttpsProxies/format1-recorded-proxy/setSslCertificates",
		"POST /targetHttpsProxies/format1-uploaded-proxy/setSslCertificates",
		"POST /v1/load_balancers/format1-no-servers/server_ips",
	}, l.backendWrites(started)); diff != "" {
		t.Errorf("the writes are not those that were under way (-want +got):\n%s", diff)
	}
	for _, r := range atRest {
		r.isAsStored(t, started)
	}

	// Each still owns its object, so it deletes it.
	for _, r := range all {
		r.Delete()
	}
	for _, r := range all {
		r.AwaitGone()
		for _, ref := range r.objects {
			if object, err := r.Remote.Get(t.Context(), ref); object != nil || err != nil {
				t.Errorf("%s outlived its resource (error: %v)", ref.Name, err)
			}
		}
	}
	if left := gcpPaths(format1); len(left) > 0 {
		t.Errorf("%v were left behind", left)
	}
}

// isAsStored asserts that the provider wrote only to acknowledge one Reconcile, and to add what later versions record.
func (r loadedResource) isAsStored(t *testing.T, since time.Time) {
	t.Helper()
	now, allowed := r.Get(), 1
	left := fixture.Parse(`{status: {lastHandledReconcileAt: null, uid: null},
		metadata: {resourceVersion: null, managedFields: null, annotations: {crossplane.io/reconcile-requested-at: null}}}`)
	// These may grow, and must keep what they had.
	keeps := func(path ...string) any {
		was, _, _ := unstructured.NestedFieldNoCopy(r.stored.Object, path...)
		harness.Must(t, unstructured.SetNestedField(left, nil, path...))
		return was
	}
	forProvider, _, _ := unstructured.NestedMap(now.Object, "spec", "forProvider")
	switch {
	case r.GVK.Kind == "LoadBalancer":
		// The binding gains the account, in status and in the annotation.
		allowed += 2
		binding, err := json.Marshal(keeps("status", "binding"))
		harness.Must(t, err)
		keeps("metadata", "annotations", traffic.AnnotationBinding)
		harness.Must(t, errors.Join(fixture.Match(now.Object, "status: {binding: "+string(binding)+"}"), hasStoredItsBinding(now)))
	case slices.ContainsFunc([]string{"iap", "securityPolicy", "edgeSecurityPolicy", "sslPolicy", "serverTlsPolicy"}, func(field string) bool { return forProvider[field] != nil }):
		// It records that these protections are ours to remove.
		allowed++
		keys, _, _ := unstructured.NestedSlice(now.Object, "status", "writtenKeys")
		if had, _ := keeps("status", "writtenKeys").([]any); slices.ContainsFunc(had, func(key any) bool { return !slices.Contains(keys, key) }) {
			t.Errorf("%s has the written keys %v, and had %v", r.Key.Name, keys, had)
		}
	}
	if diff := cmp.Diff(fixture.Merge(r.stored.Object, left), fixture.Merge(now.Object, left)); diff != "" {
		t.Errorf("%s changed (-stored +now):\n%s", r.Key.Name, diff)
	}
	writes := slices.DeleteFunc(box.Control.Proxy.Requests(control.Match{WritesOnly: true, Path: "/namespaces/" + format1 + "/"}), func(write control.Request) bool {
		return write.Time.Before(since) || !strings.HasSuffix(strings.TrimSuffix(write.Path, "/status"), "/"+r.Key.Name)
	})
	if len(writes) > allowed {
		t.Errorf("%s was written %d times, want at most %d: %+v", r.Key.Name, len(writes), allowed, writes)
	}
}
