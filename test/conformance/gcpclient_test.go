package conformance

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	backend "github.com/provider-traffic/provider-traffic/internal/backend/gcp"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
)

// A gcpTape answers the client with one recorded reply, and keeps its last request.
type gcpTape struct {
	t       *testing.T
	session driver.Session

	mu     sync.Mutex
	status int
	reply  gcp.Object
	sent   gcpExchange
}

func newGCPTape(t *testing.T) *gcpTape {
	t.Helper()
	tape := &gcpTape{t: t}
	server := httptest.NewServer(tape)
	t.Cleanup(server.Close)
	settings := driver.Settings{Secret: "token"}
	settings.Endpoint, settings.Credentials.Source, settings.Network.RequestsPerMinute = server.URL, traffic.SourceAccessToken, 1e6
	var err error
	tape.session, err = backend.URLMap.Backend.Open(t.Context(), settings)
	tape.must(err)
	return tape
}

func (tape *gcpTape) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	tape.mu.Lock()
	defer tape.mu.Unlock()
	tape.sent = gcpExchange{method: r.Method, url: r.URL.Path}
	_ = json.NewDecoder(r.Body).Decode(&tape.sent.request) // Not every request has a body.
	w.WriteHeader(tape.status)
	_ = json.NewEncoder(w).Encode(tape.reply) // The client would report it.
}

// answer sets the next reply, and returns the last request.
func (tape *gcpTape) answer(status int, reply gcp.Object) gcpExchange {
	tape.mu.Lock()
	defer tape.mu.Unlock()
	tape.status, tape.reply = status, maps.Clone(reply)
	if reply["kind"] == "compute#operation" {
		// The recorder put text in the place of these numbers.
		tape.reply["id"], tape.reply["targetId"] = "1", "2"
	}
	return tape.sent
}

func (tape *gcpTape) must(err error) {
	tape.t.Helper()
	if err != nil {
		tape.t.Fatal(err)
	}
}

// A gcpKind plays recordings to the client of one kind.
type gcpKind interface {
	play(e gcpExchange)
	// observe returns the status.atProvider of each object in a get or list reply.
	observe(reply gcp.Object) []document.Object
}

func (tape *gcpTape) kinds() map[string]gcpKind {
	return map[string]gcpKind{
		"forwardingRules":    newGCPPlayer(tape, backend.GlobalForwardingRule),
		"addresses":          newGCPPlayer(tape, backend.GlobalAddress),
		"targetHttpsProxies": newGCPPlayer(tape, backend.TargetHTTPSProxy),
		"targetTcpProxies":   newGCPPlayer(tape, backend.TargetTCPProxy),
		"targetSslProxies":   newGCPPlayer(tape, backend.TargetSSLProxy),
		"urlMaps":            newGCPPlayer(tape, backend.URLMap),
		"backendServices":    newGCPPlayer(tape, backend.BackendService),
		"healthChecks":       newGCPPlayer(tape, backend.HealthCheck),
		"sslCertificates":    newGCPPlayer(tape, backend.SSLCertificate),
	}
}

type gcpPlayer[P, O any] struct {
	*gcpTape

	client driver.Client[P, O, backend.Object]
	// last is the latest object read, and writes are the recorded ones since.
	last   gcp.Object
	writes []gcpExchange
}

func newGCPPlayer[P, O any](tape *gcpTape, d *driver.Definition[P, O, backend.Object]) gcpKind {
	return &gcpPlayer[P, O]{gcpTape: tape, client: d.Client(tape.session)}
}

func recordedKey(name any) driver.Key { return driver.Key{Location: "projectid", Name: name.(string)} }

func recordedPath(e gcpExchange) string {
	address, _, _ := strings.Cut(e.url, "?")
	_, inProject, _ := strings.Cut(address, "/compute/v1/projects/projectid/")
	return inProject
}

func (p *gcpPlayer[P, O]) read(reply gcp.Object) (*backend.Object, *P) {
	p.t.Helper()
	p.answer(http.StatusOK, reply)
	object, err := p.client.Get(p.t.Context(), recordedKey(reply["name"]))
	p.must(err)
	remote, err := p.client.Describe(object)
	p.must(err)
	return object, &remote.Parameters
}

// request settles two objects against each other.
func (p *gcpPlayer[P, O]) request(want, have gcp.Object) driver.Request[P] {
	p.t.Helper()
	r := driver.Request[P]{Key: recordedKey(have["name"])}
	_, r.Want = p.read(want)
	_, r.Have = p.read(have)
	p.must(p.client.Normalize(p.t.Context(), r.Key, r.Want, r.Have, nil))
	wantTree, err := document.From(r.Want)
	p.must(err)
	haveTree, err := document.From(r.Have)
	p.must(err)
	for _, change := range document.Diff(wantTree, haveTree) {
		r.Changed = append(r.Changed, change.Path)
	}
	return r
}

