package wire

import utiljson "k8s.io/apimachinery/pkg/util/json"

// An Object is a JSON object as Compute Engine sends or takes it.
type Object map[string]any

// UnmarshalJSON reads whole numbers as int64, so that large ones survive.
func (o *Object) UnmarshalJSON(data []byte) error {
	return utiljson.Unmarshal(data, (*map[string]any)(o))
}

// Get returns the value at a path, or nil.
func (o Object) Get(path ...string) any {
	for _, key := range path[:len(path)-1] {
		o, _ = o[key].(map[string]any)
	}
	return o[path[len(path)-1]]
}

// Text returns the string at a path, or "".
func (o Object) Text(path ...string) string {
	text, _ := o.Get(path...).(string)
	return text
}

// Set stores a value at a path, creating the objects on the way.
func (o Object) Set(value any, path ...string) {
	for _, key := range path[:len(path)-1] {
		next, ok := o[key].(map[string]any)
		if !ok {
			next = map[string]any{}
			o[key] = next
		}
		o = next
	}
	o[path[len(path)-1]] = value
}
