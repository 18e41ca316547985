package document

import (
	"maps"
	"slices"
	"strconv"

	"github.com/pmezard/go-difflib/difflib"
)

// Itemize breaks changes of whole lists and objects down into single values. Items
// that only moved because others came or went are left out. A removed item has its
// old index, and any other its new one.
func Itemize(changes []Change) []Change {
	var out []Change
	for _, change := range changes {
		out = itemize(out, change)
	}
	return out
}

func itemize(out []Change, c Change) []Change {
	wantList, wantIsList := c.Want.([]any)
	haveList, haveIsList := c.Have.([]any)
	if (wantIsList || c.Want == nil) && (haveIsList || c.Have == nil) {
		return itemizeList(out, c.Path, wantList, haveList)
	}
	want, _ := c.Want.(Object)
	have, _ := c.Have.(Object)
	if len(want)+len(have) == 0 || (c.Want != nil && c.Have != nil) {
		return append(out, c)
	}
	for _, key := range slices.Concat(slices.Sorted(maps.Keys(want)), slices.Sorted(maps.Keys(have))) {
		out = itemize(out, Change{Path: Child(c.Path, key), Want: want[key], Have: have[key]})
	}
	return out
}

func itemizeList(out []Change, path string, want, have []any) []Change {
	rendered := func(list []any) []string {
		texts := make([]string, len(list))
		for i, item := range list {
			texts[i] = Render(item)
		}
		return texts
	}
	at := func(i int) string { return path + "[" + strconv.Itoa(i) + "]" }
	for _, op := range difflib.NewMatcher(rendered(have), rendered(want)).GetOpCodes() {
		for i, j := op.I1, op.J1; op.Tag != 'e' && (i < op.I2 || j < op.J2); i, j = i+1, j+1 {
			switch {
			case j >= op.J2:
				out = itemize(out, Change{Path: at(i), Have: have[i]})
			case i >= op.I2:
				out = itemize(out, Change{Path: at(j), Want: want[j]})
			default:
				out = append(out, Itemize(diff(nil, at(j), want[j], have[j]))...)
			}
		}
	}
	return out
}