func (p *gcpPlayer[P, O]) play(e gcpExchange) {
	ctx := p.t.Context()
	p.answer(e.status, e.reply)
	switch {
	case e.method == http.MethodDelete:
		result, err := p.client.Delete(ctx, recordedKey(path.Base(recordedPath(e))), nil)
		accepted := err == nil && (result.Operation == e.reply["name"] || result.Gone && e.reply["status"] == "DONE")
		if inUse := fault.Of(err) == fault.Waiting && strings.Contains(err.Error(), "being used by"); accepted != (e.status == http.StatusOK) || accepted == inUse {
			p.t.Errorf("%d for DELETE %s gave %+v, %v", e.status, e.url, result, err)
		}
	case e.method != http.MethodGet:
		p.writes = append(p.writes, e)
	case e.status == http.StatusNotFound:
		if object, err := p.client.Get(ctx, recordedKey(subject(e.reply))); object != nil || err != nil {
			p.t.Errorf("404 for %s gave %v, want absence", e.url, err)
		}
	case len(p.writes) > 0 && path.Base(path.Dir(recordedPath(p.writes[0]))) == "global":
		p.checkInsert(p.writes[0], e.reply)
		p.last, p.writes = e.reply, nil
	case len(p.writes) > 0:
		p.checkUpdates(e.reply)
		p.last, p.writes = e.reply, nil
	default:
		p.read(e.reply)
	}
}

// checkInsert takes what another client sent as the spec. What Google made of
// it must show no drift, and agree with what we would have sent.
func (p *gcpPlayer[P, O]) checkInsert(insert gcpExchange, stored gcp.Object) {
	spec := maps.Clone(insert.request)
	spec["kind"] = stored["kind"]
	request := p.request(spec, stored)
	if drift := request.Changed.Without("labels"); len(drift) > 0 {
		p.t.Errorf("%v drift after the insert of %v", drift, spec)
	}
	if stored["kind"] == "compute#sslCertificate" {
		return // The recording lacks the key.
	}
	p.answer(insert.status, insert.reply)
	result, err := p.client.Create(p.t.Context(), request)
	p.must(err)
	sent := p.answer(0, nil)
	if sent.method != insert.method || recordedPath(sent) != recordedPath(insert) || (result.Operation != insert.reply["name"] && insert.reply["status"] != "DONE") {
		p.t.Errorf("we sent %s %s and got %+v, want %s %s", sent.method, sent.url, result, insert.method, insert.url)
	}
	p.agree(sent.request, stored)
}

// checkUpdates has us make each change that the recorded writes made, and expects the same calls.
func (p *gcpPlayer[P, O]) checkUpdates(after gcp.Object) {
	request := p.request(after, p.last)
	if len(request.Changed) == 0 && !cmp.Equal(after, p.last) {
		p.t.Errorf("the change of %s by %s goes unnoticed", after["name"], p.writes[0].url)
	}
	live, _ := p.read(p.last)
	for _, changed := range request.Changed {
		step := request
		step.Changed = document.Paths{changed}
		p.answer(p.writes[0].status, p.writes[0].reply)
		_, err := p.client.Update(p.t.Context(), step, live)
		p.must(err)
		sent := p.answer(0, nil)
		i := slices.IndexFunc(p.writes, func(e gcpExchange) bool { return sameCall(e, sent) })
		switch {
		case i < 0:
			p.t.Errorf("for %s we sent %s %s, which is not in the recording", changed, sent.method, sent.url)
		case sent.method == http.MethodPut:
			p.agree(sent.request, after)
		default:
			if diff := cmp.Diff(plainLeaves(p.writes[i].request), plainLeaves(sent.request)); diff != "" {
				p.t.Errorf("%s (-recorded +ours):\n%s", sent.url, diff)
			}
		}
	}
}

// sameCall leaves out the name, which recordings spell in two ways, and lets a PUT stand for a PATCH.
func sameCall(recorded, sent gcpExchange) bool {
	if sent.method == http.MethodPut {
		return recorded.method != http.MethodPost && path.Dir(recordedPath(recorded)) == path.Dir(recordedPath(sent))
	}
	collection := func(e gcpExchange) string { return path.Dir(path.Dir(recordedPath(e))) }
	return recorded.method == sent.method && collection(recorded) == collection(sent) && path.Base(recordedPath(recorded)) == path.Base(recordedPath(sent))
}

