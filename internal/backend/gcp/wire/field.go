// Package wire maps the API types to Compute Engine's JSON and back, as their
// compute tags direct. Google's generated structs cannot do this job: they read
// an absent field as zero, and drop fields newer than themselves.
package wire

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"sync"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A field is one struct field with its compute tag, which apis/gcp/v1alpha1
// explains.
type field struct {
	index []int
	name  string // In our API.
	// parent and key are its path on the wire. Key is empty if the field does not travel.
	parent, key string

	link       bool
	collection string
	fallback   []byte        // The default, as JSON, so that each use gets its own copy.
	implied    reflect.Value // Invalid if there is none.

	empty, set, quoted, single bool
}

var fieldsByType sync.Map

// fieldsOf lists the JSON fields of a struct with their compute tags.
// References, selectors and Secret names are the engine's and are left out.
func fieldsOf(t reflect.Type) []field {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]field)
	}
	enginePackage := reflect.TypeFor[traffic.Reference]().PkgPath()
	var fields []field
	for _, f := range document.Fields(t) {
		if base(f.Type).PkgPath() != enginePackage {
			fields = append(fields, parseField(f))
		}
	}
	fieldsByType.Store(t, fields)
	return fields
}

// parseField panics on a faulty tag, which the tests of any kind would show.
func parseField(sf document.Field) field {
	f := field{index: sf.Index, name: sf.Key, empty: sf.OmitZero}
	tag := strings.Split(sf.Tag.Get("compute"), ",")
	switch tag[0] {
	case "":
		f.key = f.name
	case "-":
	default:
		f.parent, f.key = document.Split(tag[0])
	}
	for _, option := range tag[1:] {
		switch option, value, _ := strings.Cut(option, "="); option {
		case "link":
			f.link, f.collection = true, value
		case "default":
			f.fallback = literal(sf.Type, value)
		case "implied":
			f.implied = build(sf.Type, literal(sf.Type, value))
		case "empty":
			f.empty = true
		case "set":
			f.set = true
		case "quoted":
			f.quoted = true
		case "single":
			f.single = true
		default:
			panic(fmt.Sprintf("field %s has the unknown option %q", sf.Name, option))
		}
	}
	return f
}

func literal(t reflect.Type, value string) []byte {
	if base(t).Kind() == reflect.String {
		return fmt.Appendf(nil, "%q", value)
	}
	return []byte(value)
}

func build(t reflect.Type, literal []byte) reflect.Value {
	v := reflect.New(t)
	if err := json.Unmarshal(literal, v.Interface()); err != nil {
		panic(fmt.Sprintf("%s is not a value of type %s", literal, t))
	}
	return v.Elem()
}

// base is the type behind any pointers and lists.
func base(t reflect.Type) reflect.Type {
	for t.Kind() == reflect.Pointer || t.Kind() == reflect.Slice {
		t = t.Elem()
	}
	return t
}

// each calls visit for the value behind a pointer, for every item of a list, or
// else for v itself.
func each(v reflect.Value, visit func(reflect.Value)) {
	switch v.Kind() {
	case reflect.Pointer:
		if !v.IsNil() {
			visit(v.Elem())
		}
	case reflect.Slice:
		for i := range v.Len() {
			visit(v.Index(i))
		}
	default:
		visit(v)
	}
}

// Visit calls visit for every T within the struct that p points to.
func Visit[T any](p any, visit func(*T)) {
	var walk func(v reflect.Value)
	walk = func(v reflect.Value) {
		if v.Kind() != reflect.Struct {
			return
		}
		if match, ok := v.Addr().Interface().(*T); ok {
			visit(match)
		}
		for _, f := range fieldsOf(v.Type()) {
			each(v.FieldByIndex(f.index), walk)
		}
	}
	walk(reflect.ValueOf(p).Elem())
}

// Names lists the top-level fields of P as our API names them.
func Names[P any]() []string {
	var names []string
	for _, f := range fieldsOf(reflect.TypeFor[P]()) {
		names = append(names, f.name)
	}
	return names
}
