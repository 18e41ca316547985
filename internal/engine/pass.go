package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/event"
	"github.com/crossplane/crossplane-runtime/v2/pkg/reconciler/managed"
	"github.com/crossplane/crossplane-runtime/v2/pkg/resource"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
)

// maxMessageLength bounds a condition's message.
const maxMessageLength = 2000

// A pass is one turn of a resource in the queue. It runs Crossplane's managed
// reconciler in rounds, for as long as a write's reply lets it go on without
// waiting, and serves as that reconciler's external client.
type pass[P, O, W any] struct {
	subject[P, O, W]
	ledger
	feed *feed[P, O, W]

	// seen holds the objects that this pass read or wrote. Nil means absent.
	seen map[string]*W
	// mustRead means that the feed may be behind what this pass knows.
	mustRead bool
	desired  bool
	// retried means that a stale write has had its one immediate retry.
	retried bool
	// inLine means that the pass waits for a slot.
	inLine bool
	// entered is called each time that the pass has a slot.
	entered func()
	events  []event.Event

	round
}

// A round is one run of the managed reconciler.
type round struct {
	// step is the write that Observe chose.
	step func(context.Context) error
	// ready replaces the Ready condition afterwards.
	ready *xpv2.Condition
	// creates means that the step is a create.
	creates bool
	// again asks for another round, and wait for another pass.
	again bool
	wait  time.Duration
	// err is why the round failed, and stage the reason of the warning.
	err   error
	stage event.Reason
	// converged means that nothing is left to do.
	converged bool
	// lingering is a wait that does not make the resource unsynced.
	lingering bool
}

// fail keeps an error for the outcome. The reconciler gets one that is safe to
// log, and that it cannot mistake for a conflict on the control plane.
func (p *pass[P, O, W]) fail(stage event.Reason, err error) error {
	if err == nil {
		return nil
	}
	p.err, p.stage = err, stage
	if errors.Is(err, errParked) {
		return errParked
	}
	return errors.New(p.hide(err.Error(), maxMessageLength))
}

func (p *pass[P, O, W]) external(ctx context.Context) (managed.ExternalClient, error) {
	if p.client != nil {
		return p, nil
	}
	return p, p.fail("CannotConnectToProvider", p.connect(ctx))
}

func (p *pass[P, O, W]) Observe(ctx context.Context, _ resource.Managed) (managed.ExternalObservation, error) {
	observation, err := p.observe(ctx)
	return observation, p.fail("CannotObserveExternalResource", err)
}

func (p *pass[P, O, W]) Create(ctx context.Context, _ resource.Managed) (managed.ExternalCreation, error) {
	return managed.ExternalCreation{}, p.fail("CannotCreateExternalResource", p.step(ctx))
}

func (p *pass[P, O, W]) Update(ctx context.Context, _ resource.Managed) (managed.ExternalUpdate, error) {
	return managed.ExternalUpdate{}, p.fail("CannotUpdateExternalResource", p.step(ctx))
}

func (p *pass[P, O, W]) Delete(ctx context.Context, _ resource.Managed) (managed.ExternalDelete, error) {
	if p.step == nil {
		return managed.ExternalDelete{}, nil
	}
	return managed.ExternalDelete{}, p.fail("CannotDeleteExternalResource", p.step(ctx))
}

func (p *pass[P, O, W]) Disconnect(context.Context) error { return nil }

// enter takes a slot on the connection, which every request needs.
func (p *pass[P, O, W]) enter() error {
	if gate := p.connection.gate; p.memory.gate != gate {
		p.memory.leave()
		p.memory.gate = gate
	}
	// A resource that serves traffic goes before those that wait to be created.
	err := p.memory.gate.enter(p.memory, isReady(p.resource) && !p.deleting())
	p.inLine = errors.Is(err, errParked)
	if err == nil {
		p.entered()
	}
	return err
}

func (m *memory) leave() {
	if m.gate != nil {
		m.gate.leave(m)
		m.gate = nil
	}
}

// conditional reports whether a write based on an outdated object fails harmlessly.
func (p *pass[P, O, W]) conditional() bool {
	_, watches := p.client.(Watcher[W])
	return watches
}

// get reads an object live, past the feed.
func (p *pass[P, O, W]) get(ctx context.Context, key Key) (*W, error) {
	if err := p.enter(); err != nil {
		return nil, err
	}
	object, err := p.client.Get(ctx, key)
	return object, p.connection.answered(err)
}

// read returns an object as it is now, or nil if the backend says that there is none.
func (p *pass[P, O, W]) read(ctx context.Context, name string) (object *W, err error) {
	if object, seen := p.seen[name]; seen || name == "" {
		return object, nil
	}
	if err := p.enter(); err != nil {
		return nil, err
	}
	p.feed.live(name, p.memory, func() (*W, bool) {
		object, err = p.get(ctx, p.key(name))
		return object, err == nil
	})
	if err == nil {
		p.seen[name] = object
	}
	return object, err
}

// find looks for an object whose name the backend chose, and that we may have failed to record.
func (p *pass[P, O, W]) find(ctx context.Context, spec *P) (*W, error) {
	finder, assigned := p.finder()
	if !assigned {
		return nil, nil
	}
	if err := p.enter(); err != nil {
		return nil, err
	}
	mark := p.mark
	if !p.bound {
		mark = Mark{} // Nothing carries a mark that was never stored.
	}
	object, err := finder.Find(ctx, p.binding.Location, mark, spec)
	return object, p.connection.answered(err)
}

func (p *pass[P, O, W]) note(reason event.Reason, format string, args ...any) {
	p.events = append(p.events, event.Normal(reason, p.hide(fmt.Sprintf(format, args...), maxMessageLength)))
}