// agree holds each value that we sent against the one that Google stored, if it shows one.
func (p *gcpPlayer[P, O]) agree(sent, stored gcp.Object) {
	held := plainLeaves(stored)
	for field, value := range plainLeaves(sent) {
		if theirs, shown := held[field]; shown && theirs != value {
			p.t.Errorf("for %s of %s we sent %s, and Google stored %s", field, stored["name"], value, theirs)
		}
	}
}

var linkHost = regexp.MustCompile(`https://\w+\.googleapis\.com/compute/\w+/`)

// plainLeaves flattens a body, without the hosts of its links and without nulls.
func plainLeaves(body gcp.Object) map[string]string {
	leaves := map[string]string{}
	collectLeaves(leaves, "", body)
	return leaves
}

func collectLeaves(leaves map[string]string, at string, value any) {
	switch value := value.(type) {
	case nil:
	case gcp.Object:
		for key, child := range value {
			collectLeaves(leaves, at+"."+key, child)
		}
	case []any:
		for i, child := range value {
			collectLeaves(leaves, at+"."+document.Render(i), child)
		}
	default:
		leaves[at] = linkHost.ReplaceAllString(document.Render(value), "")
	}
}

func (p *gcpPlayer[P, O]) observe(reply gcp.Object) (observed []document.Object) {
	var objects []*backend.Object
	if reply["items"] == nil {
		object, _ := p.read(reply)
		objects = append(objects, object)
	} else {
		var err error
		p.answer(http.StatusOK, reply)
		objects, _, err = p.client.List(p.t.Context(), "projectid")
		p.must(err)
	}
	for _, object := range objects {
		remote, err := p.client.Describe(object)
		p.must(err)
		tree, err := document.From(remote.Observation)
		p.must(err)
		observed = append(observed, tree)
	}
	return observed
}

func TestGCPClientFollowsTheRecordedExchanges(t *testing.T) {
	files, err := filepath.Glob(filepath.Join(gcpRecordings(t), "*.log"))
	if err != nil || len(files) == 0 {
		t.Fatalf("no recordings: %v", err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			tape := newGCPTape(t)
			kinds, played := tape.kinds(), 0
			for _, e := range gcpExchanges(t, gcpRecording(t, filepath.Base(file))) {
				collection, _, _ := strings.Cut(strings.TrimPrefix(recordedPath(e), "global/"), "/")
				switch {
				case collection == "operations":
					tape.answer(e.status, e.reply)
					done, err := backend.HealthCheck.Client(tape.session).Capabilities().Poll(t.Context(), "projectid", "operationid")
					if err != nil || done != (e.reply["status"] == "DONE") {
						t.Errorf("an operation that is %s gave %t, %v", e.reply["status"], done, err)
					}
				case kinds[collection] != nil:
					kinds[collection].play(e)
				default:
					continue
				}
				played++
			}
			if t.Logf("%d exchanges", played); played == 0 {
				t.Error("nothing was played")
			}
		})
	}
}

func TestGCPClientReadsTheRecordedReplies(t *testing.T) {
	for _, test := range []struct {
		file, collection string
		// fields pairs our name with Google's.
		fields map[string]string
	}{
		{"forwardingrule-list.json", "forwardingRules", map[string]string{"ipAddress": "IPAddress", "portRange": "portRange", "target": "target"}},
		{"forwardingrule-get.json", "forwardingRules", map[string]string{"ipProtocol": "IPProtocol", "labels": "labels"}},
		{"address-list.json", "addresses", map[string]string{"address": "address", "addressType": "addressType", "status": "status"}},
		{"backendservice-get.json", "backendServices", map[string]string{"backend": "backends", "enableCdn": "enableCDN", "healthChecks": "healthChecks"}},
		{"targetsslproxy-list.json", "targetSslProxies", map[string]string{"backendService": "service", "sslCertificates": "sslCertificates"}},
	} {
		reply := gcpReply(t, test.file)
		recorded, isList := reply["items"].([]any)
		if !isList {
			recorded = []any{reply}
		}
		observed := newGCPTape(t).kinds()[test.collection].observe(reply)
		if len(observed) != len(recorded) {
			t.Fatalf("%s: read %d objects of %d", test.file, len(observed), len(recorded))
		}
		test.fields["generatedId"] = "id"
		for i, object := range recorded {
			for ours, theirs := range test.fields {
				if got, want := document.Render(observed[i][ours]), document.Render(object.(gcp.Object)[theirs]); got != want || want == "" {
					t.Errorf("%s: %s is %s, want %s", test.file, ours, got, want)
				}
			}
		}
	}
}
