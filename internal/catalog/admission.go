package catalog

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	structural "k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A FieldError is a fault in one field of a manifest. It never quotes the value, which may be a secret.
type FieldError struct {
	Path, Problem string
}

func (e *FieldError) Error() string { return strings.TrimPrefix(e.Path+": "+e.Problem, ": ") }

// UnknownField is the error for a field that the kind does not have.
func UnknownField(path string) *FieldError {
	return &FieldError{Path: path, Problem: "unknown field: check its spelling and indentation"}
}

// admission runs the API server's own checks without a request for each resource.
type admission struct {
	structure *structural.Structural
	values    validation.SchemaValidator
	rules     *cel.Validator
}

func (k *Kind) compile() (*admission, error) {
	crd, err := k.CRD()
	if err != nil {
		return nil, err
	}
	var props apiextensions.JSONSchemaProps
	if err := extv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil); err != nil {
		return nil, err
	}
	delete(props.Properties, "status")
	a := &admission{}
	if a.structure, err = structural.NewStructural(&props); err != nil {
		return nil, err
	}
	if a.values, _, err = validation.NewSchemaValidator(&props); err != nil {
		return nil, err
	}
	a.rules = cel.NewValidator(a.structure, true, celconfig.PerCallLimit)
	return a, nil
}

// Admit treats a resource as the API server would: it drops the status, fills in
// defaults and returns the first fault, as a FieldError. Old is nil for a new resource.
func (k *Kind) Admit(ctx context.Context, resource, old document.Object) error {
	a, err := k.admission()
	if err != nil {
		return fmt.Errorf("cannot read the definition of %s: %w", k.Kind, err)
	}
	delete(resource, "status")
	if err := CheckMetadata(resource); err != nil {
		return err
	}
	if unknown := pruning.PruneWithOptions(resource, a.structure, true, structural.UnknownFieldPathOptions{TrackUnknownFieldPaths: true}); len(unknown) > 0 {
		return UnknownField(unknown[0])
	}
	defaulting.PruneNonNullableNullsWithoutDefaults(resource, a.structure)
	defaulting.Default(resource, a.structure)

	faults := append(validation.ValidateCustomResource(nil, resource, a.values), listtype.ValidateListSetsAndMaps(nil, a.structure, resource)...)
	if len(faults) == 0 {
		var before any
		if old != nil {
			before = document.Object{"spec": old["spec"]}
		}
		faults, _ = a.rules.Validate(ctx, nil, a.structure, resource, before, celconfig.RuntimeCELCostBudget)
	}
	if len(faults) == 0 {
		return nil
	}
	first := slices.MinFunc(faults, func(a, b *field.Error) int {
		return cmp.Or(cmp.Compare(a.Field, b.Field), cmp.Compare(a.Detail, b.Detail))
	})
	return &FieldError{Path: first.Field, Problem: cmp.Or(strings.TrimPrefix(first.Detail, first.Field+" in body "), strings.ToLower(first.Type.String()))}
}

// CheckMetadata refuses misspelt fields and values of the wrong type in any object's metadata.
func CheckMetadata(object document.Object) error {
	_, _, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	switch {
	case err != nil:
		return &FieldError{Path: "metadata", Problem: err.Error()}
	case len(unknown) > 0:
		return UnknownField(unknown[0])
	}
	return nil
}
