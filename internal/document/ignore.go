package document

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
)

// A Pattern selects fields: a.b, a[*].b, a[2], a[item-name] or a[key.with/dots].
type Pattern fieldpath.Segments

const wildcard = "*"

// ParsePattern reads a pattern and checks that it names a field of a type.
func ParsePattern(text string, of reflect.Type) (Pattern, error) {
	segments, err := fieldpath.Parse(text)
	if err != nil {
		return nil, err
	}
	if len(segments) == 0 {
		return nil, errors.New("the path is empty")
	}
	for i, segment := range segments {
		for of.Kind() == reflect.Pointer {
			of = of.Elem()
		}
		fields := fieldTypes(of)
		switch field, found := fields[key(segment)]; {
		case of.Kind() == reflect.Map:
			of = of.Elem()
		case of.Kind() == reflect.Slice:
			of = of.Elem()
			if _, named := fieldTypes(of)["name"]; segment.Type == fieldpath.SegmentField && segment.Field != wildcard && (!named || !bracketed(text, segment.Field)) {
				return nil, fmt.Errorf("%s is a list: write %[1]s[*] for all its items", segments[:i])
			}
		case found:
			of = field
		case len(fields) == 0:
			return nil, fmt.Errorf("%s has no fields", segments[:i])
		default:
			return nil, fmt.Errorf("there is no field %q; there are %s", key(segment), strings.Join(slices.Sorted(maps.Keys(fields)), ", "))
		}
	}
	return Pattern(segments), nil
}

func bracketed(text, field string) bool {
	return strings.Contains(text, field+"]") || strings.Contains(text, field+`"]`) || strings.Contains(text, field+"']")
}

func key(segment fieldpath.Segment) string {
	if segment.Type == fieldpath.SegmentIndex {
		return strconv.FormatUint(uint64(segment.Index), 10)
	}
	return segment.Field
}

// fieldTypes holds the type of each of a struct's fields, by JSON name.
func fieldTypes(of reflect.Type) map[string]reflect.Type {
	types := map[string]reflect.Type{}
	for _, field := range Fields(of) {
		types[field.Key] = field.Type
	}
	return types
}

// Cede makes want equal to have in the fields that the pattern selects. Keys
// identify the items of lists that have no name.
func (p Pattern) Cede(want, have Object, keys []string) {
	p.cedeObject(want, have, keys)
}

// cede returns what should stand in want's place; nil means nothing.
func (p Pattern) cede(want, have any, keys []string) any {
	if len(p) == 0 {
		return have
	}
	wantList, wantIsList := want.([]any)
	haveList, haveIsList := have.([]any)
	if wantIsList || haveIsList {
		if list := p.cedeList(wantList, haveList, keys); wantIsList || len(list) > 0 {
			return list
		}
		return nil
	}
	wantObject, wanted := want.(Object)
	haveObject, had := have.(Object)
	if !wanted {
		wantObject = Object{}
	}
	before := len(wantObject)
	p.cedeObject(wantObject, haveObject, keys)
	if len(wantObject) == 0 && (!wanted || (before > 0 && !had)) {
		// The object was there only to hold the ceded fields.
		return nil
	}
	return wantObject
}

func (p Pattern) cedeObject(want, have Object, keys []string) {
	fields := []string{key(p[0])}
	if fields[0] == wildcard {
		fields = slices.AppendSeq(slices.Collect(maps.Keys(want)), maps.Keys(have))
	}
	for _, field := range fields {
		if value := p[1:].cede(want[field], have[field], keys); value != nil {
			want[field] = value
		} else {
			delete(want, field)
		}
	}
}

func (p Pattern) cedeList(want, have []any, keys []string) []any {
	selects := func(index int, item any) bool {
		if p[0].Type == fieldpath.SegmentIndex {
			return uint(index) == p[0].Index
		}
		object, _ := item.(Object)
		return p[0].Field == wildcard || object["name"] == strings.TrimPrefix(p[0].Field, "name=")
	}
	if len(p) > 1 {
		for i, j := range pair(want, have, keys) {
			// An item that is new in the spec starts with the spec's values.
			if j >= 0 && selects(i, want[i]) {
				want[i] = p[1:].cede(want[i], have[j], keys)
			}
		}
		return want
	}

	if p[0].Type == fieldpath.SegmentIndex {
		return cedePlace(want, have, p[0].Index)
	}

	// Whole items are ceded. Order matters in a list of routes, so each keeps
	// its place after the live item that it follows.
	out := make([]any, 0, len(want))
	for i, item := range want {
		if !selects(i, item) {
			out = append(out, item)
		}
	}
	inOut, next, inserted := pair(have, out, keys), 0, 0
	for j, item := range have {
		if selects(j, item) {
			out = slices.Insert(out, min(next+inserted, len(out)), item)
			inserted++
		} else if inOut[j] >= 0 {
			next = max(next, inOut[j]+1)
		}
	}
	return out
}

// cedePlace cedes the item at an index. It moves no other item, which would
// bring one of the spec's under the index on the next pass.
func cedePlace(want, have []any, index uint) []any {
	switch wanted, had := uint(len(want)), uint(len(have)); {
	case index < had && index < wanted:
		want[index] = have[index]
	case index < had && index == wanted:
		return append(want, have[index])
	case index+1 == wanted:
		return want[:index]
	}
	return want
}
