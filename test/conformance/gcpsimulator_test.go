package conformance

import (
	"bytes"
	"cmp"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
)

// A gcpLog says what is needed to replay one recording.
type gcpLog struct {
	// secondMap lists the exchanges in which ${urlMapID} stands for a second URL map.
	secondMap []int
	switches  []string
	excuses   []excuse
}

// An excuse says why the differences that match a pattern are no fault.
type excuse struct{ pattern, reason string }

var (
	noEnableCDN = excuse{`enableCDN is <false>, recorded <>`, "the other recordings of a backend service hold enableCDN"}
	noMapStatus = excuse{`urlMaps/.*: status\..* recorded <>`, "urlmap.log holds a map's status"}
	noLinkByID  = excuse{`forwardingRules/.*: selfLinkWithId .* recorded <>`, "the recordings of 2026 hold a rule's selfLinkWithId"}

	httpsProxyLog = gcpLog{secondMap: []int{12, 13, 14, 15, 26, 28, 34, 35, 36}, excuses: []excuse{noEnableCDN, noMapStatus}}

	gcpLogs = map[string]gcpLog{
		"backendservice-gcloud.log": {},
		"forwardingrule-grpc.log":   {excuses: []excuse{noEnableCDN, noMapStatus, noLinkByID}},
		"forwardingrule-psc.MOCK.log": {excuses: []excuse{
			noLinkByID,
			{`^#\d+ \w+ addresses/.*: `, "this recording is of a mock, whose addresses contradict address-list.json and forwardingrule-tcp.log"},
			{`namespace is <"goog-psc-`, "the server picks the namespace"},
		}},
		"forwardingrule-tcp.log": {excuses: []excuse{
			noLinkByID, {`addresses/.*: address is <"198\.`, "the server picks the address"},
		}},
		"targethttpsproxy-certmap.log": httpsProxyLog,
		"targethttpsproxy.log":         httpsProxyLog,
		"targettcpproxy.log":           {},
		"urlmap.log": {
			// Its deletes overlap.
			switches: []string{gcp.ReleaseOnDelete},
			excuses:  []excuse{{`status.quotaUsage.units is <"\d+">`, "how Google counts a map's units is not documented"}},
		},
	}
)

// A gcpReplay sends requests to a simulator and gathers how its replies depart
// from recorded ones.
type gcpReplay struct {
	t           *testing.T
	sim         *gcp.Simulator
	differences []string
	// operations maps an operation's type and target to its name in the simulator.
	operations map[string]string
}

func newGCPReplay(t *testing.T, switches ...string) *gcpReplay {
	t.Helper()
	sim := gcp.New(gcp.Options{Token: "token"})
	for _, name := range switches {
		if err := sim.SetSwitch(name, true); err != nil {
			t.Fatal(err)
		}
	}
	return &gcpReplay{t: t, sim: sim, operations: map[string]string{}}
}

func (r *gcpReplay) send(method, target string, body gcp.Object) (int, gcp.Object) {
	r.t.Helper()
	var encoded bytes.Buffer
	if body != nil {
		if err := json.NewEncoder(&encoded).Encode(body); err != nil {
			r.t.Fatal(err)
		}
	}
	request := httptest.NewRequestWithContext(r.t.Context(), method, target, &encoded)
	request.Header.Set("Authorization", "Bearer "+r.sim.Token())
	w := httptest.NewRecorder()
	r.sim.ServeHTTP(w, request)
	return w.Code, decodeObject(r.t, w.Body.String())
}

// serverPicked matches the fields of which only the presence is compared.
var serverPicked = regexp.MustCompile(`(^|\.)(targetId|selfLinkWithId|pscConnectionId|creationTimestamp|(insert|start|end|expire)Time|(labelF|f)ingerprint)$`)

var projectNumber = regexp.MustCompile(`PROJECT:\w+`)

// flatten writes each leaf of a document as text, under its path.
func flatten(leaves map[string]string, at string, value any) map[string]string {
	switch value := value.(type) {
	case gcp.Object:
		kind, _ := value["kind"].(string)
		for key, inner := range value {
			if key == "id" && !strings.HasSuffix(kind, "List") || kind == "compute#operation" && (key == "name" || key == "selfLink") {
				inner = "picked"
			}
			flatten(leaves, strings.TrimPrefix(at+"."+key, "."), inner)
		}
		if len(value) == 0 {
			leaves[at] = "{}"
		}
	case []any:
		for i, item := range value {
			flatten(leaves, fmt.Sprintf("%s[%d]", at, i), item)
		}
	default:
		if serverPicked.MatchString(at) {
			value = "picked"
		}
		leaves[at] = projectNumber.ReplaceAllString(fmt.Sprintf("%#v", value), "PROJECT:number")
	}
	return leaves
}

