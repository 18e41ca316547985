package plan

import (
	"errors"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A refusal is an error that has a condition reason of its own.
type refusal struct {
	error
	reason xpv2.ConditionReason
}

func (r refusal) Unwrap() error { return r.error }

// Refuse returns an error that only a person can cure, and that Synced shows with this reason.
func Refuse(reason xpv2.ConditionReason, format string, args ...any) error {
	return refusal{error: fault.Invalid.Errorf(format, args...), reason: reason}
}

// IsRefusal reports whether an error came from Refuse.
func IsRefusal(err error) bool {
	_, refused := errors.AsType[refusal](err)
	return refused
}

// Reason returns the reason that Synced shows for an error.
func Reason(err error) xpv2.ConditionReason {
	if r, ok := errors.AsType[refusal](err); ok {
		return r.reason
	}
	switch fault.Of(err) {
	case fault.Waiting, fault.Stale, fault.Exists:
		return traffic.ReasonWaiting
	case fault.Throttled:
		return traffic.ReasonThrottled
	default:
		return xpv2.ReasonReconcileError
	}
}
