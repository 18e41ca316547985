package catalog

import (
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A Type is what JSON holds at one place.
type Type string

// The types, named as messages name them.
const (
	Text          Type = "text"
	Integer       Type = "a whole number"
	Number        Type = "a number"
	Boolean       Type = "true or false"
	IntegerOrText Type = "a number or a name"
	List          Type = "a list"
	Map           Type = "a map"
	Struct        Type = "an object"
)

// A Shape is the JSON form of an API type.
type Shape struct {
	Type Type
	// Fields of a Struct, by JSON name.
	Fields map[string]*Field
	// Item is the shape of what a List or a Map holds.
	Item *Shape

	folded map[string]*Field
}

// A Field is one field of a Struct.
type Field struct {
	*Shape

	Name     string
	Required bool
}

// Like returns the field whose name differs only in case and underscores, or nil.
func (s *Shape) Like(name string) *Field { return s.folded[fold(name)] }

func fold(name string) string { return strings.ToLower(strings.ReplaceAll(name, "_", "")) }

// shapes builds each shape once, since types recur within and between kinds.
type shapes map[reflect.Type]*Shape

func (known shapes) of(t reflect.Type) *Shape {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if shape, ok := known[t]; ok {
		return shape
	}
	shape := &Shape{Type: Text}
	known[t] = shape
	switch zero := reflect.Zero(t); {
	case t == reflect.TypeFor[intstr.IntOrString]():
		shape.Type = IntegerOrText
	case t.Kind() == reflect.Struct:
		shape.Type, shape.Fields, shape.folded = Struct, map[string]*Field{}, map[string]*Field{}
		for _, f := range document.Fields(t) {
			field := &Field{Shape: known.of(f.Type), Name: f.Key, Required: !f.OmitEmpty && !f.OmitZero}
			shape.Fields[f.Key], shape.folded[fold(f.Key)] = field, field
		}
	case t.Kind() == reflect.Slice:
		shape.Type, shape.Item = List, known.of(t.Elem())
	case t.Kind() == reflect.Map:
		shape.Type, shape.Item = Map, known.of(t.Elem())
	case t.Kind() == reflect.Bool:
		shape.Type = Boolean
	case zero.CanInt() || zero.CanUint():
		shape.Type = Integer
	case zero.CanFloat():
		shape.Type = Number
	}
	return shape
}
