package terraform

import (
	"errors"
	"slices"

	upjet "github.com/crossplane/upjet/v2/pkg/resource/json"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

// public lists fields that providers mark as sensitive although every client is shown them.
var public = []string{"tls.certificate", "tls.caCertificate", "tls.destinationCACertificate", "iap.oauth2ClientId", "tls.keySecretRef"}

var errSensitive = errors.New("cannot tell which attributes are sensitive")

// valuesAtPaths reads a state file's sensitive_attributes.
func valuesAtPaths(attributes document.Object, raw []byte) ([]any, error) {
	var paths [][]struct{ Value any }
	if len(raw) > 0 && upjet.JSParser.Unmarshal(raw, &paths) != nil {
		return nil, errSensitive
	}
	var values []any
	for _, path := range paths {
		var value any = attributes
		for _, step := range path {
			key := step.Value
			if index, ok := key.(document.Object); ok {
				key = index["value"]
			}
			object, isObject := value.(document.Object)
			list, _ := value.([]any)
			if name, ok := key.(string); ok && isObject {
				value = object[name]
			} else if i, ok := key.(float64); ok && i >= 0 && i < float64(len(list)) {
				value = list[int(i)]
			} else {
				break // An item of a set has no index, so the whole set counts.
			}
		}
		values = append(values, value)
	}
	return values, nil
}

// valuesUnderMask reads show's sensitive_values, which mirrors the attributes with true for each sensitive one.
func valuesUnderMask(attributes document.Object, raw []byte) ([]any, error) {
	var mask any
	if len(raw) > 0 && upjet.JSParser.Unmarshal(raw, &mask) != nil {
		return nil, errSensitive
	}
	return appendMasked(nil, attributes, mask), nil
}

func appendMasked(values []any, value, mask any) []any {
	switch mask := mask.(type) {
	case bool:
		if mask {
			return append(values, value)
		}
	case document.Object:
		object, _ := value.(document.Object)
		for name, below := range mask {
			values = appendMasked(values, object[name], below)
		}
	case []any:
		list, _ := value.([]any)
		for i := range min(len(list), len(mask)) {
			values = appendMasked(values, list[i], mask[i])
		}
	}
	return values
}

// texts collects the strings in a value.
func texts(into map[string]bool, value any) {
	switch value := value.(type) {
	case string:
		if value != "" {
			into[value] = true
		}
	case document.Object:
		for _, item := range value {
			texts(into, item)
		}
	case []any:
		for _, item := range value {
			texts(into, item)
		}
	}
}

// withhold removes the fields that hold a sensitive text, and returns their
// paths. A list goes whole, since its items have no stable path.
func withhold(object document.Object, at string, sensitive map[string]bool) (paths []string) {
	for name, value := range object {
		path := document.Child(at, name)
		if slices.Contains(public, path) {
			continue
		}
		if nested, ok := value.(document.Object); ok {
			paths = append(paths, withhold(nested, path, sensitive)...)
			continue
		}
		held := map[string]bool{}
		texts(held, value)
		for text := range held {
			if sensitive[text] {
				delete(object, name)
				paths = append(paths, path)
				break
			}
		}
	}
	return paths
}
