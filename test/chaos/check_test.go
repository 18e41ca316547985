package chaos

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"sigs.k8s.io/yaml"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// A guarantee is something that must hold once the faults have stopped, or all along.
type guarantee string

const (
	converged        guarantee = "every resource converged"
	noDuplicate      guarantee = "no duplicate"
	noLeak           guarantee = "no leak"
	foreignUnchanged guarantee = "no foreign object changed"
	noStuckFinalizer guarantee = "no stuck finalizer"
	noHumanStep      guarantee = "no human step"
	noPanic          guarantee = "no panic"
	atRest           guarantee = "no write at rest"

	readyOnlyWhenBuilt  guarantee = "not Ready before every step of a create"
	onlyTheLeaderWrites guarantee = "only the leader writes"
)

type violation struct {
	guarantee guarantee
	// life is nil for an object that belongs to none.
	life   *life
	detail string
}

type violations []violation

func (all violations) Error() string {
	var lines []string
	for _, v := range all {
		if v.life != nil {
			v.detail = fmt.Sprintf("%s: %s", v.life, v.detail)
		}
		lines = append(lines, fmt.Sprintf("broken: %s: %s", v.guarantee, v.detail))
	}
	return strings.Join(lines, "\n")
}

func (all *violations) add(g guarantee, l *life, format string, args ...any) {
	*all = append(*all, violation{g, l, fmt.Sprintf(format, args...)})
}

// A history holds the violations that were seen as they happened. No recovery undoes them.
type history struct {
	lock sync.Mutex
	seen violations
}

func (h *history) add(g guarantee, l *life, format string, args ...any) {
	h.lock.Lock()
	defer h.lock.Unlock()
	h.seen.add(g, l, format, args...)
}

func (h *history) violations() violations {
	h.lock.Lock()
	defer h.lock.Unlock()
	return slices.Clone(h.seen)
}

// reasonsForAPerson are those that no retry cures.
var reasonsForAPerson = []string{"NotOwned", "NotAllowed", "IdentityChanged", "ReplacementRequired"}

// unasked is what a backend changes by itself.
var unasked = fixture.Parse("{status: null, state: null, managed: {status: null, domainStatus: null}, metadata: {resourceVersion: null, managedFields: null}}")

var panicked = regexp.MustCompile(`(?m)^(panic: |fatal error: |.*Observed a panic).*`)

// awaitRest waits until check passes before and after more than a list interval in which nothing is written.
func (r *run) awaitRest(ctx context.Context) error {
	for deadline := time.Now().Add(*recovery); ; {
		if err := r.awaitCheck(ctx); err != nil {
			return err
		}
		if err := r.checkRest(ctx, func() { sleep(ctx, harness.ListInterval*5/4) }); err == nil || time.Now().After(deadline) {
			return err
		}
	}
}

func (r *run) checkRest(ctx context.Context, pause func()) error {
	before := backendWrites()
	pause()
	if writes := backendWrites() - before; writes > 0 {
		return violations{{guarantee: atRest, detail: fmt.Sprintf("%d writes reached the backends", writes)}}
	}
	return r.check(ctx)
}

func backendWrites() (writes int) {
	for _, backend := range backends() {
		writes += backend.Counts().Writes
	}
	return writes
}

func (r *run) awaitCheck(ctx context.Context) error {
	for began := time.Now(); ; sleep(ctx, 300*time.Millisecond+time.Since(began)/10) {
		if err := r.check(ctx); err == nil || time.Since(began) > *recovery || len(r.past.violations()) > 0 {
			return err
		}
	}
}

// check returns the violations at this moment, or why it could not look.
func (r *run) check(ctx context.Context) error {
	// The run ends here, with no time to recover, so whatever else is amiss proves nothing.
	if past := r.past.violations(); len(past) > 0 {
		return past
	}
	s, err := takeSurvey(ctx)
	if err != nil {
		return err
	}
	var found violations
	for _, l := range r.lives {
		objects := slices.DeleteFunc(slices.Clone(s.objects), func(o remoteObject) bool { return !o.belongsTo(l) })
		r.checkLife(ctx, &found, l, s.resources[l.ref.Name], objects)
	}
	for _, object := range s.objects {
		if !slices.ContainsFunc(r.lives, object.belongsTo) {
			found.add(noLeak, nil, "%s belongs to no resource", object)
		}
	}
	if s.users > len(s.resources) {
		found.add(noStuckFinalizer, nil, "the config counts %d users, and there are %d resources", s.users, len(s.resources))
	}
	for _, replica := range box.Providers {
		log, err := os.ReadFile(replica.Log)
		if err != nil {
			return err
		}
		if line := panicked.Find(log); line != nil {
			found.add(noPanic, nil, "%s has %.2000s", replica.Log, line)
		}
	}
	if len(found) == 0 {
		return nil
	}
	return found
}

