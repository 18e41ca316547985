package manifest

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/yaml"
)

// Read returns the objects in a YAML or JSON stream, in order. Lists are opened, and documents that
// are not Kubernetes objects are skipped. One that has only half of its type is an error.
func Read(r io.Reader) ([]*unstructured.Unstructured, error) {
	const sniffBytes = 4096
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	decoder := yaml.NewYAMLOrJSONDecoder(text, sniffBytes)

	var objects []*unstructured.Unstructured
	for n := 1; ; n++ {
		document, err := next(decoder)
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err == nil {
			objects, err = appendObjects(objects, document)
		}
		if err != nil {
			return nil, fmt.Errorf("cannot read document %d: %w", n, err)
		}
	}
}

// next decodes in two steps so that whole numbers stay int64 and keep their precision.
func next(decoder *yaml.YAMLOrJSONDecoder) (any, error) {
	var raw json.RawMessage
	if err := decoder.Decode(&raw); err != nil || len(raw) == 0 {
		return nil, err
	}
	var document any
	err := kjson.Unmarshal(raw, &document)
	return document, err
}

func appendObjects(objects []*unstructured.Unstructured, document any) (_ []*unstructured.Unstructured, err error) {
	switch document := document.(type) {
	case []any:
		for _, item := range document {
			if objects, err = appendObjects(objects, item); err != nil {
				return nil, err
			}
		}
	case map[string]any:
		// Files such as Helm's Chart.yaml have half of a type too, but no metadata.
		switch object, described := (&unstructured.Unstructured{Object: document}), document["metadata"] != nil; {
		case object.IsList():
			return appendObjects(objects, document["items"])
		case described && object.GetKind() == "" && object.GetAPIVersion() != "":
			return nil, errors.New("it has no kind: check its spelling and indentation")
		case described && object.GetKind() != "" && object.GetAPIVersion() == "":
			return nil, errors.New("it has no apiVersion: check its spelling and indentation")
		case object.GetKind() != "":
			return append(objects, object), nil
		}
	}
	return objects, nil
}
