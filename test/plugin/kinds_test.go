package plugin

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"github.com/google/go-cmp/cmp"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	api "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/plugin/preview"
	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/internal/sim/control"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

var (
	edits = flag.Int("edits", 4, "how many random edits each kind goes through")
	seed  = flag.Uint64("seed", 1, "the seed of the random edits")
)

// A trial holds what diff says of one resource against what the provider then does.
type trial struct {
	*harness.Subject

	t         *testing.T
	namespace harness.Namespace
}

func TestKinds(t *testing.T) {
	t.Parallel()
	for _, f := range fixture.All() {
		t.Run(f.Kind, func(t *testing.T) {
			t.Parallel()
			namespace := harness.NewNamespace(t, box)
			namespace.Prepare(f)
			for name, run := range map[string]func(trial){"import": trial.importAndAdopt, "edits": trial.editAtRandom} {
				t.Run(name, func(t *testing.T) {
					t.Parallel()
					run(trial{namespace.For(t).Subject(f), t, namespace.For(t)})
				})
			}
		})
	}
}

func (tr trial) importLive(object *fixture.Object, flags ...string) result {
	tr.t.Helper()
	return traffic(tr.t, "", append([]string{"import", "live", tr.Fixture.Kind, object.ExternalName, "-n", tr.namespace.Name}, flags...)...).exits(tr.t, 0)
}

func (tr trial) importAndAdopt() {
	foreign, _ := tr.CreateForeign()
	showsNothing(tr.t, tr.importLive(foreign).Out)

	imported := tr.importLive(foreign, "--adopt")
	if strings.Contains(imported.Err, "create a Secret") {
		diff(tr.t, imported.Out).exits(tr.t, 1, "conflict", "Secret")
		tr.namespace.Apply(tr.Expand(`{apiVersion: v1, kind: Secret, metadata: {name: "${name}-` + strings.ToLower(tr.Fixture.Kind) + `"},
			stringData: {tls.crt: ${tlsCert}, tls.key: ${tlsKey}, accessKey: "access-${namespace}", secretKey: "secret-${namespace}"}}`))
	}
	change := diff(tr.t, imported.Out, "-o", "json").changes(tr.t)[0]
	// Rancher never shows a secret key, so adoption sends ours.
	if fields := slices.DeleteFunc(change.Differences, isSecret); !change.Adopt || len(fields) > 0 {
		tr.t.Fatalf("diff foresees %+v, want only an adoption", change)
	}
	tr.namespace.ApplyOne(imported.Out).AwaitReady()
	if wrote := len(tr.writes(foreign)) > 0; wrote != (change.Action == plan.ActionUpdate) || tr.Object().ID != foreign.ID {
		tr.t.Errorf("diff foresaw %q, and the provider wrote %+v", change.Action, tr.writes(foreign))
	}
	if tr.Fixture.Backend == "gcp" {
		if difference := cmp.Diff(withoutMarks(tr.t, foreign.Fields), withoutMarks(tr.t, tr.Object().Fields)); difference != "" {
			tr.t.Errorf("adoption changed more than the mark (-before +after):\n%s", difference)
		}
	}
	showsNothing(tr.t, imported.Out)
}

func (tr trial) editAtRandom() {
	random := rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(tr.Fixture.Kind)))))
	good := tr.Fixture.Manifest(box, tr.Ref, tr.Fixture.Full).Object
	if !tr.predict(good) {
		tr.t.Fatal("the first manifest was not applied")
	}
	for range *edits {
		if edited := tr.edit(random, good); tr.predict(edited) {
			good = edited
		} else {
			harness.Must(tr.t, tr.apply(good))
			tr.AwaitReady()
		}
	}
}

// edit applies some of the fixture's changes, or alters single values blindly. The result need not be valid.
func (tr trial) edit(random *rand.Rand, manifest fixture.Document) fixture.Document {
	changes := slices.Concat(tr.Fixture.Changes, tr.Fixture.Removals)
	if immutable := tr.Fixture.Immutable; immutable != nil {
		changes = append(changes, *immutable)
	}
	manifest = fixture.Merge(manifest, fixture.Document{"spec": fixture.Document{"replacePolicy": []string{"Never", "Allow"}[random.IntN(2)]}})
	for range 1 + random.IntN(2) {
		parameters := document.Get[document.Object](manifest, "spec.forProvider")
		if random.IntN(3) == 0 {
			alter(random, parameters)
		} else {
			document.Set(manifest, "spec.forProvider", fixture.Merge(parameters, fixture.Parse(tr.Expand(changes[random.IntN(len(changes))].Patch))))
		}
	}
	return manifest
}

// alter changes or removes one value, at any depth.
func alter(random *rand.Rand, object document.Object) {
	if len(object) == 0 {
		return
	}
	key := slices.Sorted(maps.Keys(object))[random.IntN(len(object))]
	if nested := document.Items[document.Object](object[key]); len(nested) > 0 && random.IntN(4) > 0 {
		alter(random, nested[random.IntN(len(nested))])
		return
	}
	switch value := object[key].(type) {
	case bool:
		object[key] = !value
	case int64:
		object[key] = value + 1
	default:
		delete(object, key)
	}
}

