package main

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
)

// A section is the table of one object's fields.
type section struct {
	Path   string
	Fields []field
	Rules  []string

	schema extv1.JSONSchemaProps
}

type field struct{ Name, Type, Description string }

// sections describes an object and those within it. One that recurs is described
// once, at its shortest path, and linked from the other places.
func sections(path string, root extv1.JSONSchemaProps) []*section {
	all, byContent := []*section{{Path: path, schema: root}}, map[string]*section{}
	for i := 0; i < len(all); i++ {
		current := all[i]
		current.Rules = rules(current.schema)
		for _, name := range slices.Sorted(maps.Keys(current.schema.Properties)) {
			property := current.schema.Properties[name]
			if name == "resolve" {
				// The type is Crossplane's, and so is the text, which speaks of filling in the spec.
				property.Description = "Accepted, and has no effect."
			}
			item, typeName, suffix := unwrap(property)
			description := slices.Concat([]string{cell(property.Description)}, limits(item))
			if len(item.Properties) == 0 {
				typeName += scalarName(item)
			} else {
				content, _ := json.Marshal(item.Properties) //nolint:errchkjson // It was read from JSON.
				if byContent[string(content)] == nil {
					byContent[string(content)] = &section{Path: strings.TrimPrefix(current.Path+"."+name+suffix, "forProvider."), schema: item}
					all = append(all, byContent[string(content)])
				}
				typeName += fmt.Sprintf("[object](#%s)", anchor(byContent[string(content)].Path))
			}
			if slices.Contains(current.schema.Required, name) {
				typeName += ", required"
			}
			current.Fields = append(current.Fields, field{name, typeName, strings.TrimSpace(strings.Join(description, " "))})
		}
	}
	slices.SortFunc(all[1:], func(a, b *section) int { return strings.Compare(a.Path, b.Path) })
	return all
}

// unwrap returns what lists and maps hold, how to introduce it, and its place in a path.
func unwrap(s extv1.JSONSchemaProps) (item extv1.JSONSchemaProps, typeName, suffix string) {
	for {
		switch {
		case s.Items != nil:
			s, typeName, suffix = *s.Items.Schema, typeName+"list of ", suffix+"[]"
		case s.AdditionalProperties != nil && s.AdditionalProperties.Schema != nil:
			s, typeName, suffix = *s.AdditionalProperties.Schema, typeName+"map of ", suffix+"[]"
		default:
			return s, typeName, suffix
		}
	}
}

func scalarName(s extv1.JSONSchemaProps) string {
	if s.XIntOrString {
		return "integer or string"
	}
	return s.Type
}

func limits(s extv1.JSONSchemaProps) (sentences []string) {
	var values []string
	for _, value := range s.Enum {
		if text := strings.Trim(string(value.Raw), `"`); text != "" {
			values = append(values, text)
		}
	}
	if len(values) > 0 {
		sentences = append(sentences, "Values: "+codeList(values)+".")
	}
	number := func(n *float64) string { return strconv.FormatFloat(*n, 'f', -1, 64) }
	switch {
	case s.Minimum != nil && s.Maximum != nil:
		sentences = append(sentences, "Range: "+number(s.Minimum)+" to "+number(s.Maximum)+".")
	case s.Minimum != nil:
		sentences = append(sentences, "Minimum: "+number(s.Minimum)+".")
	case s.Maximum != nil:
		sentences = append(sentences, "Maximum: "+number(s.Maximum)+".")
	}
	return sentences
}

func rules(s extv1.JSONSchemaProps) (messages []string) {
	for _, rule := range s.XValidations {
		if message := cell(rule.Message); message != "" && !slices.Contains(messages, message) {
			messages = append(messages, message)
		}
	}
	return messages
}

var markdown = strings.NewReplacer("|", `\|`, "*", `\*`, "<", `\<`, "[", `\[`)

// cell puts text on one line, where it stays text.
func cell(text string) string { return markdown.Replace(strings.Join(strings.Fields(text), " ")) }

var outsideAnchors = regexp.MustCompile(`[^a-z0-9_-]`)

func anchor(heading string) string {
	return outsideAnchors.ReplaceAllString(strings.ToLower(heading), "")
}
