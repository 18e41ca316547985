package chaos

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
)

const (
	managedGroup = ".traffic.m.crossplane.io"
	// longestCue keeps a resource that is backing off from holding up a storm.
	longestCue = 30 * time.Second
)

// A life is what happens to one resource, and how that must end.
type life struct {
	fixture fixture.Fixture
	ref     fixture.Ref
	steps   []step
	// story names the steps so far.
	story []string
	// lasting lives are prerequisites of others, and outlive the storms.
	lasting bool

	// deleted means that the resource must be gone after its steps.
	deleted bool
	// status is what a resource that is not deleted must report.
	status sandbox.Check
	// pattern is what its object must match, and undone what it must not.
	pattern fixture.Document
	undone  []string

	// foreignBody creates someone else's object under the resource's name, before the resource exists.
	foreignBody fixture.Document
	foreign     *fixture.Object
	adopts      bool

	// later is the part of the first pattern that the later steps of a create bring about.
	later fixture.Document
	// refused, if set, is a later step that the backend refuses at first.
	refused *laterStep
	// taken counts the steps that have begun.
	taken atomic.Int32

	// externalName is known only for the resources of a freeze.
	externalName string
	wasReady     bool
}

// A step is one act of a user, or of someone else on the backend.
type step struct {
	name string
	// cue, if set, is what the resource must show first. Then comes the pause.
	cue   sandbox.Check
	pause time.Duration
	act   func(context.Context) error
	// mayFail is set for an outsider, who may find the object absent or busy.
	mayFail bool
}

func newLife(f fixture.Fixture, ref fixture.Ref) *life {
	return &life{fixture: f, ref: ref, status: sandbox.Ready, pattern: fixture.Document{}}
}

func (l *life) String() string {
	return fmt.Sprintf("%s %s/%s %v", l.fixture.Kind, l.ref.Namespace, l.ref.Name, l.story)
}

func (l *life) expand(text string) string { return l.fixture.Expand(box, l.ref, text) }

func (l *life) parse(text string) fixture.Document { return fixture.Parse(l.expand(text)) }

func (l *life) remote() fixture.Remote { return l.fixture.Remote(box) }

func (l *life) empty() *unstructured.Unstructured {
	resource := &unstructured.Unstructured{}
	resource.SetGroupVersionKind(l.fixture.GroupVersionKind())
	resource.SetNamespace(l.ref.Namespace)
	resource.SetName(l.ref.Name)
	return resource
}

func (l *life) patch(ctx context.Context, patch fixture.Document) error {
	return l.send(ctx, types.MergePatchType, patch)
}

func (l *life) send(ctx context.Context, patchType types.PatchType, patch any) error {
	body, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	return box.Control.Patch(ctx, l.empty(), client.RawPatch(patchType, body))
}

// plan adds a step. Most wait until the last has settled; the rest land in the middle of its work.
func (l *life) plan(random *rand.Rand, s step) {
	s.pause = time.Duration(random.Int64N(int64(150 * time.Millisecond)))
	switch hasty := random.IntN(4) == 0; {
	case len(l.story) == 0:
		s.pause *= 10
	case hasty && !s.mayFail:
		s.cue = takenUp
	default:
		s.cue = l.status
	}
	l.steps, l.story = append(l.steps, s), append(l.story, s.name)
}

// takenUp passes once the provider has begun work on a resource.
func takenUp(resource *unstructured.Unstructured) error {
	if len(resource.GetFinalizers()) == 0 && sandbox.Condition(resource, "Synced").Status == "" {
		return errors.New("the provider has not seen it")
	}
	return nil
}

func (l *life) planDeletion(random *rand.Rand) {
	l.deleted = true
	survived := len(l.steps) == 0
	l.plan(random, step{name: "delete", act: func(ctx context.Context) error { return box.Control.Delete(ctx, l.empty()) }})
	if survived {
		l.steps[0].cue, l.steps[0].pause = nil, 20*l.steps[0].pause
	}
}

// play takes the planned steps. Once patience ends, a step waits only until the provider knows the resource.
func (l *life) play(ctx, patience context.Context, done *progress, counts *tally) error {
	for _, s := range l.steps {
		if s.cue != nil && !l.await(patience, s.cue) {
			l.await(ctx, takenUp)
		}
		sleep(ctx, s.pause)
		l.taken.Add(1)
		if err := s.act(ctx); err == nil {
			counts.add("steps: "+s.name, 1)
		} else if !s.mayFail {
			return fmt.Errorf("cannot %s %s: %w", s.name, l, err)
		}
		done.steps.Add(1)
	}
	l.steps = nil
	return nil
}

// playNow takes the planned steps without their cues and pauses.
func (l *life) playNow(ctx context.Context, counts *tally) error {
	for i := range l.steps {
		l.steps[i].cue, l.steps[i].pause = nil, 0
	}
	return l.play(ctx, ctx, &progress{}, counts)
}

func (l *life) await(ctx context.Context, cue sandbox.Check) bool {
	ctx, cancel := context.WithTimeout(ctx, longestCue)
	defer cancel()
	resource, err := box.Control.Await(ctx, l.empty(), cue)
	l.wasReady = l.wasReady || sandbox.Condition(resource, "Ready").Status == "True"
	return err == nil
}

// noteForeign records the foreign object as the current switches show it, and creates it the first time.
func (l *life) noteForeign(ctx context.Context) (err error) {
	if l.foreignBody == nil {
		return nil
	}
	if l.foreign == nil {
		if err := l.remote().Create(ctx, l.ref, l.foreignBody); err != nil {
			return fmt.Errorf("cannot create the foreign object of %s: %w", l, err)
		}
	}
	l.foreign, err = l.remote().Get(ctx, l.ref)
	return err
}
