// Package driver is the contract between the engine and the backends, and all
// of the engine that a backend imports.
//
// A backend describes each kind with a Definition and serves it with a Client.
// Throughout, P is a kind's Parameters, O its Observation, and W the backend's
// own form of the object. NewKind hides these types, so that the engine is
// compiled once for all kinds.
package driver

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// A Definition describes one kind.
type Definition[P, O, W any] struct {
	Traits

	// New is the kind's generated constructor.
	New func() traffic.ManagedOf[P, O]
	// Client returns the kind's client on a session that Backend opened. It is
	// called once for each connection.
	Client func(Session) Client[P, O, W]
	// LinkValue is what a reference to a resource of this kind resolves to.
	LinkValue func(*O) string
	// Secrets lists the secret values that the parameters call for.
	Secrets func(*P) []SecretField
}

// Traits are the part of a Definition that does not depend on the kind's types.
// Paths are JSON paths under forProvider.
type Traits struct {
	// Backend opens the connection.
	Backend *Backend
	// Collection is shared by kinds whose objects compete for the same names.
	// The default is the kind.
	Collection string
	// LocationPath is the field that holds the project or namespace, if any. The
	// engine defaults it, confines it, puts it in Key and leaves it out of comparisons.
	LocationPath string
	// SublocationPath is the field that holds a second level, such as a region. See Key.
	SublocationPath string

	// Immutable lists the fields that the backend cannot update. See also Capabilities.ImmutableChanges.
	Immutable []string
	// ReplaceAdvice is added to the message about a change to an immutable field.
	ReplaceAdvice string
	// ImmutableMark means that the mark can be written only at creation, so that
	// an adopted object is held by its id alone.
	ImmutableMark bool
	// SetAfterCreate lists the top-level fields that Create cannot set. The engine
	// sends them with Update next, and the resource is not Ready until they have landed.
	SetAfterCreate []string
	// Rotates means that a changed secret is rolled out by creating a successor
	// under a new name and deleting the old object once nothing uses it.
	Rotates bool

	// Shared lists fields that others may set: "labels.*" for each key of a map, or
	// a single field. The engine keeps a value that it never wrote and that the spec does not name.
	Shared []string
	// Protections are top-level fields that guard the object. They are shared, and an
	// object is not replaced while it has one that its successor would silently lack.
	Protections []string
	// ItemKeys are the fields, besides name, that identify an item of a list for
	// spec.ignoreFields, such as "group" or "destination".
	ItemKeys []string

	// Links maps the JSON name of each field that takes references, at whatever
	// depth, to what it may refer to. The engine replaces xRef, xRefs and
	// xSelector with the value of x before a client sees the parameters.
	Links map[string]Link
	// Link spells an object's name, or a link to it, as a resolved reference does.
	// The default returns the text as it is.
	Link func(location, nameOrLink string) string
	// LinkField is the field whose value a link holds in place of the object's
	// name, such as a Route's host.
	LinkField string
	// AddressField holds an IP address, which a link may give as well as the name.
	AddressField string

	// Import and Tree are for the plugin's commands of those names.
	Import Import
	Tree   Tree
}

// A Link is a field that can be filled from other resources.
type Link struct {
	Kinds []schema.GroupVersionKind
	// Many is true for a list.
	Many bool
}
