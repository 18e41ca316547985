package gcp

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	comparisonPattern = regexp.MustCompile(`^\s*(AND\s+|OR\s+)?\(?\s*([\w.-]+)(\s*(?:!=|=|:)\s*|\s+(?:eq|ne)\s+)("[^"]*"|'[^']*'|[^\s()]+)\s*\)?\s*`)
	fieldNamePattern  = regexp.MustCompile(`^\s*(\w+|\*)\s*`)
)

// parseFilter handles a flat run of comparisons: =, !=, :*, eq and ne, joined
// by AND, OR or nothing. As in Google's grammar, OR binds tighter than AND.
func parseFilter(filter string) (func(Object) bool, error) {
	type test = func(Object) bool
	var groups [][]test
	for rest := strings.TrimSpace(filter); rest != ""; {
		parts := comparisonPattern.FindStringSubmatch(rest)
		if parts == nil {
			return nil, invalid("filter", filter, "Invalid list filter expression.")
		}
		rest = rest[len(parts[0]):]
		compare, err := parseComparison(parts[2], strings.TrimSpace(parts[3]), strings.Trim(parts[4], `"'`))
		if err != nil {
			return nil, invalid("filter", filter, "Invalid regular expression.")
		}
		if !strings.HasPrefix(parts[1], "OR") || groups == nil {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], compare)
	}
	return func(o Object) bool {
		return !slices.ContainsFunc(groups, func(group []test) bool {
			return !slices.ContainsFunc(group, func(t test) bool { return t(o) })
		})
	}, nil
}

func parseComparison(field, operator, operand string) (func(Object) bool, error) {
	if operator != "eq" && operator != "ne" {
		operand = strings.ReplaceAll(regexp.QuoteMeta(operand), `\*`, ".*")
	}
	pattern, err := regexp.Compile("^(?:" + operand + ")$")
	keys := strings.Split(field, ".")
	return func(o Object) bool {
		for _, key := range keys[:len(keys)-1] {
			o = child(o, key)
		}
		value := o[keys[len(keys)-1]]
		return (value != nil && pattern.MatchString(fmt.Sprint(value))) != (operator == "!=" || operator == "ne")
	}, err
}

// A fieldMask selects part of an answer. A nil mask selects everything.
type fieldMask map[string]fieldMask

// selectFields applies the fields parameter, as in "items(name,id),nextPageToken".
func selectFields(answer Object, fields string) (Object, error) {
	if fields == "" {
		return answer, nil
	}
	mask := fieldMask{}
	if rest, ok := mask.parseList(fields); !ok || rest != "" {
		return nil, invalid("fields", fields, "Invalid field selection.")
	}
	selected, _ := mask.apply(answer).(Object)
	return selected, nil
}

func (m fieldMask) parseList(s string) (rest string, ok bool) {
	for more := true; more; s, more = strings.CutPrefix(rest, ",") {
		if rest, ok = m.parseField(s); !ok {
			break
		}
	}
	return rest, ok
}

func (m fieldMask) parseField(s string) (rest string, ok bool) {
	parts := fieldNamePattern.FindStringSubmatch(s)
	if parts == nil {
		return s, false
	}
	name, rest := parts[1], s[len(parts[0]):]
	if !strings.HasPrefix(rest, "/") && !strings.HasPrefix(rest, "(") {
		m[name] = nil
		return rest, true
	}
	if m[name] == nil {
		m[name] = fieldMask{}
	}
	if rest[0] == '/' {
		return m[name].parseField(rest[1:])
	}
	if rest, ok = m[name].parseList(rest[1:]); !ok {
		return rest, false
	}
	return strings.CutPrefix(rest, ")")
}

func (m fieldMask) apply(value any) any {
	if _, all := m["*"]; all || m == nil {
		return value
	}
	switch value := value.(type) {
	case Object:
		selected := Object{}
		for key, inner := range m {
			if has(value, key) {
				selected[key] = inner.apply(value[key])
			}
		}
		return selected
	case []any:
		selected := make([]any, len(value))
		for i, item := range value {
			selected[i] = m.apply(item)
		}
		return selected
	default:
		return value
	}
}
