package rancher

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// Error codes that decide what happens next.
const (
	codeAlreadyExists = "AlreadyExists"
	codeNotFound      = "NotFound"
	codeNotUnique     = "NotUnique"
	codeNoMethod      = "MethodNotAllow"
	// codeForbidden is Kubernetes' refusal, and codePermissionDenied is Rancher's own.
	codeForbidden        = "Forbidden"
	codePermissionDenied = "PermissionDenied"
)

// A refusal is an error reply. Its status comes from HTTP, since the body's is sometimes a string.
type refusal struct {
	Type      string `json:"type"`
	Code      string `json:"code"`
	Message   string `json:"message"`
	FieldName string `json:"fieldName"`

	status int
}

func (r *refusal) Error() string {
	text := strings.TrimSpace(fmt.Sprintf("Rancher answered %d %s", r.status, r.Code))
	if r.FieldName != "" {
		text += " for " + r.FieldName
	}
	if r.Message != "" {
		text += ": " + r.Message
	}
	return text
}

func refusedAs(err error, code string) bool {
	r, ok := errors.AsType[*refusal](err)
	return ok && r.Code == code
}

func classify(reply *http.Response, content []byte) error {
	status := reply.StatusCode
	r, class := &refusal{status: status}, fault.ForStatus(status)
	switch {
	case json.Unmarshal(content, r) != nil || r.Type != "error":
		return class.Errorf("the server answered %d %s, but not as Rancher's API does: check rancher.url and any proxy before it", status, http.StatusText(status))
	case r.Code == codeNotFound && strings.HasPrefix(r.Message, "failed to find schema "):
		// Only the text tells this from a missing object. The refusal is not wrapped, so it cannot pass for one.
		return fault.Invalid.Errorf("this Rancher has no Global DNS API: it exists in Rancher 2.2 to 2.9 and was removed in 2.10")
	case r.Code == codeNoMethod:
		return class.Errorf("cannot use Global DNS, which needs Rancher's local cluster to be switched on: %w", r)
	case status == http.StatusUnauthorized:
		return class.Errorf("cannot sign in with the token, which must be <access key>:<secret key> and not expired: %w", r)
	case r.Code == codeAlreadyExists:
		return fault.Exists.Errorf("the name is taken, perhaps by an object that this token may not see: %w", r)
	case r.Code == codeNotFound:
		// Reads and deletes handle their own 404. For a write it is about something that the spec names.
		class = fault.Invalid
	}
	return &fault.Error{Class: class, Err: r}
}
