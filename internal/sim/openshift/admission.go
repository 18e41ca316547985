package openshift

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	admissionv1 "k8s.io/api/admission/v1"
	registrationv1 "k8s.io/api/admissionregistration/v1"
	authenticationv1 "k8s.io/api/authentication/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/client-go/kubernetes"
)

// Admission is a mutating webhook that defaults and validates Routes as
// openshift-apiserver does.
type Admission struct {
	// Cluster answers whether a user may set hosts and certificates.
	Cluster kubernetes.Interface
}

// Webhook registers an Admission that is served at url.
func Webhook(url string, caBundle []byte) *registrationv1.MutatingWebhookConfiguration {
	return &registrationv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "openshift-routes"},
		Webhooks: []registrationv1.MutatingWebhook{{
			Name:                    "routes." + Routes.Group,
			ClientConfig:            registrationv1.WebhookClientConfig{URL: &url, CABundle: caBundle},
			AdmissionReviewVersions: []string{"v1"},
			SideEffects:             new(registrationv1.SideEffectClassNone),
			TimeoutSeconds:          new(int32(30)),
			Rules: []registrationv1.RuleWithOperations{{
				Operations: []registrationv1.OperationType{registrationv1.Create, registrationv1.Update},
				Rule:       registrationv1.Rule{APIGroups: []string{Routes.Group}, APIVersions: []string{Routes.Version}, Resources: []string{Routes.Resource}},
			}},
		}},
	}
}

func (a Admission) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var review admissionv1.AdmissionReview
	if err := json.NewDecoder(r.Body).Decode(&review); err != nil || review.Request == nil {
		http.Error(w, "cannot read the admission review", http.StatusBadRequest)
		return
	}
	response, err := a.review(r.Context(), review.Request)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	response.UID = review.Request.UID
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(admissionv1.AdmissionReview{TypeMeta: review.TypeMeta, Response: response})
}

func (a Admission) review(ctx context.Context, request *admissionv1.AdmissionRequest) (*admissionv1.AdmissionResponse, error) {
	var incoming route
	if json.Unmarshal(request.Object.Raw, &incoming) != nil || incoming.Spec.To == nil {
		return &admissionv1.AdmissionResponse{Allowed: true}, nil //nolint:nilerr // The CRD's schema refuses it, with a better message.
	}
	var stored *route
	if request.Operation == admissionv1.Update {
		if err := json.Unmarshal(request.OldObject.Raw, &stored); err != nil {
			return nil, fmt.Errorf("cannot read the stored Route: %w", err)
		}
	}

	changes := setDefaults(&incoming, stored)
	faults, err := a.authorize(ctx, request.UserInfo, &incoming, stored)
	if err != nil {
		return nil, err
	}
	changes = append(changes, assignHost(&incoming, stored)...)
	if faults = append(faults, validate(&incoming, stored)...); len(faults) > 0 {
		status := apierrors.NewInvalid(schema.GroupKind{Group: Routes.Group, Kind: "Route"}, incoming.Name, faults).Status()
		return &admissionv1.AdmissionResponse{Result: &status}, nil
	}
	patch, err := json.Marshal(changes)
	return &admissionv1.AdmissionResponse{Allowed: true, Patch: patch, PatchType: new(admissionv1.PatchTypeJSONPatch)}, err
}

// An operation is one step of a JSON patch.
type operation struct {
	Op    string `json:"op"`
	Path  string `json:"path"`
	Value any    `json:"value"`
}

func set(path string, value any) operation { return operation{Op: "add", Path: path, Value: value} }

// unset works whether or not the field is there.
func unset(path string) []operation {
	return []operation{set(path, ""), {Op: "remove", Path: path}}
}

// setDefaults updates r and returns the same changes as a patch.
func setDefaults(r, stored *route) []operation {
	var changes []operation
	if r.Spec.WildcardPolicy == "" {
		r.Spec.WildcardPolicy = "None"
		changes = append(changes, set("/spec/wildcardPolicy", "None"))
	}
	if r.Spec.To.Kind == "" {
		changes = append(changes, set("/spec/to/kind", "Service"))
	}
	for i, alternate := range r.Spec.AlternateBackends {
		if alternate.Kind == "" {
			changes = append(changes, set(fmt.Sprintf("/spec/alternateBackends/%d/kind", i), "Service"))
		}
	}
	if stored != nil && r.Spec.Host == "" {
		r.Spec.Host = stored.Spec.Host
	}
	tls := r.Spec.TLS
	if tls == nil {
		return changes
	}
	switch {
	case tls.Termination == "" && tls.DestinationCACertificate == "":
		changes = append(changes, set("/spec/tls/termination", "edge"))
	case slices.Contains([]string{"Edge", "Reencrypt", "Passthrough"}, tls.Termination):
		changes = append(changes, set("/spec/tls/termination", strings.ToLower(tls.Termination)))
	}
	if _, gateOff := r.Labels[LabelNoExternalCertificate]; gateOff {
		tls.ExternalCertificate.Name = ""
		changes = append(changes, unset("/spec/tls/externalCertificate")...)
	}
	return changes
}

