package chaos

import (
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/openshift"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

// kindWeights keep GCP's twelve kinds from crowding out the other backends.
var kindWeights = map[string]int{"gcp": 1, "istio": 1, "rancher": 2, "openshift": 3, "oneandone": 4}

// An author plans the lives of one round.
type author struct {
	*run
	random *rand.Rand
	round  int
}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func (a author) oneIn(n int) bool { return a.random.IntN(n) == 0 }

func (a author) lives(count int) []*life {
	var kinds []fixture.Fixture
	for _, f := range fixture.All() {
		kinds = append(kinds, slices.Repeat([]fixture.Fixture{f}, kindWeights[f.Backend])...)
	}
	var lives []*life
	begin := func(f fixture.Fixture, namespace string) *life {
		// No name is the start of another, so an object's name tells whose it is.
		l := newLife(f, fixture.Ref{Namespace: namespace, Name: fmt.Sprintf("r%dn%dx", a.round, len(lives))})
		lives = append(lives, l)
		return l
	}
	for range count {
		f := pick(a.random, kinds...)
		l := begin(f, a.namespaces[f.Kind])
		pick(a.random, a.edited, a.edited, a.edited, a.edited, a.disturbed, a.disturbed, a.disturbed, a.replaced, a.rival, a.adopter)(l)
		// An adopter that is deleted early may rightly leave the object, or rightly delete it.
		if !l.adopts && a.oneIn(2) {
			l.planDeletion(a.random)
		}
	}
	a.loadBalancerChain(func(kind string) *life { return begin(fixture.Of(kind), a.namespaces["SSLCertificate"]) })
	a.dnsChain(func(kind string) *life { return begin(fixture.Of(kind), a.namespaces["GlobalDNSProvider"]) })
	a.stepwise(func(kind string) *life { return begin(fixture.Of(kind), a.namespaces[kind]) })
	for _, label := range a.setting["openshift"] {
		a.switchedRoute(begin(fixture.Of("Route"), a.namespaces["Route"]), label)
	}
	return lives
}

// create plans the resource's creation, with merge patches of the whole manifest.
func (a author) create(l *life, state fixture.State, patches ...string) {
	l.pattern = l.parse(state.Remote)
	l.later = laterFields(l.fixture.Kind, l.pattern)
	manifest := l.fixture.Manifest(box, l.ref, state)
	for _, patch := range patches {
		manifest.Object = fixture.Merge(manifest.Object, l.parse(patch))
	}
	l.plan(a.random, step{name: "create", act: func(ctx context.Context) error {
		if l.foreign != nil {
			meta.SetExternalName(manifest, l.foreign.ExternalName)
		}
		return box.Control.Create(ctx, manifest)
	}})
}

func (a author) edit(l *life, name string, change fixture.Change) {
	patch := l.parse(change.Patch)
	l.pattern = overlay(withoutRemoved(l.pattern, patch), l.parse(change.Remote))
	l.plan(a.random, step{name: name, act: func(ctx context.Context) error {
		return l.patch(ctx, fixture.Document{"spec": fixture.Document{"forProvider": patch}})
	}})
}

func (a author) interfere(l *life, name string, act func(context.Context, fixture.Remote) error) {
	l.plan(a.random, step{name: name, mayFail: true, act: func(ctx context.Context) error {
		credentials.RLock()
		defer credentials.RUnlock()
		return act(ctx, l.remote())
	}})
}

func (a author) perhapsDeleteOutside(l *life) {
	if a.oneIn(4) {
		a.interfere(l, "outside delete", func(ctx context.Context, remote fixture.Remote) error { return remote.Delete(ctx, l.ref) })
	}
}

// edited starts with every field set, and goes some way through the fixture's changes or removals.
func (a author) edited(l *life) {
	a.create(l, l.fixture.Full)
	changes, defeated := pick(a.random, l.fixture.Changes, l.fixture.Removals), a.setting.fields(defeatedEdits, l.fixture.Kind)
	changes = slices.DeleteFunc(slices.Clone(changes), func(c fixture.Change) bool { return slices.Contains(defeated, c.Field) })
	// A migration must pass through each state in turn, which a hasty user would not wait for.
	if i := slices.IndexFunc(changes, func(c fixture.Change) bool { return strings.Contains(c.Field, "Migration") }); i >= 0 {
		changes = changes[:i]
	}
	for _, change := range changes[:a.random.IntN(len(changes)+1)] {
		a.edit(l, "edit", change)
	}
	if a.oneIn(4) {
		a.revert(l)
	}
	a.perhapsDeleteOutside(l)
}

// revert goes back to the first spec, which tempts a provider to trust what it recorded then.
func (a author) revert(l *life) {
	l.pattern = l.parse(l.fixture.Full.Remote)
	l.plan(a.random, step{name: "revert", act: func(ctx context.Context) error {
		return l.send(ctx, types.JSONPatchType, []fixture.Document{{"op": "add", "path": "/spec/forProvider", "value": l.parse(l.fixture.Full.ForProvider)}})
	}})
}

// disturbed has someone else edit or delete the object.
func (a author) disturbed(l *life) {
	a.create(l, l.fixture.Minimal)
	for _, drift := range []*fixture.Drift{l.fixture.Edit, l.fixture.Addition} {
		if drift != nil && !a.oneIn(3) {
			l.undone = append(l.undone, l.expand(drift.Pattern()))
			a.interfere(l, "outside edit", func(ctx context.Context, remote fixture.Remote) error {
				return remote.Patch(ctx, l.ref, l.parse(drift.Patch))
			})
		}
		a.perhapsDeleteOutside(l)
	}
}

// replaced changes a field that takes a new object.
func (a author) replaced(l *life) {
	a.create(l, l.fixture.Minimal, "spec: {replacePolicy: Allow}")
	if l.fixture.Immutable != nil {
		l.pattern = fixture.Document{}
		a.edit(l, "replace", *l.fixture.Immutable)
	}
}

// rival wants the name of an object that has no mark, or that of a namesake on another control plane.
func (a author) rival(l *life) {
	l.foreignBody = l.parse(l.fixture.Foreign)
	if a.oneIn(2) {
		const mark = "${namespace}/${name}/0123456789abcdef"
		annotations := `annotations: {traffic.crossplane.io/owner: "` + mark + `"}`
		description := `description: "[provider-traffic:` + mark + `]"`
		l.foreignBody = fixture.Merge(l.foreignBody, l.parse(map[string]string{
			"istio": "metadata: {" + annotations + "}", "openshift": "metadata: {" + annotations + "}",
			"rancher": annotations, "gcp": description, "oneandone": description,
		}[l.fixture.Backend]))
	}
	l.status = sandbox.HasCondition("Synced", metav1.ConditionFalse, "NotOwned")
	a.create(l, pick(a.random, l.fixture.Minimal, l.fixture.Full), "spec: {replacePolicy: Allow}")
}

// adopter takes over an object that exists.
func (a author) adopter(l *life) {
	l.foreignBody, l.adopts = l.parse(l.fixture.Foreign), true
	a.create(l, l.fixture.Minimal, `metadata: {annotations: {traffic.crossplane.io/adopt: "true"}}`)
}

// link plans a resource that refers to another. A chain is created at once and,
// in the next round, deleted at once, so both happen in any order.
func (a author) link(l, to *life, forProvider, pattern string) *life {
	referent := strings.NewReplacer("${referent}", to.ref.Name)
	a.create(l, fixture.State{ForProvider: referent.Replace(forProvider), Remote: referent.Replace(pattern)})
	return l
}

func (a author) dnsChain(begin func(kind string) *life) {
	provider := begin("GlobalDNSProvider")
	a.create(provider, provider.fixture.Minimal)
	a.link(begin("GlobalDNS"), provider, `{fqdn: "${name}.example.com", providerIdRef: {name: "${referent}"}}`, `providerId: "~:${referent}$"`)
}

func (a author) loadBalancerChain(begin func(kind string) *life) {
	certificate, service := begin("SSLCertificate"), begin("BackendService")
	a.renew(certificate, "issue")
	a.create(certificate, fixture.State{ForProvider: `{certificateSecretRef: {name: "${name}", key: tls.crt}, privateKeySecretRef: {name: "${name}", key: tls.key}}`})
	certificate.steps[1].cue = nil
	for range 1 + a.random.IntN(2) {
		a.renew(certificate, "renew")
	}
	a.create(service, service.fixture.Minimal)
	urlMap := a.link(begin("URLMap"), service, `defaultServiceRef: {name: "${referent}"}`, `defaultService: "~/${referent}$"`)
	proxy := a.link(begin("TargetHTTPSProxy"), urlMap,
		`{urlMapRef: {name: "${referent}"}, sslCertificatesRefs: [{name: `+certificate.ref.Name+`}]}`,
		`{urlMap: "~/${referent}$", sslCertificates: ["~/`+certificate.ref.Name+`"]}`)
	a.link(begin("GlobalForwardingRule"), proxy, `{targetRef: {name: "${referent}"}, portRange: "443"}`, `target: "~/${referent}$"`)
}

// renew puts a new key pair in a certificate's Secret.
func (a author) renew(l *life, name string) {
	chain, key := fixture.KeyPairValidFrom(time.Now().Add(-time.Minute))
	l.pattern = fixture.Document{"certificate": chain}
	l.plan(a.random, step{name: name, act: func(ctx context.Context) error {
		return apply(ctx, box.Control, fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {namespace: %s, name: %s}, stringData: {tls.crt: %q, tls.key: %q}}",
			l.ref.Namespace, l.ref.Name, chain, key))
	}})
}

