package terraform

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	upjet "github.com/crossplane/upjet/v2/pkg/resource/json"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer/source"
)

const (
	stateVersion = 4
	howToExport  = `run "terraform show -json" or "terraform state pull" in the configuration's folder`
)

// An instance is one object of a managed resource, from either format.
type instance struct {
	address, resourceType string
	tainted, deposed      bool
	// decode returns the attributes, and the values among them that Terraform marks as sensitive.
	decode func() (attributes document.Object, sensitive []any, err error)
}

// envelope has the top level of a state file, of show's output, and of the files that get mistaken for them.
type envelope struct {
	upjet.StateV4

	FormatVersion string              `json:"format_version"`
	Values        *tfjson.StateValues `json:"values"`

	PlannedValues *struct{} `json:"planned_values"`
	Backend       *struct{} `json:"backend"`
	Encryption    string    `json:"encryption_version"`
}

func readInstances(file *source.File) ([]instance, error) {
	switch {
	case bytes.HasPrefix(file.Text, []byte("PK")):
		return nil, fmt.Errorf("%s is a saved plan or another archive, not a state: %s", file.Name, howToExport)
	case len(bytes.TrimSpace(file.Text)) == 0:
		return nil, fmt.Errorf("%s is empty: %s", file.Name, howToExport)
	}
	var e envelope
	if err := upjet.JSParser.Unmarshal(file.Text, &e); err != nil {
		return nil, malformed(file)
	}
	var problem string
	switch {
	case e.PlannedValues != nil:
		problem = "this is a plan, not a state: " + howToExport + ", without a plan file"
	case e.Encryption != "", e.Backend != nil:
		problem = "this file is encrypted or only points at a remote state: " + howToExport
	case strings.HasPrefix(e.FormatVersion, "0."), strings.HasPrefix(e.FormatVersion, "1."):
		if e.Values == nil {
			return nil, nil
		}
		return shownInstances(e.Values.RootModule), nil
	case e.FormatVersion != "":
		problem = fmt.Sprintf("format_version %q is unknown; versions 0.x and 1.x can be read", e.FormatVersion)
	case e.Version == stateVersion:
		return storedInstances(e.Resources), nil
	case e.Version == 0:
		problem = "this is not a Terraform state, as it has no version: " + howToExport
	case e.Version < stateVersion:
		problem = fmt.Sprintf("state version %d is from before Terraform 0.12: upgrade it with \"terraform refresh\" of 0.12 or later", e.Version)
	default:
		problem = fmt.Sprintf("state version %d is unknown; version %d can be read: try the output of \"terraform show -json\"", e.Version, stateVersion)
	}
	return nil, fmt.Errorf("%s: %s", file.Name, problem)
}

// malformed places a fault with the standard decoder. The fast one's own message
// quotes the text around the fault, which may be a secret.
func malformed(file *source.File) error {
	var outline struct {
		Version   uint64
		Resources []struct{ Instances []struct{} }
		Values    struct{}
	}
	err := json.Unmarshal(file.Text, &outline)
	offset, problem := int64(0), "this is not a Terraform state"
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset, problem = syntax.Offset, "this is not valid JSON"
		if strings.HasPrefix(syntax.Error(), "unexpected end") {
			problem = "the JSON ends early, so the file is truncated"
		}
	} else if mistyped, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		offset, problem = mistyped.Offset, problem+", as "+mistyped.Value+" is the wrong type here"
	}
	before := file.Text[:offset]
	line, column := bytes.Count(before, []byte("\n"))+1, max(1, len(before)-bytes.LastIndexByte(before, '\n')-1)
	return fmt.Errorf("%s:%d:%d: %s: %s", file.Name, line, column, problem, howToExport)
}

func storedInstances(resources []upjet.ResourceStateV4) []instance {
	var instances []instance
	for _, resource := range resources {
		if resource.Mode == string(tfjson.DataResourceMode) {
			continue
		}
		for _, stored := range resource.Instances {
			instances = append(instances, instance{
				address:      address(resource.Module, resource.Type, resource.Name, stored.IndexKey),
				resourceType: resource.Type,
				tainted:      stored.Status == "tainted",
				deposed:      stored.Deposed != "",
				decode:       func() (document.Object, []any, error) { return decodeStored(resource.Type, &stored) },
			})
		}
	}
	return instances
}

func decodeStored(resourceType string, stored *upjet.InstanceObjectStateV4) (document.Object, []any, error) {
	var attributes document.Object
	if stored.AttributesRaw == nil {
		attributes = unflatten(stored.AttributesFlat)
	} else if upjet.JSParser.Unmarshal(stored.AttributesRaw, &attributes) != nil {
		return nil, nil, errors.New("attributes must be an object")
	}
	if resourceType == manifestType {
		// An attribute of no fixed type is stored beside its type.
		for name, attribute := range attributes {
			if typed, ok := attribute.(document.Object); ok && typed["type"] != nil {
				attributes[name] = typed["value"]
			}
		}
	}
	sensitive, err := valuesAtPaths(attributes, stored.AttributeSensitivePaths)
	return attributes, sensitive, err
}

func shownInstances(module *tfjson.StateModule) []instance {
	if module == nil {
		return nil
	}
	var instances []instance
	for _, resource := range module.Resources {
		if resource == nil || resource.Mode == tfjson.DataResourceMode {
			continue
		}
		instances = append(instances, instance{
			// Terraform 0.12 leaves the module and the key out of a resource's own address.
			address:      address(module.Address, resource.Type, resource.Name, resource.Index),
			resourceType: resource.Type,
			tainted:      resource.Tainted,
			deposed:      resource.DeposedKey != "",
			decode: func() (document.Object, []any, error) {
				sensitive, err := valuesUnderMask(resource.AttributeValues, resource.SensitiveValues)
				return resource.AttributeValues, sensitive, err
			},
		})
	}
	for _, child := range module.ChildModules {
		instances = append(instances, shownInstances(child)...)
	}
	return instances
}

func address(module, resourceType, name string, key any) string {
	text := strings.TrimPrefix(module+"."+resourceType+"."+name, ".")
	switch key := key.(type) {
	case string:
		return text + "[" + strconv.Quote(key) + "]"
	case float64:
		return text + "[" + strconv.Itoa(int(key)) + "]"
	}
	return text
}

var instanceKeys = regexp.MustCompile(`\[(\d+|"(\\.|[^"\\])*")\]`)

// block is the address of the resource block that declares the instance.
func (in instance) block() string { return instanceKeys.ReplaceAllLiteralString(in.address, "") }
