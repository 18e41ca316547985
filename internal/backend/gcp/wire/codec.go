package wire

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

// Encode returns the body for the struct that p points to. What is unset is
// left out, and what is zero is sent.
func Encode(p any) document.Object {
	return encodeStruct(reflect.ValueOf(p).Elem())
}

// Pick returns a merge patch that sets the named top-level fields as p has
// them, and clears those that it lacks.
func Pick(p any, names ...string) document.Object {
	whole, patch := Encode(p), document.Object{}
	for _, f := range fieldsOf(reflect.TypeOf(p).Elem()) {
		if slices.Contains(names, f.name) {
			f.put(patch, f.get(whole))
		}
	}
	return patch
}

func encodeStruct(v reflect.Value) document.Object {
	body := document.Object{}
	for _, f := range fieldsOf(v.Type()) {
		value := v.FieldByIndex(f.index)
		if f.key == "" || value.IsZero() {
			continue
		}
		items := []any{}
		each(value, func(item reflect.Value) { items = append(items, f.encode(item)) })
		if f.single || value.Kind() == reflect.Slice {
			f.put(body, items)
		} else {
			f.put(body, items[0])
		}
	}
	return body
}

func (f field) encode(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Struct:
		return encodeStruct(v)
	case v.Kind() == reflect.Map:
		texts := make(document.Object, v.Len())
		for key, value := range v.Seq2() {
			texts[key.String()] = value.String()
		}
		return texts
	case f.link:
		return URL(v.String())
	case f.quoted:
		return strconv.FormatInt(v.Int(), 10)
	case v.CanInt():
		return v.Int()
	default:
		return v.Interface()
	}
}

// Decode fills the struct that p points to from a body.
func Decode(body document.Object, p any) error {
	if err := decode(body, reflect.ValueOf(p).Elem()); err != nil {
		return fmt.Errorf("cannot read Compute Engine's answer: %w", err)
	}
	return nil
}

func decode(from any, v reflect.Value) error {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	switch from := from.(type) {
	case document.Object:
		return decodeObject(from, v)
	case []any:
		return decodeList(from, v)
	case int64:
		return decodeWhole(from, v)
	case float64:
		if v.CanFloat() {
			v.SetFloat(from)
			return nil
		}
	case string:
		if v.Kind() == reflect.String {
			v.SetString(from)
			return nil
		}
		if whole, err := strconv.ParseInt(from, 10, 64); err == nil {
			return decodeWhole(whole, v)
		}
	case bool:
		if v.Kind() == reflect.Bool {
			v.SetBool(from)
			return nil
		}
	}
	return mismatch(v)
}

func decodeObject(from document.Object, v reflect.Value) error {
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMapWithSize(v.Type(), len(from)))
		for key, value := range from {
			text, _ := value.(string)
			v.SetMapIndex(reflect.ValueOf(key), reflect.ValueOf(text).Convert(v.Type().Elem()))
		}
		return nil
	}
	if v.Kind() != reflect.Struct {
		return mismatch(v)
	}
	for _, f := range fieldsOf(v.Type()) {
		value, into := f.in(from), v.FieldByIndex(f.index)
		if value == nil {
			continue
		}
		if err := decode(value, into); err != nil {
			return fmt.Errorf("%s: %w", document.Child(f.parent, f.key), err)
		}
		// An object that holds only what we do not model is not ours to remove.
		if saysNothing(into) {
			into.SetZero()
		}
	}
	return nil
}

func (f field) get(body document.Object) any {
	if f.parent != "" { // Few fields have one, and this runs for each field of each listed object.
		body = document.Get[document.Object](body, f.parent)
	}
	return body[f.key]
}

func (f field) put(body document.Object, value any) { document.Ensure(body, f.parent)[f.key] = value }

// in returns the field's value in a body, or nil.
func (f field) in(body document.Object) any {
	if f.key == "" {
		return nil
	}
	value := f.get(body)
	if list, ok := value.([]any); ok && f.single {
		if len(list) == 0 {
			return nil
		}
		return list[0]
	}
	return value
}

func decodeList(from []any, v reflect.Value) error {
	if v.Kind() != reflect.Slice {
		return mismatch(v)
	}
	v.Set(reflect.MakeSlice(v.Type(), len(from), len(from)))
	for i, item := range from {
		if err := decode(item, v.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func decodeWhole(from int64, v reflect.Value) error {
	switch {
	case v.CanInt() && !v.OverflowInt(from):
		v.SetInt(from)
	case v.CanFloat():
		v.SetFloat(float64(from))
	default:
		return mismatch(v)
	}
	return nil
}

func mismatch(v reflect.Value) error {
	return fmt.Errorf("expected a value of type %s", v.Kind())
}
