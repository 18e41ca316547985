package terraform

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

// unflatten reads the attributes of a resource that has not been refreshed since
// Terraform 0.11: x.# is the length of a list, x.% the size of a map, and every value is text.
func unflatten(flat map[string]string) document.Object {
	object := document.Object{}
	for name, below := range byFirstStep(flat) {
		object[name] = unflattenValue(below)
	}
	return object
}

func unflattenValue(flat map[string]string) any {
	_, isList := flat["#"]
	_, isMap := flat["%"]
	text, isScalar := flat[""]
	switch {
	case isList:
		delete(flat, "#")
		items := byFirstStep(flat)
		list := make([]any, 0, len(items))
		for _, index := range slices.SortedFunc(maps.Keys(items), byNumber) {
			list = append(list, unflattenValue(items[index]))
		}
		return list
	case isMap:
		delete(flat, "%")
		entries := document.Object{}
		for key, value := range flat {
			entries[key] = value
		}
		return entries
	case isScalar && text == "0":
		return float64(0)
	case isScalar && text == "false":
		return false
	case isScalar:
		return text
	}
	return unflatten(flat)
}

func byFirstStep(flat map[string]string) map[string]map[string]string {
	groups := map[string]map[string]string{}
	for key, value := range flat {
		first, rest, _ := strings.Cut(key, ".")
		if groups[first] == nil {
			groups[first] = map[string]string{}
		}
		groups[first][rest] = value
	}
	return groups
}

// byNumber orders a list by its indexes, and a set by its hashes.
func byNumber(a, b string) int {
	x, _ := strconv.Atoi(a)
	y, _ := strconv.Atoi(b)
	return x - y
}
