package wire

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Encode returns the body for the struct that p points to. What is unset is
// left out, and what is zero is sent.
func Encode(p any) Object {
	return encodeStruct(reflect.ValueOf(p).Elem())
}

// Pick returns a merge patch that sets the named top-level fields as p has
// them, and clears those that it lacks.
func Pick(p any, names ...string) Object {
	whole, patch := Encode(p), Object{}
	for _, f := range fieldsOf(reflect.TypeOf(p).Elem()) {
		if slices.Contains(names, f.name) {
			patch.Set(whole.Get(f.path...), f.path...)
		}
	}
	return patch
}

func encodeStruct(v reflect.Value) Object {
	body := Object{}
	for _, f := range fieldsOf(v.Type()) {
		value := v.FieldByIndex(f.index)
		if f.path == nil || value.IsZero() {
			continue
		}
		items := []any{}
		each(value, func(item reflect.Value) { items = append(items, f.encode(item)) })
		if f.single || value.Kind() == reflect.Slice {
			body.Set(items, f.path...)
		} else {
			body.Set(items[0], f.path...)
		}
	}
	return body
}

func (f field) encode(v reflect.Value) any {
	switch {
	case v.Kind() == reflect.Struct:
		return map[string]any(encodeStruct(v))
	case v.Kind() == reflect.Map:
		texts := make(map[string]any, v.Len())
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
func Decode(body Object, p any) error {
	if err := decode(map[string]any(body), reflect.ValueOf(p).Elem()); err != nil {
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
	case map[string]any:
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

func decodeObject(from Object, v reflect.Value) error {
	if v.Kind() == reflect.Map {
		v.Set(reflect.MakeMapWithSize(v.Type(), len(from)))
		for key := range from {
			v.SetMapIndex(reflect.ValueOf(key), reflect.ValueOf(from.Text(key)).Convert(v.Type().Elem()))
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
			return fmt.Errorf("%s: %w", strings.Join(f.path, "."), err)
		}
		// An object that holds only what we do not model is not ours to remove.
		if saysNothing(into) {
			into.SetZero()
		}
	}
	return nil
}

// in returns the field's value in a body, or nil.
func (f field) in(body Object) any {
	if f.path == nil {
		return nil
	}
	value := body.Get(f.path...)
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
