// Package terraform reads the objects in a Terraform or OpenTofu state.
package terraform

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer"
	"github.com/provider-traffic/provider-traffic/internal/importer/source"
	"github.com/provider-traffic/provider-traffic/internal/parallel"
)

// manifestType can hold any kind of a cluster.
const manifestType = "kubernetes_manifest"

type converter func(*conversion) error

// byProvider converts the types that definitions name, by the first word of the type.
var byProvider = map[string]converter{"google": google, "oneandone": loadBalancer, "rancher2": rancher}

// byType converts the types that need code of their own.
var byType = map[string]converter{
	"google_compute_global_network_endpoint": googleEndpoint,
	"istio_destination_rule":                 destinationRule,
	"openshift_route":                        route,
	manifestType:                             kubernetesManifest,
}

var kindsByType = sync.OnceValue(func() map[string]*catalog.Kind {
	kinds := map[string]*catalog.Kind{}
	for _, kind := range catalog.All() {
		for _, resourceType := range kind.Import.TerraformTypes {
			kinds[resourceType] = kind
		}
	}
	return kinds
})

// converterOf returns nil for a type that cannot be imported.
func converterOf(resourceType string) converter {
	if convert := byType[resourceType]; convert != nil || kindsByType()[resourceType] == nil {
		return convert
	}
	provider, _, _ := strings.Cut(resourceType, "_")
	return byProvider[provider]
}

// Types lists the resource types that are imported as a kind.
func Types(kind *catalog.Kind) []string {
	types := slices.DeleteFunc(slices.Clone(kind.Import.TerraformTypes), func(name string) bool { return converterOf(name) == nil })
	if kind.OnCluster() {
		types = append(types, manifestType)
	}
	slices.Sort(types)
	return types
}

// An Import is the objects of one state.
type Import struct {
	importer.Batch

	instances []instance
	// endpoints holds the addresses that became part of another object.
	endpoints []string
}

// A conversion turns one instance into an object, an endpoint, or only notes.
type conversion struct {
	importer.Batch

	address    string
	kind       *catalog.Kind
	attributes document.Object
	object     *importer.Object
	endpoint   *importer.Endpoint
	unmapped   []string
}

// Read converts a state file or the output of "terraform show -json". Unless
// showSensitive is set, it also leaves out the ordinary fields that hold a value
// which Terraform marks as sensitive.
func Read(file *source.File, showSensitive bool) (*Import, error) {
	instances, err := readInstances(file)
	if err != nil {
		return nil, err
	}
	conversions, err := parallel.Map(instances, func(in instance) (*conversion, error) {
		c := &conversion{address: in.address}
		if err := c.run(in, showSensitive); err != nil {
			return nil, fmt.Errorf("%s: %s: %w", file.Name, in.address, err)
		}
		c.attributes = nil // A large state need not stay in memory twice.
		return c, nil
	})
	if err != nil {
		return nil, err
	}
	result := &Import{instances: instances}
	var endpoints []importer.Endpoint
	for _, c := range conversions {
		result.Notes = append(result.Notes, c.Notes...)
		if c.object != nil {
			result.Objects = append(result.Objects, c.object)
		}
		if c.endpoint != nil {
			endpoints = append(endpoints, *c.endpoint)
		}
	}
	result.endpoints = result.Attach(endpoints)
	return result, nil
}

func (c *conversion) run(in instance, showSensitive bool) error {
	convert := converterOf(in.resourceType)
	switch {
	case convert == nil:
		c.notef("skipped: no kind stands for this type")
		return nil
	case in.deposed:
		c.notef("skipped a deposed object, which Terraform has yet to destroy")
		return nil
	case in.tainted:
		c.notef("it is tainted, so Terraform may have left it half made")
	}
	attributes, sensitiveValues, err := in.decode()
	if err != nil {
		return err
	}
	sensitive := map[string]bool{}
	if !showSensitive {
		texts(sensitive, sensitiveValues)
	}
	c.kind, c.attributes = kindsByType()[in.resourceType], attributes
	if err := convert(c); err != nil {
		return err
	}
	if len(c.unmapped) > 0 {
		slices.Sort(c.unmapped)
		c.notef("not carried over: %s", strings.Join(c.unmapped, ", "))
	}
	if c.object == nil {
		return nil
	}
	if c.object.ExternalName == "" {
		return errors.New("it has no name or id")
	}
	c.object.RequireSecrets()
	if len(sensitive) > 0 {
		if withheld := withhold(c.object.Parameters, "", sensitive); len(withheld) > 0 {
			slices.Sort(withheld)
			c.object.IgnoreFields = append(c.object.IgnoreFields, withheld...)
			c.notef("left out and put in ignoreFields, as Terraform marks the value sensitive (--show-sensitive keeps it): %s", strings.Join(withheld, ", "))
		}
	}
	return nil
}

func (c *conversion) notef(format string, args ...any) { c.Notef(c.address, format, args...) }

// take removes an attribute that holds text.
func (c *conversion) take(name string) string { return document.Take[string](c.attributes, name) }

// fit makes the conversion's object from a tree of attributes. Attributes that
// only report, being in the kind's observation or among computed, go silently.
func (c *conversion) fit(tree document.Object, meantZeros []string, computed ...string) (*importer.Object, error) {
	fitter := importer.Fitter{Terraform: true, MeantZeros: meantZeros}
	parameters, err := fitter.Fit(c.kind.Parameters, tree)
	if err != nil {
		return nil, err
	}
	for _, path := range fitter.Unknown {
		if c.kind.Observation.Like(path) == nil && !slices.Contains(computed, path[strings.LastIndex(path, ".")+1:]) {
			c.unmapped = append(c.unmapped, path)
		}
	}
	c.object = &importer.Object{Origin: c.address, Kind: c.kind, Parameters: parameters, Secrets: fitter.Secrets}
	return c.object, nil
}

// block returns the object in a list of one, or nil.
func block(parent document.Object, name string) document.Object {
	if blocks := document.Items[document.Object](parent[name]); len(blocks) > 0 {
		return blocks[0]
	}
	return nil
}
