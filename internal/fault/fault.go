// Package fault classifies errors. A backend classifies each error once, where
// it reads the reply; the engine then decides by class and never by text.
package fault

import (
	"errors"
	"fmt"
	"net/http"
	"time"
)

// Class says what an error means for the next attempt.
type Class int

// The classes.
const (
	// Unknown is a timeout, a 5xx or an unreadable reply: a write may have taken
	// effect. It is the class of every unclassified error.
	Unknown Class = iota
	// Unavailable is a passing failure after which nothing changed, such as a refused connection.
	Unavailable
	// Waiting means that something else must happen first: the object is busy or
	// in use, or a referent is missing. It is retried and raises no warning.
	Waiting
	// Throttled means that the backend asked for a pause.
	Throttled
	// Stale means that the object changed or vanished since it was read.
	Stale
	// Exists means that a create found the name taken.
	Exists
	// Invalid is a refusal that only an edit or a person cures.
	Invalid
	// Denied is a refusal of the credentials or their permissions.
	Denied
	// NoLocation means that the namespace does not exist or is being deleted; nothing changed.
	NoLocation
)

// Error is an error with a class.
type Error struct {
	Class Class
	// RetryAfter is the pause that the backend asked for, if any.
	RetryAfter time.Duration
	Err        error
}

func (e *Error) Error() string { return e.Err.Error() }
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an error of this class. The text reaches conditions, so it
// must be the same on every retry: no times, request ids or operation names.
func (c Class) Errorf(format string, args ...any) error {
	return &Error{Class: c, Err: fmt.Errorf(format, args...)}
}

// Of returns the class of err.
func Of(err error) Class {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.Class
	}
	return Unknown
}

// RetryAfter returns the pause that err asks for, or zero.
func RetryAfter(err error) time.Duration {
	if e, ok := errors.AsType[*Error](err); ok {
		return e.RetryAfter
	}
	return 0
}

// ForStatus is the usual class of an HTTP status that is not a success. A 404
// is Unavailable, as it may be a proxy's: only a backend can tell absence.
func ForStatus(status int) Class {
	switch {
	case status == http.StatusUnauthorized, status == http.StatusForbidden:
		return Denied
	case status == http.StatusTooManyRequests:
		return Throttled
	case status == http.StatusConflict, status == http.StatusPreconditionFailed:
		return Stale
	case status == http.StatusNotFound, status < http.StatusBadRequest:
		return Unavailable
	case status == http.StatusRequestTimeout, status >= http.StatusInternalServerError:
		return Unknown
	default:
		return Invalid
	}
}