// switchedRoute carries one of the OpenShift stand-in's switches, which are labels. It must say what it lacks.
func (a author) switchedRoute(l *life, label string) {
	l.status = sandbox.HasCondition("Ready", metav1.ConditionFalse, "router")
	if label == openshift.LabelNoExternalCertificate {
		l.status = sandbox.HasCondition("Synced", metav1.ConditionFalse, "Contested", "tls.externalCertificate")
	}
	a.create(l, l.fixture.Minimal,
		"spec: {forProvider: {tls: {termination: edge, externalCertificate: {name: till}}, metadata: {labels: {"+label+": chaos}}}}")
}

// overlay adds a later pattern to an earlier one. Unlike a merge patch it keeps nulls, which demand absence.
func overlay(earlier, later fixture.Document) fixture.Document {
	for key, value := range later {
		below, wasMap := earlier[key].(fixture.Document)
		if above, isMap := value.(fixture.Document); wasMap && isMap {
			value = overlay(below, above)
		}
		earlier[key] = value
	}
	return earlier
}

// withoutRemoved drops from a pattern the fields that a patch takes out of the spec.
func withoutRemoved(pattern, patch fixture.Document) fixture.Document {
	for key, value := range patch {
		inner, patternIsMap := pattern[key].(fixture.Document)
		if innerPatch, isMap := value.(fixture.Document); isMap && patternIsMap {
			withoutRemoved(inner, innerPatch)
		} else if value == nil {
			delete(pattern, key)
		}
	}
	return pattern
}
