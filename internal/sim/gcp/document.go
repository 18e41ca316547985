package gcp

import (
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"
	_ "time/tzdata" // Timestamps carry a Pacific offset on any host.

	jsonpatch "github.com/evanphx/json-patch/v5"
)

// An Object is a JSON document as encoding/json decodes it: numbers are
// float64, and 64-bit integers are strings.
type Object = map[string]any

func text(o Object, key string) string {
	s, _ := o[key].(string)
	return s
}

func number(o Object, key string) float64 {
	n, _ := o[key].(float64)
	return n
}

func flag(o Object, key string) bool {
	b, _ := o[key].(bool)
	return b
}

func child(o Object, key string) Object {
	c, _ := o[key].(Object)
	return c
}

// items returns a copy of the list at key.
func items[T any](o Object, key string) []T {
	list, _ := o[key].([]any)
	typed := make([]T, 0, len(list))
	for _, item := range list {
		if t, ok := item.(T); ok {
			typed = append(typed, t)
		}
	}
	return typed
}

func has(o Object, key string) bool { return o[key] != nil }

// present returns those of the keys that o has.
func present(o Object, keys ...string) []string {
	return slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return !has(o, key) })
}

// fill sets the defaults that o lacks.
func fill(o, defaults Object) {
	for key, value := range defaults {
		if !has(o, key) {
			o[key] = value
		}
	}
}

// carry gives each key of to the value that it has in from, or none.
func carry(to, from Object, keys ...string) {
	for _, key := range keys {
		if has(from, key) {
			to[key] = from[key]
		} else {
			delete(to, key)
		}
	}
}

// freeForm lists the fields whose keys are the user's, not the schema's.
var freeForm = []string{"labels", "annotations", "metadatas"}

// walk visits o and every object inside it, parents first, until visit fails.
func walk(o Object, field string, visit func(o Object, field string) error) error {
	if err := visit(o, field); err != nil {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(o)) {
		switch value := o[key].(type) {
		case Object:
			if slices.Contains(freeForm, key) {
				continue
			}
			if err := walk(value, field+"."+key, visit); err != nil {
				return err
			}
		case []any:
			for i, item := range items[Object](o, key) {
				if err := walk(item, fmt.Sprintf("%s.%s[%d]", field, key, i), visit); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// prune removes what the API does not store: nulls, empty lists and empty maps.
func prune(o Object) {
	maps.DeleteFunc(o, func(key string, value any) bool {
		switch value := value.(type) {
		case Object:
			prune(value)
			return len(value) == 0 && slices.Contains(freeForm, key)
		case []any:
			for _, item := range items[Object](o, key) {
				prune(item)
			}
			return len(value) == 0
		default:
			return value == nil
		}
	})
}

func encode(v any) []byte {
	encoded, err := json.Marshal(v)
	if err != nil {
		panic(err) // Documents hold only what was decoded from JSON.
	}
	return encoded
}

// merge applies a JSON merge patch to a copy of o.
func merge(o, patch Object) (Object, error) {
	encoded, err := jsonpatch.MergePatch(encode(o), encode(patch))
	if err != nil {
		return nil, fmt.Errorf("cannot merge: %w", err)
	}
	var merged Object
	err = json.Unmarshal(encoded, &merged)
	return merged, err
}

func fingerprint(v any) string {
	sum := sha256.Sum256(encode(v))
	return base64.URLEncoding.EncodeToString(sum[:8])
}

var pacific, _ = time.LoadLocation("America/Los_Angeles") // The zone is embedded.

func timestamp(t time.Time) string { return t.In(pacific).Format("2006-01-02T15:04:05.000-07:00") }
