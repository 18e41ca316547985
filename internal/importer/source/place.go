package source

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	yaml "go.yaml.in/yaml/v3"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
)

// String names the object and its file.
func (m Manifest) String() string { return m.File.Name + ": " + m.title() }

func (m Manifest) title() string { return strings.TrimSpace(m.GetKind() + " " + m.GetName()) }

// Fault says where an error lies: at the line of the field if it is a
// catalog.FieldError, and otherwise at the object's first line.
func (m Manifest) Fault(err error) error {
	documents, _ := m.File.parse() // Without a tree, the file's name has to do.
	node := m.find(documents)
	if node == nil {
		return fmt.Errorf("%s: %w", m, err)
	}
	line := node.Line
	if fault, ok := errors.AsType[*catalog.FieldError](err); ok {
		segments, _ := fieldpath.Parse(fault.Path) // The object's own line serves for an odd path.
		for _, segment := range segments {
			key, value := child(node, segment)
			if value == nil {
				break
			}
			node, line = value, key.Line
		}
	}
	return fmt.Errorf("%s:%d: %s: %w", m.File.Name, line, m.title(), err)
}

// unreadable gives a syntax error its line in the file. kubectl's decoder counts from each document's start.
func (f *File) unreadable(err error) error {
	if _, placed := f.parse(); placed != nil {
		err = placed
	}
	return fmt.Errorf("%s: %s", f.Name, strings.TrimPrefix(err.Error(), "yaml: "))
}

// parse reads the file again, with positions. It runs only for a message.
func (f *File) parse() ([]*yaml.Node, error) {
	var documents []*yaml.Node
	decoder := yaml.NewDecoder(bytes.NewReader(f.Text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return documents, nil
		case err != nil:
			return documents, err
		}
		documents = append(documents, &document)
	}
}

// find searches breadth first, so that an object comes before a copy nested in another.
func (m Manifest) find(nodes []*yaml.Node) *yaml.Node {
	for ; len(nodes) > 0; nodes = append(nodes[1:], nodes[0].Content...) {
		if node := nodes[0]; node.Kind == yaml.MappingNode &&
			text(node, "kind") == m.GetKind() && text(node, "apiVersion") == m.GetAPIVersion() &&
			text(node, "metadata", "name") == m.GetName() && text(node, "metadata", "namespace") == m.GetNamespace() {
			return node
		}
	}
	return nil
}

func text(node *yaml.Node, path ...string) string {
	for _, field := range path {
		if _, node = child(node, fieldpath.Field(field)); node == nil {
			return ""
		}
	}
	return node.Value
}

func child(node *yaml.Node, segment fieldpath.Segment) (key, value *yaml.Node) {
	if node.Kind == yaml.SequenceNode && segment.Type == fieldpath.SegmentIndex && segment.Index < uint(len(node.Content)) {
		return node.Content[segment.Index], node.Content[segment.Index]
	}
	for i := 0; node.Kind == yaml.MappingNode && i+1 < len(node.Content); i += 2 {
		if node.Content[i].Value == segment.Field {
			return node.Content[i], node.Content[i+1]
		}
	}
	return nil, nil
}
