package plan

import (
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// The methods here move the record and the history on as a plan is carried out.

// Apply takes the plan's record and history as the current ones.
func (in *Input) Apply(p *Plan) { in.Record, in.History = p.Record, p.History }

// BeforeWrite records what no read could tell us if the write's outcome were lost:
// that a shared key is ours, that a secret's stamp may no longer be true, and that
// the object's absence is expected under any credentials.
func (in *Input) BeforeWrite(w *Write) {
	r := &in.Record
	if w.Verb == traffic.VerbDelete {
		r.Credentials = nil
		return
	}
	r.WrittenKeys, r.SecretStamps = w.keys, maps.Clone(r.SecretStamps)
	maps.DeleteFunc(r.SecretStamps, func(id, stamp string) bool {
		value, sent := w.Secrets[id]
		return sent && stamp != r.stamp(value)
	})
	if w.Verb == traffic.VerbCreate {
		r.References = addReferences(r.References, in.Desired.References)
		r.Unfinished = slices.ContainsFunc(in.Kind.SetAfterCreate, func(field string) bool { return w.Want.Fields[field] != nil })
		in.History.deleteSent, in.History.search = false, search{}
	}
}

// WriteAccepted records that the backend took a write.
func (in *Input) WriteAccepted(w *Write, result driver.Result[driver.Object]) {
	r, h := &in.Record, &in.History
	h.writes = h.writes.record(in.Now, w.difference)
	h.endBusy()
	if result.Operation != "" {
		r.Operation = &traffic.Operation{Verb: w.Verb, Name: result.Operation, StartedAt: metav1.NewTime(in.Now).Rfc3339Copy()}
	}
	if w.carriesSecrets {
		r.SecretStamps = map[string]string{}
		for id, value := range w.Secrets {
			r.SecretStamps[id] = r.stamp(value)
		}
	}
	switch {
	case w.Verb == traffic.VerbCreate && in.Kind.Backend.AssignsNames && result.Object != nil:
		r.Name = result.Object.Name
	case w.Verb == traffic.VerbDelete:
		h.deleteSent = true
	}
}

// WriteFailed records that a write returned an error.
func (in *Input) WriteFailed(w *Write, err error) {
	switch {
	case w.Verb == traffic.VerbDelete && fault.Of(err) != fault.Unknown:
		in.Record.reached(in.Desired.Credentials) // The object is still there.
	case w.Verb != traffic.VerbCreate:
	case fault.Of(err) == fault.Unknown:
		in.Record.Operation, in.History.search.cause = unknownCreate(in.Now), err
	case !in.Record.createUnknown() && fault.Of(err) != fault.Exists:
		in.Record.Unfinished = false
	}
}

// OperationEnded records the end of the operation that was followed, with its own error.
func (in *Input) OperationEnded(err error) {
	r, h := &in.Record, &in.History
	verb := r.Operation.Verb
	r.Operation = nil
	switch {
	case verb == traffic.VerbCreate && (err == nil || fault.Of(err) == fault.Exists):
		// The backend may have forgotten a running operation, or an earlier create of ours may hold the name.
		r.Operation = unknownCreate(in.Now)
	case verb == traffic.VerbCreate:
		r.Unfinished = false
	case verb == traffic.VerbUpdate && err != nil:
		r.SecretStamps = nil
	}
	if err == nil {
		h.failure = nil
		return
	}
	h.writes = writeLog{}
	switch {
	case fault.Of(err) == fault.Stale && h.failures == 0:
		h.failures++ // A fresh read is all that it takes.
	case !r.Deleting || verb == traffic.VerbDelete:
		// The write itself succeeded, so nothing else would keep it from being repeated at once.
		h.failure, h.retryAt = fmt.Errorf("%s failed: %w", verb, err), in.Now.Add(h.BackOff(err))
	}
}

func unknownCreate(since time.Time) *traffic.Operation {
	return &traffic.Operation{Verb: traffic.VerbCreate, StartedAt: metav1.NewTime(since).Rfc3339Copy()}
}

// stamp identifies a secret that was sent, without giving it away.
func (r *Record) stamp(value string) string { return driver.Digest(r.Mark + "\x00" + value)[:32] }
