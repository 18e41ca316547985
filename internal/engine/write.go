package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
)

// difference identifies what a write sets out to change.
func (p *pass[P, O, W]) difference(v *verdict[P, O, W]) string {
	parts := append([]string{string(v.action), fmt.Sprint(p.needsMark(v))}, v.changedSecrets...)
	for _, change := range v.changes {
		parts = append(parts, change.Path, document.Render(change.Have))
	}
	return Digest(strings.Join(parts, "\x00"))[:16]
}

// contested words a fight over an object.
func contested[P, O, W any](v *verdict[P, O, W]) string {
	const shown = 5
	paths := v.paths()
	switch {
	case v.object == nil:
		return "the object keeps being deleted, so it is created again only at intervals: find what deletes it"
	case v.remote.Stillborn:
		return "the backend keeps failing to build the object (" + v.remote.NotReady + "), so it is tried again only at intervals"
	case len(paths) == 0:
		return "the ownership mark does not stay on the object, so it is written only at intervals"
	}
	writer := "the backend or another writer"
	if v.remote.Writer != "" {
		writer = v.remote.Writer
	}
	return fmt.Sprintf("%s does not keep the value written, as %s changes it, so it is repaired only at intervals: change the spec, or list the field in spec.ignoreFields",
		strings.Join(paths[:min(len(paths), shown)], ", "), writer)
}

// notHeld returns why a write must wait, if it must.
func (p *pass[P, O, W]) notHeld(difference string, describeContest func() string) error {
	m := p.memory
	if left := time.Until(m.heldUntil); m.held != nil && left > 0 {
		p.wait = left
		return m.held
	}
	if p.wait = m.contest.delay(time.Now(), difference); p.wait > 0 {
		return refuse(traffic.ReasonContested, "%s", describeContest())
	}
	return nil
}

// send makes one write, and arranges to see its effect.
func (p *pass[P, O, W]) send(verb traffic.Verb, name, difference string, write func() (Result[W], error)) error {
	var result Result[W]
	var err error
	var known bool
	p.feed.live(name, p.memory, func() (*W, bool) {
		result, err = write()
		known = err == nil && result.Operation == "" && (result.Gone || (result.Object != nil && p.client.Name(result.Object) == name))
		if !known {
			return nil, false
		}
		return result.Object, true
	})
	err = p.connection.answered(err)
	delete(p.seen, name)
	p.mustRead = true
	if err != nil {
		if class := fault.Of(err); (class == fault.Stale || class == fault.Exists) && !p.retried {
			p.retried, p.again = true, true
		}
		return fmt.Errorf("%s failed: %w", verb, err)
	}

	p.memory.contest.record(time.Now(), difference)
	p.withholdReady()
	p.endBusy()
	if result.Operation != "" {
		p.beginOperation(verb, result.Operation)
		return nil
	}
	p.again = true
	if _, assigned := p.finder(); assigned && verb == traffic.VerbCreate && result.Object != nil {
		name, known = p.client.Name(result.Object), true
		p.binding.Name = name
	}
	if known {
		p.seen[name] = result.Object
	}
	return nil
}

func (p *pass[P, O, W]) create(ctx context.Context, v *verdict[P, O, W]) error {
	status := p.status()
	repair := p.wasConverged(v)
	status.References, status.WrittenKeys = addReferences(status.References, p.references...), v.written
	status.Unfinished = !p.conditional()
	if err := p.recordAhead(ctx, v); err != nil {
		return err
	}
	p.memory.sentDelete, p.memory.doubt, p.memory.polls = false, nil, 0
	err := p.send(traffic.VerbCreate, p.name(), p.difference(v), func() (Result[W], error) {
		return p.client.Create(ctx, Request[P]{Key: p.key(p.name()), Mark: p.mark, Want: v.want, Secrets: v.secrets})
	})
	if err != nil {
		if fault.Of(err) == fault.Unknown {
			p.doubtCreate(time.Now())
			p.memory.doubt = err
		}
		return err
	}
	p.stampSecrets(v)
	if repair {
		p.noteRepair("Created %q again, which had been deleted", p.name())
	}
	return nil
}

// change takes the next step for an object that exists. The mark always comes first.
func (p *pass[P, O, W]) change(ctx context.Context, v *verdict[P, O, W]) error {
	switch {
	case v.action == ActionUpdate:
		return p.update(ctx, v, v.want, v.paths())
	case p.needsMark(v):
		return p.update(ctx, v, v.have, nil)
	case v.action == ActionRotate:
		return p.rotate(ctx)
	}
	err := p.remove(ctx, p.name(), p.difference(v), v.object)
	if err == nil {
		p.ready = new(xpv2.Creating())
		p.note("ReplacingExternalResource", "Deleted %q in order to create it again", p.name())
	}
	return err
}

func (p *pass[P, O, W]) update(ctx context.Context, v *verdict[P, O, W], want *P, changed document.Paths) error {
	repair := p.wasConverged(v)
	if err := p.recordAhead(ctx, v); err != nil {
		return err
	}
	err := p.send(traffic.VerbUpdate, p.name(), p.difference(v), func() (Result[W], error) {
		request := Request[P]{Key: p.key(p.name()), Mark: p.mark, Want: want, Have: v.have, Secrets: v.secrets, Changed: changed, Remark: p.needsMark(v)}
		return p.client.Update(ctx, request, v.object)
	})
	if err != nil {
		return err
	}
	if len(v.changes) == 0 || p.conditional() {
		// Where a change takes several steps, only the last is sure to carry the secrets.
		p.stampSecrets(v)
	}
	switch {
	case p.needsMark(v):
		p.note("AdoptedExternalResource", "Adopted %q", p.name())
	case repair:
		p.noteRepair("Repaired %s", strings.Join(changed, ", "))
	}
	return nil
}

func (p *pass[P, O, W]) remove(ctx context.Context, name, difference string, object *W) error {
	err := p.send(traffic.VerbDelete, name, difference, func() (Result[W], error) { return p.client.Delete(ctx, p.key(name), object) })
	p.memory.sentDelete = p.memory.sentDelete || err == nil
	return err
}

func (p *pass[P, O, W]) stampSecrets(v *verdict[P, O, W]) {
	stamps := map[string]string{}
	for id, value := range v.secrets {
		stamps[id] = p.stamp(value)
	}
	p.status().SecretStamps = stamps
}

// wasConverged reports whether a write undoes someone else's change, as nothing changed on our side.
func (p *pass[P, O, W]) wasConverged(v *verdict[P, O, W]) bool {
	before := &p.storedStatus
	ready := before.GetCondition(xpv2.TypeReady)
	return len(p.events) == 0 && ready.Reason == xpv2.ReasonAvailable && ready.ObservedGeneration == p.resource.GetGeneration() &&
		len(before.Drift)+len(v.changedSecrets)+len(p.binding.Retiring) == 0 && slices.Equal(before.References, p.references)
}

func (p *pass[P, O, W]) noteRepair(format string, args ...any) {
	metrics.Repairs.WithLabelValues(p.id().kind).Inc()
	p.note("RepairedExternalResource", format, args...)
}

// createAnnotations are the reconciler's record of a create.
var createAnnotations = []string{meta.AnnotationKeyExternalCreatePending, meta.AnnotationKeyExternalCreateSucceeded, meta.AnnotationKeyExternalCreateFailed}