func (r *run) checkLife(ctx context.Context, found *violations, l *life, resource *unstructured.Unstructured, objects []remoteObject) {
	isRival, allowed := l.foreign != nil && !l.adopts, 0
	if isRival || !l.deleted {
		allowed = 1
	}
	if isRival {
		if err := l.checkForeign(ctx); err != nil {
			found.add(foreignUnchanged, l, "%v", err)
		}
	}
	if resource == nil {
		if !l.deleted {
			found.add(converged, l, "the resource is gone")
		} else if len(objects) > allowed {
			found.add(noLeak, l, "the resource is gone, and the backend holds %v", objects)
		}
		return
	}

	synced := sandbox.Condition(resource, "Synced")
	if slices.Contains(reasonsForAPerson, synced.Reason) && (!isRival || l.deleted) {
		found.add(noHumanStep, l, "%s: %s", synced.Reason, synced.Message)
	}
	if meta.ExternalCreateIncomplete(resource) {
		found.add(noHumanStep, l, "its create is still marked as pending")
	}
	if l.deleted {
		found.add(noStuckFinalizer, l, "it still has %v; Synced says %q", resource.GetFinalizers(), synced.Message)
		return
	}
	if err := l.status(resource); err != nil {
		found.add(converged, l, "%v", err)
		return
	}
	l.wasReady = l.wasReady || sandbox.Ready(resource) == nil
	switch {
	case len(objects) > 1:
		found.add(noDuplicate, l, "the backend holds %v", objects)
	case isRival:
	case len(objects) == 0:
		found.add(converged, l, "the backend holds no object")
	default:
		if err := l.checkObject(ctx, objects[0], r.setting.fields(hiddenFields, l.fixture.Kind)); err != nil {
			found.add(converged, l, "%v", err)
		}
	}
}

func (l *life) checkForeign(ctx context.Context) error {
	now, err := l.remote().Get(ctx, l.ref)
	switch {
	case err != nil:
		return err
	case now == nil || now.ID != l.foreign.ID:
		return errors.New("the foreign object was deleted")
	}
	if diff := cmp.Diff(fixture.Merge(l.foreign.Fields, unasked), fixture.Merge(now.Fields, unasked)); diff != "" {
		return fmt.Errorf("the foreign object changed (-before +after):\n%s", diff)
	}
	return nil
}

func (l *life) checkObject(ctx context.Context, listed remoteObject, hidden []string) error {
	ref := l.ref
	if l.fixture.Backend == "gcp" {
		ref.Name = listed.name
	}
	object, err := l.remote().Get(ctx, ref)
	switch {
	case err != nil:
		return err
	case object == nil:
		return errors.New("the backend holds no object")
	case l.adopts && object.ID != l.foreign.ID:
		return errors.New("the adopted object was replaced")
	}
	for _, drift := range l.undone {
		if fixture.Match(object.Fields, drift) == nil {
			return fmt.Errorf("the outside edit %s stays", drift)
		}
	}
	return matchObject(object, l.pattern, hidden)
}

func matchObject(object *fixture.Object, pattern fixture.Document, hidden []string) error {
	pattern = runtime.DeepCopyJSON(pattern)
	for _, field := range hidden {
		unstructured.RemoveNestedField(pattern, strings.Split(field, ".")...)
	}
	excuseUnset(pattern, object.Fields)
	text, err := json.Marshal(pattern)
	if err != nil {
		return err
	}
	return fixture.Match(object.Fields, string(text))
}

// excuseUnset lets an object that was created late, or again, lack what an edit would have emptied or left idle.
func excuseUnset(pattern, fields fixture.Document) {
	if pattern["persistence"] == false {
		delete(pattern, "persistence_time")
	}
	for name, want := range pattern {
		if inner, isMap := want.(fixture.Document); isMap && len(inner) > 0 {
			held, _ := fields[name].(fixture.Document)
			if excuseUnset(inner, held); len(inner) == 0 {
				delete(pattern, name)
			}
		} else if fields[name] == nil && (want == false || cmp.Equal(want, []any{})) {
			delete(pattern, name)
		}
	}
}

// evidence shows the first few resources that broke a guarantee, and what the provider wrote about them.
func (r *run) evidence(err error) string {
	const shown = 4
	found, _ := errors.AsType[violations](err)
	var text strings.Builder
	for _, v := range found[:min(len(found), shown)] {
		if v.life == nil {
			continue
		}
		resource, _ := box.Control.Await(r.t.Context(), v.life.empty(), func(*unstructured.Unstructured) error { return nil })
		resource.SetManagedFields(nil)
		manifest, _ := yaml.Marshal(resource.Object) // It was decoded from JSON.
		fmt.Fprintf(&text, "--- %s\n%s", v.life, manifest)
		for _, write := range fixture.ProviderWrites(v.life.remote().Control(), v.life.ref.Name, meta.GetExternalName(resource)) {
			fmt.Fprintf(&text, "%s %d %s %s %.200s\n", write.Time.Format(time.StampMilli), write.Status, write.Method, write.Path, strings.TrimSpace(write.Body))
		}
	}
	return text.String()
}
