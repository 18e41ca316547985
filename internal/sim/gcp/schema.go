package gcp

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// A schema describes a value or a parameter in the discovery document.
type schema struct {
	Ref                  string             `json:"$ref"`
	Type                 string             `json:"type"`
	Format               string             `json:"format"`
	Pattern              string             `json:"pattern"`
	Enum                 []string           `json:"enum"`
	Location             string             `json:"location"`
	ReadOnly             bool               `json:"readOnly"`
	Items                *schema            `json:"items"`
	Properties           map[string]*schema `json:"properties"`
	AdditionalProperties *schema            `json:"additionalProperties"`

	compile sync.Once
	pattern *regexp.Regexp
}

func (s *schema) checkParameter(name, value string) error {
	if s.Type == "boolean" && value != "true" && value != "false" {
		return invalid(name, value, "Must be true or false.")
	}
	return s.checkText(name, value)
}

func (s *schema) checkText(field, value string) error {
	s.compile.Do(func() {
		if s.Pattern != "" {
			s.pattern = regexp.MustCompile(`^(?:` + s.Pattern + `)$`)
		}
	})
	switch {
	case s.Enum != nil && !slices.Contains(s.Enum, value):
		return invalid(field, value, "Must be one of "+strings.Join(s.Enum, ", ")+".")
	case s.pattern != nil && !s.pattern.MatchString(value):
		return invalid(field, value, "Must be a match of regex '"+s.Pattern+"'")
	case !fitsFormat(s.Format, value):
		return invalid(field, value, "Must be of type "+s.Format+".")
	}
	return nil
}

func fitsFormat(format, value string) bool {
	var err error
	switch format {
	case "int32":
		_, err = strconv.ParseInt(value, 10, 32)
	case "int64":
		_, err = strconv.ParseInt(value, 10, 64)
	case "uint32":
		_, err = strconv.ParseUint(value, 10, 32)
	case "uint64":
		_, err = strconv.ParseUint(value, 10, 64)
	case "byte":
		_, err = base64.URLEncoding.DecodeString(strings.NewReplacer("+", "-", "/", "_").Replace(value))
	}
	return err == nil
}

type validator struct {
	schemas          map[string]*schema
	dropInvalidEnums bool
}

// conform checks a value and returns it as the API would store it. Objects and
// lists are changed in place. Nulls stay, since they mean something to a patch.
func (v validator) conform(value any, s *schema, field string) (any, error) {
	if s.Ref != "" {
		s = v.schemas[s.Ref]
	}
	switch typed := value.(type) {
	case nil:
		return value, nil
	case Object:
		if s.Type == "object" {
			return value, v.conformObject(typed, s, field)
		}
	case []any:
		if s.Type == "array" {
			return value, v.conformList(typed, s.Items, field)
		}
	case bool:
		if s.Type == "boolean" {
			return value, nil
		}
	case string:
		if s.Type == "string" {
			return v.conformText(typed, s, field)
		}
	case json.Number:
		if s.Format == "int64" || s.Format == "uint64" {
			return typed.String(), s.checkText(field, typed.String())
		}
		if n, err := typed.Float64(); err == nil && (s.Type == "integer" || s.Type == "number") {
			return n, s.checkText(field, strconv.FormatFloat(n, 'f', -1, 64))
		}
	}
	return nil, invalid(field, value, "Must be of type "+s.Type+".")
}

func (v validator) conformText(value string, s *schema, field string) (any, error) {
	err := s.checkText(field, value)
	if err != nil && (value == "" || s.Enum != nil && v.dropInvalidEnums) {
		// Clients spell "unset" as "", as in the scheme of a Private Service Connect rule.
		return nil, nil
	}
	return value, err
}

func (v validator) conformObject(o Object, s *schema, field string) (err error) {
	for _, key := range slices.Sorted(maps.Keys(o)) {
		property := cmp.Or(s.Properties[key], s.AdditionalProperties)
		if property == nil {
			return refusal(http.StatusBadRequest, "invalid", "Invalid JSON payload received. Unknown name %q at '%s': Cannot find field.", key, field)
		}
		if o[key], err = v.conform(o[key], property, field+"."+key); err != nil {
			return err
		}
		if property.ReadOnly {
			delete(o, key)
		}
	}
	return nil
}

func (v validator) conformList(list []any, s *schema, field string) (err error) {
	for i := range list {
		at := fmt.Sprintf("%s[%d]", field, i)
		if list[i], err = v.conform(list[i], s, at); err != nil {
			return err
		}
		if list[i] == nil {
			return invalid(at, nil, "A list cannot hold an empty value.")
		}
	}
	return nil
}
