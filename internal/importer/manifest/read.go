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
// are not Kubernetes objects are skipped.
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
		if err != nil {
			return nil, fmt.Errorf("cannot read document %d: %w", n, err)
		}
		objects = appendObjects(objects, document)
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

func appendObjects(objects []*unstructured.Unstructured, document any) []*unstructured.Unstructured {
	switch document := document.(type) {
	case []any:
		for _, item := range document {
			objects = appendObjects(objects, item)
		}
	case map[string]any:
		object := &unstructured.Unstructured{Object: document}
		if object.IsList() {
			return appendObjects(objects, document["items"])
		}
		if object.GetKind() != "" {
			return append(objects, object)
		}
	}
	return objects
}