func assignHost(r, stored *route) []operation {
	const generated = "openshift.io/host.generated"
	switch {
	case r.Spec.Host != "":
		return []operation{set("/spec/host", r.Spec.Host)}
	case stored != nil || r.Spec.Subdomain != "" || r.Spec.WildcardPolicy == "Subdomain":
		return unset("/spec/host")
	}
	r.Spec.Host = strings.ReplaceAll(r.Name, ".", "-") + "-" + r.Namespace + "." + Domain
	metav1.SetMetaDataAnnotation(&r.ObjectMeta, generated, "true")
	return []operation{set("/spec/host", r.Spec.Host), set("/metadata/annotations", r.Annotations)}
}

func validate(r, stored *route) field.ErrorList {
	spec := field.NewPath("spec")
	var faults field.ErrorList
	for label := range strings.SplitSeq(r.Spec.Host, ".") {
		if len(label) > validation.DNS1123LabelMaxLength {
			faults = append(faults, field.Invalid(spec.Child("host"), r.Spec.Host, validation.MaxLenError(validation.DNS1123LabelMaxLength)))
		}
	}
	if r.Spec.WildcardPolicy == "Subdomain" && r.Spec.Host == "" {
		faults = append(faults, field.Invalid(spec.Child("wildcardPolicy"), r.Spec.WildcardPolicy, "a wildcard Route must name its host"))
	}
	if strings.ContainsAny(r.Spec.Path, "# ") {
		faults = append(faults, field.Invalid(spec.Child("path"), r.Spec.Path, "may hold neither # nor a space"))
	}
	if stored != nil {
		faults = append(faults, apivalidation.ValidateImmutableField(r.Spec.WildcardPolicy, stored.Spec.WildcardPolicy, spec.Child("wildcardPolicy"))...)
	}
	return faults
}

// authorize applies the rules of the routes/custom-host permission. OpenShift
// refuses with 422, and quotes the refused value even when it is a key.
func (a Admission) authorize(ctx context.Context, user authenticationv1.UserInfo, r, stored *route) (field.ErrorList, error) {
	spec := field.NewPath("spec")
	var faults field.ErrorList
	refuseWithout := func(fault *field.Error, verbs ...string) error {
		allowed, err := a.mayCustomize(ctx, user, r.Namespace, verbs)
		if !allowed {
			faults = append(faults, fault)
		}
		return err
	}
	hasCertificates := r.certificates() != certificates{}

	if stored == nil {
		var err error
		switch {
		case r.Spec.Host != "":
			err = refuseWithout(field.Forbidden(spec.Child("host"), "you do not have permission to set the host field of the route"), "create")
		case hasCertificates:
			err = refuseWithout(field.Forbidden(spec.Child("tls"), "you do not have permission to set certificate fields of the route"), "create")
		}
		return faults, err
	}
	if r.Spec.Host != stored.Spec.Host || r.Spec.Subdomain != stored.Spec.Subdomain {
		if err := refuseWithout(field.Invalid(spec.Child("host"), r.Spec.Host, apivalidation.FieldImmutableErrorMsg), "update"); err != nil {
			return nil, err
		}
	}
	if hasCertificates && (r.certificates() != stored.certificates() || r.certificates().ExternalCertificate.Name != "") {
		if err := refuseWithout(field.Invalid(spec.Child("tls"), r.Spec.TLS, apivalidation.FieldImmutableErrorMsg), "update", "create"); err != nil {
			return nil, err
		}
	}
	return faults, nil
}

// mayCustomize reports whether the user has one of the verbs on routes/custom-host.
func (a Admission) mayCustomize(ctx context.Context, user authenticationv1.UserInfo, namespace string, verbs []string) (bool, error) {
	for _, verb := range verbs {
		review, err := a.Cluster.AuthorizationV1().SubjectAccessReviews().Create(ctx, &authorizationv1.SubjectAccessReview{
			Spec: authorizationv1.SubjectAccessReviewSpec{
				User:   user.Username,
				Groups: user.Groups,
				ResourceAttributes: &authorizationv1.ResourceAttributes{
					Namespace: namespace, Verb: verb, Group: Routes.Group, Resource: Routes.Resource, Subresource: "custom-host",
				},
			},
		}, metav1.CreateOptions{})
		if err != nil {
			return false, fmt.Errorf("cannot check access to routes/custom-host: %w", err)
		}
		if review.Status.Allowed {
			return true, nil
		}
	}
	return false, nil
}
