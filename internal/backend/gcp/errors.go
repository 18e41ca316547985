package gcp

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"time"

	compute "google.golang.org/api/compute/v1"
	"google.golang.org/api/googleapi"

	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// operationsPause is the wait when too many operations are under way.
const operationsPause = 5 * time.Second

// A refusal is an error answer, or the error of a finished operation.
type refusal struct {
	status int
	// reason is in lower case without underscores: answers say resourceNotReady
	// where operations say RESOURCE_NOT_READY.
	reason  string
	message string
	details []any
}

func newRefusal(status int, reason, message string) *refusal {
	return &refusal{status: status, reason: strings.ToLower(strings.ReplaceAll(reason, "_", "")), message: message}
}

func parseRefusal(status int, body []byte) *refusal {
	var answer struct{ Error googleapi.Error }
	if json.Unmarshal(body, &answer) != nil {
		return newRefusal(status, "", "")
	}
	var reason string
	if len(answer.Error.Errors) > 0 {
		reason = answer.Error.Errors[0].Reason
	}
	r := newRefusal(status, reason, answer.Error.Message)
	r.details = answer.Error.Details
	return r
}

func classify(response *http.Response, body []byte) error {
	return parseRefusal(response.StatusCode, body).classified()
}

// failureOf returns the error of a finished operation, if it has one.
func failureOf(operation *compute.Operation) error {
	var code, message string
	if operation.Error != nil && len(operation.Error.Errors) > 0 && operation.Error.Errors[0] != nil {
		code, message = operation.Error.Errors[0].Code, operation.Error.Errors[0].Message
	} else if operation.HttpErrorStatusCode < http.StatusBadRequest {
		return nil
	}
	status := cmp.Or(int(operation.HttpErrorStatusCode), http.StatusBadRequest)
	return newRefusal(status, code, cmp.Or(message, code)).classified()
}

// traceCode matches the part of an internal error that differs on every try.
var traceCode = regexp.MustCompile(`\s*\(Code: '[^']*'\)`)

func (r *refusal) Error() string {
	if r.message == "" {
		return fmt.Sprintf("the endpoint answered %d %s", r.status, http.StatusText(r.status))
	}
	return fmt.Sprintf("Compute Engine answered %d: %.1000s", r.status, traceCode.ReplaceAllString(r.message, ""))
}

func (r *refusal) classified() error {
	return &fault.Error{Class: r.class(), Err: r}
}

// namesObject matches a message about an object, as opposed to a whole project.
var namesObject = regexp.MustCompile(`projects/[^/\s]+/\w+/`)

func (r *refusal) class() fault.Class {
	switch r.reason {
	case "resourcenotready", "resourceinusebyanotherresource":
		return fault.Waiting
	case "alreadyexists", "resourcealreadyexists":
		return fault.Exists
	case "quotaexceeded":
		return fault.Invalid
	case "ratelimitexceeded", "userratelimitexceeded":
		return fault.Throttled
	case "notfound", "resourcenotfound":
		if namesObject.MatchString(r.message) {
			return fault.Waiting
		}
		return fault.Denied
	case "conditionnotmet":
		// An organisation policy gives the same reason as a stale fingerprint.
		if strings.Contains(r.message, "constraints/") {
			return fault.Invalid
		}
		return fault.Stale
	}
	return fault.ForStatus(r.status)
}

// isAbsent reports whether err says that this object does not exist. A missing
// project has the same status and reason, so only the message can tell.
func isAbsent(err error, link wire.Link) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.status == http.StatusNotFound && strings.HasSuffix(r.reason, "notfound") &&
		strings.Contains(r.message, "/"+link.Collection+"/"+link.Name+"'")
}

// pauseFor recognises a spent rate quota, which comes as a 403 and refills when
// the minute turns.
func pauseFor(response *http.Response, body []byte) time.Duration {
	if response.StatusCode != http.StatusForbidden {
		return rest.RetryAfter(response, body)
	}
	r := parseRefusal(response.StatusCode, body)
	if r.class() != fault.Throttled {
		return 0
	}
	for _, detail := range r.details {
		if info, _ := detail.(map[string]any); info["reason"] == "CONCURRENT_OPERATIONS_QUOTA_EXCEEDED" {
			return operationsPause
		}
	}
	now := time.Now()
	return now.Truncate(time.Minute).Add(time.Minute).Sub(now)
}
