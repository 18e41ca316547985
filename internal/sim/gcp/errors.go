package gcp

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strings"
)

// An apiError is a refusal in Google's shape.
type apiError struct {
	status  int
	reason  string
	message string
	domain  string
	// info is the reason of a google.rpc.ErrorInfo detail, if there is one.
	info string
}

func (e *apiError) Error() string { return e.message }

func refusal(status int, reason, format string, args ...any) *apiError {
	return &apiError{status: status, reason: reason, message: fmt.Sprintf(format, args...)}
}

func writeError(w http.ResponseWriter, err error) {
	var e *apiError
	if !errors.As(err, &e) {
		e = errorWithStatus(http.StatusInternalServerError, err.Error())
	}
	body := Object{
		"code":    e.status,
		"message": e.message,
		"errors":  []Object{{"domain": cmp.Or(e.domain, "global"), "reason": e.reason, "message": e.message}},
	}
	if e.info != "" {
		body["details"] = []Object{{"@type": "type.googleapis.com/google.rpc.ErrorInfo", "domain": "compute.googleapis.com", "reason": e.info}}
	}
	writeJSON(w, e.status, Object{"error": body})
}

var usualReasons = map[int]string{
	http.StatusBadRequest:         "invalid",
	http.StatusUnauthorized:       "authError",
	http.StatusForbidden:          "forbidden",
	http.StatusNotFound:           "notFound",
	http.StatusConflict:           "alreadyExists",
	http.StatusPreconditionFailed: "conditionNotMet",
	http.StatusTooManyRequests:    "rateLimitExceeded",
}

func errorWithStatus(status int, message string) *apiError {
	return &apiError{status: status, reason: cmp.Or(usualReasons[status], "backendError"), message: message}
}

func notFound(path string) error {
	return errorWithStatus(http.StatusNotFound, fmt.Sprintf("The resource '%s' was not found", path))
}

func alreadyExists(path string) *apiError {
	return errorWithStatus(http.StatusConflict, fmt.Sprintf("The resource '%s' already exists", path))
}

func notReady(path string) error {
	return refusal(http.StatusBadRequest, "resourceNotReady", "The resource '%s' is not ready", path)
}

func invalid(field string, value any, why string) error {
	if value == nil {
		value = ""
	}
	return refusal(http.StatusBadRequest, "invalid", "Invalid value for field '%s': '%v'. %s", field, value, why)
}

func required(field string) error {
	return refusal(http.StatusBadRequest, "required", "Required field '%s' not specified", field)
}

func conditionNotMet(message string) error {
	return errorWithStatus(http.StatusPreconditionFailed, message)
}

func inUse(o, user *object) error {
	name := func(o *object) string { return o.path }
	if o.kind.collection == healthChecks {
		name = func(o *object) string {
			return fmt.Sprintf("GLOBAL:global/PROJECT:%s/%s:%s", o.project.number(), strings.ToUpper(o.kind.noun), text(o.doc, "name"))
		}
	}
	return refusal(http.StatusBadRequest, "resourceInUseByAnotherResource",
		"The %s resource '%s' is already being used by '%s'", o.kind.noun, name(o), name(user))
}

func usageLimit(reason, info, message string) error {
	return &apiError{status: http.StatusForbidden, domain: "usageLimits", reason: reason, info: info, message: message}
}

func rateLimited(quotaKey string) error {
	project, metric, _ := strings.Cut(quotaKey, "/")
	return usageLimit("rateLimitExceeded", "RATE_LIMIT_EXCEEDED",
		fmt.Sprintf("Quota exceeded for quota metric '%s' of service 'compute.googleapis.com' for consumer 'project:%s'.", metric, project))
}

func tooManyOperations() error {
	return usageLimit("rateLimitExceeded", "CONCURRENT_OPERATIONS_QUOTA_EXCEEDED", "Rate Limit Exceeded")
}

func apiDisabled(project string) error {
	return usageLimit("accessNotConfigured", "SERVICE_DISABLED",
		"Compute Engine API has not been used in project "+project+" before or it is disabled.")
}

func forbidden(c *call) error {
	return refusal(http.StatusForbidden, "forbidden", "Required '%s' permission for '%s'", c.method.ID, strings.TrimSuffix(c.path(), "/"))
}

func notSimulated(c *call) error {
	return refusal(http.StatusNotImplemented, "notImplemented", "%s is not simulated", c.method.ID)
}
