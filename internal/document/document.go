// Package document compares and merges objects as JSON trees, so that this
// logic exists once for all kinds.
package document

import (
	"encoding/json"
	"reflect"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// An Object is a JSON object. Its values are Object, []any, string, bool, int64 or float64.
type Object = map[string]any

// From converts a typed value to its JSON tree.
func From(value any) (Object, error) {
	var object Object
	err := Into(value, &object)
	return object, err
}

// Into converts between two forms of the same JSON, typed or not.
func Into(from, to any) error {
	text, err := json.Marshal(from)
	if err != nil {
		return err
	}
	return utiljson.Unmarshal(text, to)
}

// pair finds, for each item of a, the index of the same item in b, or -1. Items
// with a name go by name alone. The others go by the first of keys that they
// have, and what is left goes by order.
func pair(a, b []any, keys []string) []int {
	pairs := make([]int, len(a))
	for i := range pairs {
		pairs[i] = -1
	}
	taken := make([]bool, len(b))
	for _, by := range [][]string{append([]string{"name"}, keys...), {"name"}} {
		free := map[string][]int{}
		for j, item := range b {
			if !taken[j] {
				id := identity(item, by)
				free[id] = append(free[id], j)
			}
		}
		for i, item := range a {
			if pairs[i] >= 0 {
				continue
			}
			if id := identity(item, by); len(free[id]) > 0 {
				pairs[i], free[id] = free[id][0], free[id][1:]
				taken[pairs[i]] = true
			}
		}
	}
	return pairs
}

func identity(item any, keys []string) string {
	object, _ := item.(Object)
	for _, key := range keys {
		if value := object[key]; value != nil && value != "" {
			return key + "=" + Render(value)
		}
	}
	return ""
}

// Rebase returns live with the change from base to want applied. Base is the
// part of live that we model, so the rest of live survives, inside the items of
// lists too. Keys identify items that have no name. No argument is modified.
func Rebase(live, base, want Object, keys ...string) Object {
	out := make(Object, len(live))
	for key, value := range live {
		if _, modelled := base[key]; !modelled {
			out[key] = value
		}
	}
	for key, value := range want {
		out[key] = rebaseValue(live[key], base[key], value, keys)
	}
	return out
}

func rebaseValue(live, base, want any, keys []string) any {
	if live != nil && reflect.DeepEqual(base, want) {
		return live
	}
	switch want := want.(type) {
	case Object:
		liveObject, _ := live.(Object)
		baseObject, _ := base.(Object)
		return Rebase(liveObject, baseObject, want, keys...)
	case []any:
		liveList, _ := live.([]any)
		baseList, _ := base.([]any)
		inLive := pair(baseList, liveList, keys)
		out := make([]any, len(want))
		for i, j := range pair(want, baseList, keys) {
			out[i] = want[i]
			if _, isObject := want[i].(Object); isObject && j >= 0 && inLive[j] >= 0 {
				out[i] = rebaseValue(liveList[inLive[j]], baseList[j], want[i], keys)
			}
		}
		return out
	}
	return want
}

// Lookup returns the value at a path of plain keys, or nil. The empty path is the object itself.
func Lookup(object Object, path string) any {
	var value any = object
	for key := range strings.FieldsFuncSeq(path, isDot) {
		parent, _ := value.(Object)
		value = parent[key]
	}
	return value
}

// Ensure returns the object at a path of plain keys, making what is missing.
func Ensure(object Object, path string) Object {
	for key := range strings.FieldsFuncSeq(path, isDot) {
		child, ok := object[key].(Object)
		if !ok {
			child = Object{}
			object[key] = child
		}
		object = child
	}
	return object
}

// Drop removes the value at a path of plain keys, and the objects above it that are then empty.
func Drop(object Object, path string) {
	key, rest, nested := strings.Cut(path, ".")
	child, _ := object[key].(Object)
	if nested && child != nil {
		Drop(child, rest)
	}
	if !nested || (child != nil && len(child) == 0) {
		delete(object, key)
	}
}

func isDot(r rune) bool { return r == '.' }
