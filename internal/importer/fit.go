package importer

import (
	"maps"
	"math"
	"slices"
	"strconv"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A Fitter reshapes another tool's tree into parameters. It unwraps the lists of
// one in which Terraform and upjet keep blocks, and converts between numbers and text.
type Fitter struct {
	// Terraform matches names in spite of case and underscores, and takes zero
	// for unset, as Terraform's SDK stores it. Secret values are left out.
	Terraform bool
	// MeantZeros lists the fields in which zero is a value all the same. An
	// index in a path is written [*].
	MeantZeros []string

	// Unknown receives the paths of the values that have no field, in the source's spelling.
	Unknown []string
	// Secrets receives the paths of the secret values.
	Secrets []string
}

// A place is a path in the source's spelling, and the same in ours.
type place struct{ source, ours string }

// Fit returns the parameters, or a catalog.FieldError for a value of the wrong type.
func (f *Fitter) Fit(shape *catalog.Shape, tree document.Object) (document.Object, error) {
	parameters, err := f.fields(shape, tree, place{})
	slices.Sort(f.Unknown)
	return parameters, err
}

func (f *Fitter) fields(shape *catalog.Shape, tree document.Object, at place) (document.Object, error) {
	out := document.Object{}
	for name, value := range tree {
		if value == nil {
			continue
		}
		field, blank := shape.Fields[name], f.Terraform && isBlank(value)
		if f.Terraform {
			if secret := shape.Like(name + SecretSuffix); secret != nil {
				if !blank {
					f.Secrets = append(f.Secrets, document.Child(at.ours, secret.Name[:len(secret.Name)-len(SecretSuffix)]))
				}
				continue
			}
			field = shape.Like(name)
		}
		switch {
		case field == nil && !blank:
			f.Unknown = append(f.Unknown, document.Child(at.source, name))
		case field == nil, blank && !f.meansZero(field, at):
		default:
			fitted, err := f.value(field.Shape, value, place{document.Child(at.source, name), document.Child(at.ours, field.Name)})
			if err != nil {
				return nil, err
			}
			if fitted != nil {
				out[field.Name] = fitted
			}
		}
	}
	return out, nil
}

func (f *Fitter) meansZero(field *catalog.Field, at place) bool {
	return field.Required || len(f.MeantZeros) > 0 && slices.Contains(f.MeantZeros, document.Child(at.ours, field.Name))
}

func isBlank(value any) bool {
	switch value := value.(type) {
	case []any:
		return len(value) == 0
	case document.Object:
		// Terraform writes a block that is absent, such as timeouts, with every attribute null.
		return !slices.ContainsFunc(slices.Collect(maps.Values(value)), func(item any) bool { return item != nil })
	}
	return value == "" || value == false || value == float64(0)
}

func (f *Fitter) value(shape *catalog.Shape, value any, at place) (any, error) {
	list, isList := value.([]any)
	if isList && shape.Type == catalog.Struct && len(list) <= 1 {
		if len(list) == 0 {
			return nil, nil
		}
		value, at.source = list[0], at.source+"[0]"
	}
	object, isObject := value.(document.Object)
	switch {
	case shape.Type == catalog.Struct && (isObject || value == nil):
		return f.fields(shape, object, at)
	case shape.Type == catalog.Map && isObject:
		return f.entries(shape.Item, object, at)
	case shape.Type == catalog.List && isList:
		return f.items(shape.Item, list, at)
	}
	if converted, ok := scalar(shape.Type, value, f.Terraform); ok {
		return converted, nil
	}
	return nil, &catalog.FieldError{Path: at.source, Problem: "must be " + string(shape.Type)}
}

func (f *Fitter) entries(shape *catalog.Shape, object document.Object, at place) (out document.Object, err error) {
	out = make(document.Object, len(object))
	for key, value := range object {
		if value != nil {
			if out[key], err = f.value(shape, value, place{document.Child(at.source, key), at.ours + "[*]"}); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}

func (f *Fitter) items(shape *catalog.Shape, list []any, at place) (out []any, err error) {
	out = make([]any, len(list))
	for i, item := range list {
		if item == nil && shape.Type == catalog.Text {
			item = "" // Terraform's SDK stores an empty string in a list as null.
		}
		if out[i], err = f.value(shape, item, place{at.source + "[" + strconv.Itoa(i) + "]", at.ours + "[*]"}); err != nil {
			return nil, err
		}
	}
	return out, nil
}

// scalar converts by way of text, which is how Terraform's oldest format holds every value.
func scalar(to catalog.Type, value any, portsAreText bool) (any, bool) {
	var text string
	switch value := value.(type) {
	case string:
		if to == catalog.Text || to == catalog.IntegerOrText && !portsAreText {
			return value, true
		}
		text = value
	case float64:
		text = strconv.FormatFloat(value, 'f', -1, 64)
	case int64, bool:
		text = document.Render(value)
	default:
		return nil, false
	}
	switch whole, notWhole := strconv.ParseInt(text, 10, 64); {
	case to == catalog.Boolean:
		return text == "true", text == "true" || text == "false"
	case to == catalog.Text, to == catalog.IntegerOrText && notWhole != nil:
		return text, true
	case to == catalog.Number && notWhole != nil:
		fraction, err := strconv.ParseFloat(text, 64)
		return fraction, err == nil && !math.IsNaN(fraction) && !math.IsInf(fraction, 0)
	default:
		return whole, notWhole == nil && (to == catalog.Integer || to == catalog.Number || to == catalog.IntegerOrText)
	}
}
