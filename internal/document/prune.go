package document

import (
	"reflect"

	"k8s.io/apimachinery/pkg/runtime"
)

// Prune lets a function on T remove fields from a tree, by setting pointers to
// nil. The rest of the tree stays as it was written, unknown fields included. A
// tree that does not fit T is left alone, for admission to name the fault.
func Prune[T any](object Object, prune func(*T)) {
	typed := new(T)
	if runtime.DefaultUnstructuredConverter.FromUnstructured(object, typed) == nil {
		prune(typed)
		dropNil(object, reflect.ValueOf(typed))
	}
}

func dropNil(tree any, typed reflect.Value) {
	typed = reflect.Indirect(typed)
	switch tree := tree.(type) {
	case []any:
		for i := 0; typed.Kind() == reflect.Slice && i < min(len(tree), typed.Len()); i++ {
			dropNil(tree[i], typed.Index(i))
		}
	case Object:
		if !typed.IsValid() {
			return
		}
		for _, field := range Fields(typed.Type()) {
			if tree[field.Key] == nil {
				continue
			}
			if value := typed.FieldByIndex(field.Index); value.Kind() == reflect.Pointer && value.IsNil() {
				delete(tree, field.Key)
			} else {
				dropNil(tree[field.Key], value)
			}
		}
	}
}
