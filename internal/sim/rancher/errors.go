package rancher

import (
	"fmt"
	"net/http"

	"github.com/rancher/norman/httperror"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	metavalidation "k8s.io/apimachinery/pkg/apis/meta/v1/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
)

func serverError(format string, args ...any) error {
	return httperror.NewAPIError(httperror.ServerError, fmt.Sprintf(format, args...))
}

// forbidden is Kubernetes' refusal as Rancher relays it. Rancher's own refusals have the code PermissionDenied.
func forbidden(caller *user, verb, resource, name string) error {
	return httperror.NewAPIErrorLong(http.StatusForbidden, "Forbidden",
		fmt.Sprintf("%s %q is forbidden: User %q cannot %s it", resource, name, caller.id, verb))
}

// validateMetadata applies the checks that Kubernetes makes on any object.
func validateMetadata(resource string, meta *metav1.ObjectMeta) error {
	path := field.NewPath("metadata")
	faults := append(metavalidation.ValidateLabels(meta.Labels, path.Child("labels")),
		apivalidation.ValidateAnnotations(meta.Annotations, path.Child("annotations"))...)
	if len(faults) == 0 {
		return nil
	}
	return httperror.NewAPIErrorLong(http.StatusUnprocessableEntity, "Invalid",
		fmt.Sprintf("%s %q is invalid: %v", resource, meta.Name, faults.ToAggregate()))
}