func (r *gcpReplay) compare(label string, got, recorded gcp.Object) {
	gotLeaves, recordedLeaves := flatten(map[string]string{}, "", got), flatten(map[string]string{}, "", recorded)
	all := maps.Clone(gotLeaves)
	maps.Copy(all, recordedLeaves)
	for _, at := range slices.Sorted(maps.Keys(all)) {
		if gotLeaves[at] != recordedLeaves[at] {
			r.differences = append(r.differences, fmt.Sprintf("%s: %s is <%s>, recorded <%s>", label, at, gotLeaves[at], recordedLeaves[at]))
		}
	}
}

// report fails for each difference without an excuse, and each excuse without a difference.
func (r *gcpReplay) report(excuses ...excuse) {
	r.t.Helper()
	for _, e := range excuses {
		before := len(r.differences)
		if r.differences = slices.DeleteFunc(r.differences, regexp.MustCompile(e.pattern).MatchString); len(r.differences) == before {
			r.t.Errorf("nothing needs the excuse %s", e.pattern)
		}
		r.t.Logf("%d excused: %s", before-len(r.differences), e.reason)
	}
	for _, difference := range r.differences {
		r.t.Error(difference)
	}
}

var subjectPattern = regexp.MustCompile(`/([\w-]+)(?:' was not found)?$`)

// subject returns the name of the object that a reply is about, if it tells.
func subject(reply gcp.Object) string {
	failure, _ := reply["error"].(gcp.Object)
	text, _ := cmp.Or(failure["message"], reply["targetLink"], reply["selfLink"]).(string)
	if parts := subjectPattern.FindStringSubmatch(text); parts != nil && !strings.Contains(text, "/operations/") {
		return parts[1]
	}
	return ""
}

// replay restores what the recorder blanked in a request: names, fingerprints and keys.
func (r *gcpReplay) replay(index int, e gcpExchange) {
	r.t.Helper()
	target, err := url.Parse(e.url)
	if err != nil {
		r.t.Fatal(err)
	}
	// projects/P/global/COLLECTION/NAME/VERB, where a few calls lack global.
	object := strings.Split(strings.TrimPrefix(target.Path, gcp.BasePath+"/"), "/")
	object = slices.Concat(object[:2], []string{"global"}, slices.DeleteFunc(object[2:], func(part string) bool { return part == "global" }))
	operation := fmt.Sprint(e.reply["operationType"], e.reply["targetLink"])
	if len(object) > 4 {
		name := cmp.Or(subject(e.reply), object[4])
		if object[3] == "operations" {
			name = r.operations[operation]
			if e.reply["status"] == "DONE" {
				r.sim.FinishOperations()
			}
		}
		target.Path = strings.Replace(target.Path, object[3]+"/"+object[4], object[3]+"/"+name, 1)
		live := r.sim.Object(path.Join(append(object[:4:4], name)...))
		for _, key := range []string{"fingerprint", "labelFingerprint"} {
			if e.request[key] != nil {
				e.request[key] = live[key]
			}
		}
	}

	status, reply := r.send(e.method, target.RequestURI(), e.request)
	label := fmt.Sprintf("#%d %s %s", index, e.method, path.Join(object[3:]...))
	if status != e.status {
		r.t.Fatalf("%s: status %d, recorded %d: %v", label, status, e.status, reply)
	}
	if reply["kind"] == "compute#operation" {
		r.operations[operation] = reply["name"].(string)
	}
	r.compare(label, reply, e.reply)
}

// keyPair returns a self-signed certificate and its key.
func keyPair(t *testing.T) (certificate, key string) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		t.Fatal(err)
	}
	certificateDER, err := x509.CreateCertificate(rand.Reader, &x509.Certificate{}, &x509.Certificate{}, public, private)
	if err != nil {
		t.Fatal(err)
	}
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	if err != nil {
		t.Fatal(err)
	}
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificateDER})),
		string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: keyDER}))
}

// restore undoes the recorder's edits that span exchanges.
func (l gcpLog) restore(t *testing.T, log string) string {
	t.Helper()
	certificate, key := keyPair(t)
	log = regexp.MustCompile(`"-----BEGIN CERTIFICATE[^"]*"`).ReplaceAllLiteralString(log, fmt.Sprintf("%q", certificate))
	log = regexp.MustCompile(`"privateKey": "[^"]*"`).ReplaceAllLiteralString(log, fmt.Sprintf(`"privateKey": %q`, key))
	// The recorder rewrote beta URLs to v1, but missed the links in some bodies.
	texts := strings.Split(strings.ReplaceAll(log, "/compute/beta/", "/compute/v1/"), exchangeSeparator)
	for _, i := range l.secondMap {
		texts[i] = strings.ReplaceAll(texts[i], "${urlMapID}", "second-map")
	}
	return strings.Join(texts, exchangeSeparator)
}

