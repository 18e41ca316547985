package kube

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/metrics"
	"github.com/provider-traffic/provider-traffic/internal/pemkey"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

var (
	// errNoPath is a 404 that names no object. A missing CRD and a proxy's error page look alike.
	errNoPath = fault.Unavailable.Errorf("the target cluster answered HTTP 404")
	// errNoObject is the API server's own word that an object does not exist.
	errNoObject   = fault.Stale.Errorf("the object does not exist")
	errUnreadable = fault.Unknown.Errorf("the target cluster's reply is not the Kubernetes object that was asked for")
)

func classify(reply *http.Response, body []byte) error {
	var status metav1.Status
	if json.Unmarshal(body, &status) != nil || status.Kind != "Status" {
		// Whatever answered, it is not the API server, and its page is not shown.
		status = metav1.Status{Message: http.StatusText(reply.StatusCode)}
	}
	// Tokens from files, commands and Google are known only here.
	if _, token, _ := strings.Cut(reply.Request.Header.Get("Authorization"), " "); token != "" {
		status.Message = strings.ReplaceAll(status.Message, token, "[redacted]")
	}
	err := statusError(reply.StatusCode, &status)
	if throttled, ok := errors.AsType[*fault.Error](err); ok && throttled.Class == fault.Throttled {
		metrics.CountThrottled(backendName)
		throttled.RetryAfter = rest.RetryAfter(reply, nil)
	}
	return err
}

func statusError(code int, status *metav1.Status) error {
	// Route validation quotes the key that it refuses.
	message, _ := pemkey.Split(status.Message)
	class := fault.ForStatus(code)
	switch {
	case code == http.StatusNotFound:
		return notFound(status)
	case code == http.StatusUnauthorized:
		return class.Errorf("the target cluster refused the credentials (HTTP 401): %s", message)
	case code == http.StatusGone:
		return fault.Stale.Errorf("the target cluster no longer has the version that was being read")
	case status.Reason == metav1.StatusReasonAlreadyExists:
		class = fault.Exists
	case apierrors.HasStatusCause(&apierrors.StatusError{ErrStatus: *status}, corev1.NamespaceTerminatingCause):
		class = fault.NoLocation
	case code == http.StatusBadRequest && strings.Contains(message, "unknown field"):
		message += "; its version of this API lacks the field, so upgrade it or leave the field out"
	}
	return class.Errorf("the target cluster answered HTTP %d: %s", code, message)
}

func notFound(status *metav1.Status) error {
	switch details := status.Details; {
	case status.Reason != metav1.StatusReasonNotFound || details == nil || details.Name == "":
		return errNoPath
	case details.Kind == "namespaces":
		return fault.NoLocation.Errorf("the namespace %s does not exist on the target cluster: create it there", details.Name)
	default:
		return fmt.Errorf("%w: %w", errNoObject, absent{resource: details.Kind, name: details.Name})
	}
}

// absent says which object a 404 was about.
type absent struct{ resource, name string }

func (a absent) Error() string { return a.resource + "/" + a.name }