// predict runs diff, applies the manifest, and compares. It reports whether the object then matches the manifest.
func (tr trial) predict(manifest fixture.Document) bool {
	t, text := tr.t, document.Render(manifest)
	t.Helper()
	before := tr.Object()
	held, earlier := tr.held(before), len(tr.writes(before))

	foreseen := diff(t, text, "-o", "json")
	if len(tr.writes(before)) > earlier {
		t.Fatalf("diff wrote %+v", tr.writes(before)[earlier:])
	}
	if err := tr.apply(manifest); err != nil || foreseen.Out == "" {
		if err == nil || foreseen.Out != "" || foreseen.Code != 2 {
			t.Fatalf("the API server says %v, and diff %+v, of %s", err, foreseen, text)
		}
		t.Log("outcome: refused at admission")
		return false
	}
	change, synced := foreseen.changes(t)[0], harness.Condition(tr.Await(isJudged), "Synced")
	after, writes := tr.Object(), tr.writes(before)[earlier:]
	fail := func(format string, args ...any) {
		t.Helper()
		t.Fatalf("%s\ndiff foresaw: %+v\nSynced: %+v\nwrites: %+v\nmanifest: %s", fmt.Sprintf(format, args...), change, synced, writes, text)
	}

	switch {
	case change.Action == plan.ActionConflict || change.Action == preview.ActionError:
		if len(writes) > 0 || synced.Status != metav1.ConditionFalse || !strings.Contains(synced.Message, change.Reason) {
			fail("the provider did not refuse for that reason")
		}
		t.Log("outcome: refused by the provider")
		return false
	case synced.Status == metav1.ConditionFalse:
		// Only the backend knows all its rules, so here diff can foresee no more than the attempt.
		if change.Action == plan.ActionNothing || len(writes) == 0 || writes[len(writes)-1].Status < 400 {
			fail("the provider refused")
		}
		t.Log("outcome: refused by the backend")
		return false
	}
	if did := deed(before, after, writes); did != change.Action {
		fail("the provider's action was %q", did)
	}
	if change.Action == plan.ActionUpdate {
		if err := sameFields(change, held, tr.held(after)); err != nil {
			fail("%v", err)
		}
	}
	t.Log("outcome:", change.Action)
	showsNothing(t, text)
	showsNothing(t, tr.importLive(after).Out)
	return true
}

// apply creates the resource, or replaces its spec.
func (tr trial) apply(manifest fixture.Document) error {
	resource := (&unstructured.Unstructured{Object: manifest}).DeepCopy()
	err := replaceSpec(tr.t, resource, manifest["spec"])
	if apierrors.IsNotFound(err) {
		return box.Control.Create(tr.t.Context(), resource)
	}
	return err
}

func replaceSpec(t *testing.T, resource *unstructured.Unstructured, spec any) error {
	patch := `[{"op": "replace", "path": "/spec", "value": ` + document.Render(spec) + `}]`
	return box.Control.Patch(t.Context(), resource, client.RawPatch(types.JSONPatchType, []byte(patch)))
}

func (tr trial) writes(object *fixture.Object) []control.Request {
	if object == nil {
		object = &fixture.Object{}
	}
	return fixture.ProviderWrites(tr.Remote.Control(), tr.Ref.Name, object.ExternalName)
}

// held returns an object in the terms of forProvider.
func (tr trial) held(object *fixture.Object) document.Object {
	if object == nil {
		return nil
	}
	return document.Get[document.Object](tr.importLive(object).objects(tr.t)[0].Object, "spec.forProvider")
}

// isJudged passes once the provider has carried out the current spec, or has said that it cannot.
func isJudged(resource *unstructured.Unstructured) error {
	if synced := harness.Condition(resource, "Synced"); synced.Status == metav1.ConditionFalse && synced.ObservedGeneration == resource.GetGeneration() {
		return nil
	}
	return sandbox.Ready(resource)
}

// deed tells from the backend alone what the provider did.
func deed(before, after *fixture.Object, writes []control.Request) plan.Action {
	switch {
	case len(writes) == 0:
		return plan.ActionNothing
	case before == nil:
		return plan.ActionCreate
	case before.ID != after.ID:
		return plan.ActionReplace
	}
	return plan.ActionUpdate
}

// sameFields checks that just the foreseen fields changed on the backend, and to the foreseen values.
func sameFields(change preview.Change, before, after document.Object) error {
	foreseen, changed := map[string]bool{}, map[string]bool{}
	var faults []error
	for _, difference := range change.Differences {
		if foreseen[topField(difference.Path)] = true; isSecret(difference) {
			changed[topField(difference.Path)] = true // No backend shows it.
			continue
		}
		// On the backend a default need not show, a set can be in any order, and a link can have a prefix.
		if value, err := fieldpath.Pave(after).GetValue(difference.Path); err == nil && difference.Desired != "" &&
			!strings.Contains(difference.Path, "[") && !strings.Contains(document.Render(value), strings.TrimSuffix(difference.Desired, "…")) {
			faults = append(faults, fmt.Errorf("%s is now %v", difference.Path, value))
		}
	}
	for _, difference := range document.Diff(after, before) {
		if !strings.Contains(difference.Path, "SecretRef") {
			changed[topField(difference.Path)] = true
		}
	}
	// A balancer's duration means nothing once its feature is off.
	for feature, duration := range map[string]string{"persistence": "persistenceTime", "healthCheckTest": "healthCheckInterval"} {
		if foreseen[feature] && (before[duration] == nil || after[duration] == nil) {
			delete(foreseen, duration)
			delete(changed, duration)
		}
	}
	if fields := cmp.Diff(foreseen, changed); fields != "" {
		faults = append(faults, fmt.Errorf("other fields changed (-foreseen +changed):\n%s", fields))
	}
	return errors.Join(faults...)
}

func topField(path string) string { return path[:strings.IndexAny(path+".", ".[")] }

func isSecret(d api.Difference) bool {
	return d.Desired == "(the Secret's value)" || d.Observed == "(another secret value)"
}
