package wire

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Normalize rewrites the struct that p points to so that equal meanings have
// equal values. Links without a project are taken to be in the given one.
func Normalize(p any, project string) {
	normalizeStruct(reflect.ValueOf(p).Elem(), project)
}

func normalizeStruct(v reflect.Value, project string) {
	for _, f := range fieldsOf(v.Type()) {
		value := v.FieldByIndex(f.index)
		if f.blank(value) {
			value.SetZero()
		}
		if value.IsZero() && f.fallback != nil {
			value.Set(build(value.Type(), f.fallback))
		}
		each(value, func(item reflect.Value) { f.normalize(item, project) })
		if f.blank(value) {
			value.SetZero()
		}
		if f.set {
			sortSet(value)
		}
	}
}

func (f field) normalize(v reflect.Value, project string) {
	switch {
	case v.Kind() == reflect.Struct:
		normalizeStruct(v, project)
	case f.link:
		v.SetString(Path(v.String(), project, f.collection))
	case v.CanFloat():
		// Compute Engine keeps most fractions in 32 bits.
		if short, err := strconv.ParseFloat(strconv.FormatFloat(v.Float(), 'g', -1, 32), 64); err == nil {
			v.SetFloat(short)
		}
	}
}

// blank reports whether a value means the same as none.
func (f field) blank(v reflect.Value) bool {
	switch v.Kind() {
	case reflect.Slice, reflect.Map:
		return v.Len() == 0 && !f.empty
	case reflect.Pointer:
		if v.IsNil() {
			return true
		}
		switch elem := v.Elem(); {
		case f.implied.IsValid() && elem.Equal(f.implied.Elem()):
			return true
		case elem.Kind() == reflect.String:
			return elem.IsZero() && !f.empty
		}
	}
	return saysNothing(v)
}

// saysNothing reports whether v points to an empty struct without meaning. One
// with defaults has meaning, as the empty block of a health check picks its protocol.
func saysNothing(v reflect.Value) bool {
	if v.Kind() != reflect.Pointer || v.Elem().Kind() != reflect.Struct || !v.Elem().IsZero() {
		return false
	}
	return !slices.ContainsFunc(fieldsOf(v.Elem().Type()), func(f field) bool { return f.fallback != nil })
}

// sortSet orders a list by the JSON of its items.
func sortSet(list reflect.Value) {
	if list.Len() < 2 {
		return
	}
	type keyed struct {
		key  string
		item reflect.Value
	}
	items := make([]keyed, 0, list.Len())
	each(list, func(item reflect.Value) { items = append(items, keyed{asJSON(item.Interface()), item}) })
	slices.SortFunc(items, func(a, b keyed) int { return strings.Compare(a.key, b.key) })
	sorted := reflect.MakeSlice(list.Type(), 0, len(items))
	for _, k := range items {
		sorted = reflect.Append(sorted, k.item)
	}
	list.Set(sorted)
}

func asJSON(v any) string {
	text, _ := json.Marshal(v) //nolint:errchkjson // Everything here was read from JSON.
	return string(text)
}
