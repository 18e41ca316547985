package document

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// A Change is one place where two trees differ. A side that lacks it is nil.
type Change struct {
	Path       string
	Want, Have any
}

// Diff lists where two trees differ, sorted by key. An empty list equals a
// missing one; an empty object does not, as it can carry meaning.
func Diff(want, have Object) []Change {
	if reflect.DeepEqual(want, have) {
		return nil
	}
	return diff(nil, "", want, have)
}

func diff(changes []Change, path string, want, have any) []Change {
	wantObject, wantIsObject := want.(Object)
	haveObject, haveIsObject := have.(Object)
	wantList, wantIsList := want.([]any)
	haveList, haveIsList := have.([]any)
	switch {
	case wantIsObject && haveIsObject:
		keys := slices.AppendSeq(slices.Collect(maps.Keys(wantObject)), maps.Keys(haveObject))
		slices.Sort(keys)
		for _, key := range slices.Compact(keys) {
			changes = diff(changes, Child(path, key), wantObject[key], haveObject[key])
		}
	case (wantIsList || want == nil) && (haveIsList || have == nil) && len(wantList) == len(haveList):
		for i := range wantList {
			changes = diff(changes, path+"["+strconv.Itoa(i)+"]", wantList[i], haveList[i])
		}
	case !reflect.DeepEqual(want, have):
		changes = append(changes, Change{Path: path, Want: want, Have: have})
	}
	return changes
}

// Child returns the path of a key inside the object at path.
func Child(path, key string) string {
	switch {
	case strings.ContainsAny(key, ".[]"):
		return path + "[" + key + "]"
	case path == "":
		return key
	}
	return path + "." + key
}

// Render writes a value for people: text as it is, nothing for nil, and the rest as JSON.
func Render(value any) string {
	if text, ok := value.(string); value == nil || (ok && text != "") {
		return text
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // Every value of a tree can be encoded.
	return strings.TrimSuffix(out.String(), "\n")
}

// Paths is a list of paths.
type Paths []string

// Has reports whether any path is at, under or above one of the fields.
func (p Paths) Has(fields ...string) bool {
	return slices.ContainsFunc(p, func(path string) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return Within(path, field) || Within(field, path) })
	})
}

// Without returns the paths that are not at or under any of the fields.
func (p Paths) Without(fields ...string) Paths {
	return slices.DeleteFunc(slices.Clone(p), func(path string) bool {
		return slices.ContainsFunc(fields, func(field string) bool { return Within(path, field) })
	})
}

// Within reports whether path is field or lies under it.
func Within(path, field string) bool {
	rest, ok := strings.CutPrefix(path, field)
	return ok && (rest == "" || rest[0] == '.' || rest[0] == '[')
}
