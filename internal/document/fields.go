package document

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// A Field is a field of a struct, as its JSON tag describes it.
type Field struct {
	// StructField's Index leads through embedded structs.
	reflect.StructField

	// Key is the field's name in JSON.
	Key string
	// OmitEmpty and OmitZero are the tag's options.
	OmitEmpty, OmitZero bool
}

var fieldsByType sync.Map

// Fields lists the fields that have a JSON name in a struct, or behind a pointer
// to one, with those of inline structs in their place. Other types have none.
// The result is shared, and must not be changed.
func Fields(t reflect.Type) []Field {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Kind() != reflect.Struct {
		return nil
	}
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]Field)
	}
	var fields []Field
	for field := range t.Fields() {
		tag := strings.Split(field.Tag.Get("json"), ",")
		switch key, options := tag[0], tag[1:]; {
		case key == "" && field.Anonymous:
			for _, inner := range Fields(field.Type) {
				inner.Index = slices.Concat(field.Index, inner.Index)
				fields = append(fields, inner)
			}
		case key != "" && key != "-":
			fields = append(fields, Field{field, key, slices.Contains(options, "omitempty"), slices.Contains(options, "omitzero")})
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}