func TestReplayGCPSimulatorLogs(t *testing.T) {
	files, err := os.ReadDir(gcpRecordings(t))
	if err != nil {
		t.Fatal(err)
	}
	for _, file := range files {
		if _, known := gcpLogs[file.Name()]; !known && path.Ext(file.Name()) == ".log" {
			t.Errorf("%s is not replayed", file.Name())
		}
	}
	for file, log := range gcpLogs {
		t.Run(file, func(t *testing.T) {
			r := newGCPReplay(t, log.switches...)
			r.sim.SetOperationTime(time.Hour) // Until the recording shows an operation done.
			for i, e := range gcpExchanges(t, log.restore(t, gcpRecording(t, file))) {
				// Buckets, certificate maps and networks are not simulated.
				if strings.Contains(e.url, gcp.BasePath) && !strings.Contains(e.url, "/networks/") {
					r.replay(i, e)
				}
			}
			r.report(log.excuses...)
			t.Logf("%d exchanges", r.sim.Counts().Reads+r.sim.Counts().Writes)
		})
	}
}

// The .json recordings are replies without their requests, so this test makes
// the requests that lead to them.
func TestReplayGCPSimulatorReplies(t *testing.T) {
	const global = "projects/cloud-custodian/global/"
	r := newGCPReplay(t)
	do := func(method, target, body string) gcp.Object {
		t.Helper()
		status, reply := r.send(method, gcp.BasePath+"/"+global+target, decodeObject(t, body))
		if status != http.StatusOK {
			t.Fatalf("%s %s: %v", method, target, reply)
		}
		return reply
	}
	label := func(object, labels string) gcp.Object {
		t.Helper()
		return do("POST", object+"/setLabels", fmt.Sprintf(`{"labels": %s, "labelFingerprint": %q}`, labels, do("GET", object, "")["labelFingerprint"]))
	}
	same := func(file string, got gcp.Object) { r.compare(file, got, gcpReply(t, file)) }

	do("POST", "addresses", `{"name": "redis-ip-range", "address": "10.96.0.0", "prefixLength": 16,
		"addressType": "INTERNAL", "purpose": "VPC_PEERING", "network": "global/networks/default"}`)
	do("POST", "addresses", `{"name": "c7n-global-address-default-abf3", "address": "34.102.242.222"}`)
	label("addresses/redis-ip-range", `{"goog-terraform-provisioned": "true"}`)
	label("addresses/c7n-global-address-default-abf3", `{"goog-terraform-provisioned": "true", "env": "default"}`)
	same("address-list.json", do("GET", "addresses", ""))

	do("POST", "healthChecks", `{"name": "custodain-health-check", "type": "TCP", "tcpHealthCheck": {}}`)
	do("POST", "backendServices", `{"name": "common-backend-service-0", "connectionDraining": {"drainingTimeoutSec": 300},
		"healthChecks": ["global/healthChecks/custodain-health-check"], "backends": [{"balancingMode": "RATE", "maxRatePerInstance": 1, "description": "",
		"group": "https://www.googleapis.com/compute/v1/projects/cloud-custodian/zones/us-central1-c/instanceGroups/instance-group-5"}]}`)
	same("backendservice-get.json", do("GET", "backendServices/common-backend-service-0", ""))

	do("POST", "backendServices", `{"name": "lb2"}`)
	do("POST", "sslCertificates", `{"name": "testcert", "type": "MANAGED", "managed": {"domains": ["example.org"]}}`)
	do("POST", "targetSslProxies", `{"name": "lb2-target-proxy", "service": "global/backendServices/lb2", "sslCertificates": ["global/sslCertificates/testcert"]}`)
	same("targetsslproxy-list.json", do("GET", "targetSslProxies", ""))

	const rule = "forwardingRules/c7n-lb-gfr-default-5d7e"
	do("POST", "urlMaps", `{"name": "map", "defaultService": "global/backendServices/lb2"}`)
	do("POST", "targetHttpProxies", `{"name": "c7n-lb-http-default-5d7e", "urlMap": "global/urlMaps/map"}`)
	do("POST", "forwardingRules", `{"name": "c7n-lb-gfr-default-5d7e", "IPAddress": "34.160.244.216", "portRange": "80",
		"target": "global/targetHttpProxies/c7n-lb-http-default-5d7e"}`)
	label(rule, `{"env": "default"}`)
	same("forwardingrule-list.json", do("GET", "forwardingRules", ""))
	same("forwardingrule-setlabels.json", label(rule, `{"env": "not-the-default"}`))
	same("forwardingrule-get.json", do("GET", rule, ""))
	r.report()
}
