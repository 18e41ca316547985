package document

import "strings"

// Get returns the value at a dotted path if it is a T, and otherwise T's zero.
func Get[T any](object Object, path string) T {
	value, _ := Lookup(object, path).(T)
	return value
}

// Take is Get that also removes the value. Unlike Drop, it keeps an emptied parent.
func Take[T any](object Object, path string) T {
	parent, key := Split(path)
	holder := Get[Object](object, parent)
	value, _ := holder[key].(T)
	delete(holder, key)
	return value
}

// Set puts a value at a dotted path.
func Set(object Object, path string, value any) {
	parent, key := Split(path)
	Ensure(object, parent)[key] = value
}

// Split cuts a dotted path before its last key.
func Split(path string) (parent, key string) {
	dot := strings.LastIndex(path, ".")
	return path[:max(dot, 0)], path[dot+1:]
}

// Items returns a value of type T, or those in a list.
func Items[T any](value any) []T {
	if one, ok := value.(T); ok {
		return []T{one}
	}
	list, _ := value.([]any)
	var items []T
	for _, item := range list {
		if one, ok := item.(T); ok {
			items = append(items, one)
		}
	}
	return items
}
