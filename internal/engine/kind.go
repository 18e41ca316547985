// Package engine holds the rules that every kind follows: ownership, drift,
// caching, operations, references, secrets and back-off. It knows no backend.
//
// This file is the contract that backends fulfil. Throughout, P is a kind's
// Parameters, O its Observation, and W the backend's own form of the object.
package engine

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A Definition describes one kind. Paths are JSON paths under forProvider.
// Its address is a Kind.
type Definition[P, O, W any] struct {
	// New is the kind's generated constructor.
	New func() traffic.ManagedOf[P, O]
	// Backend opens the connection.
	Backend *Backend
	// Client returns the kind's client on a session that Backend opened. It is
	// called once for each connection.
	Client func(Session) Client[P, O, W]

	// Collection is shared by kinds whose objects compete for the same names.
	// The default is the kind.
	Collection string
	// LocationPath is the field that holds the project or namespace, if any. The
	// engine defaults it, confines it, puts it in Key and leaves it out of comparisons.
	LocationPath string
	// Fixed lists the fields that the backend cannot update. See also Fixer.
	Fixed []string
	// ReplaceAdvice is added to the message about a changed fixed field.
	ReplaceAdvice string
	// MarkFixed means that the mark can be written only at creation, so that an
	// adopted object is held by its id alone.
	MarkFixed bool
	// Rotates means that a changed secret is rolled out by creating a successor
	// under a new name and deleting the old object once nothing uses it.
	Rotates bool
	// Shared lists fields that others may set: "labels.*" for each key of a map,
	// or a single field. The engine keeps a value that it never wrote, unless the
	// spec names the field, even with a value that Settle drops, such as "".
	Shared []string
	// ItemKeys are the fields, besides name, that identify an item of a list for
	// spec.ignoreFields, such as "group" or "destination".
	ItemKeys []string

	// Links maps the JSON name of each field that takes references, at whatever
	// depth, to what it may refer to. The engine replaces xRef, xRefs and
	// xSelector with the value of x before a client sees the parameters.
	Links map[string]Link
	// LinkValue is what a reference to a resource of this kind resolves to.
	LinkValue func(*O) string
	// Link spells an object's name, or any link to it, as a resolved reference has
	// it. Nil means the text as it is.
	Link func(location, nameOrLink string) string
	// LinkField is the field whose value a link holds in place of the object's
	// name, such as a Route's host.
	LinkField string
	// AddressField holds an IP address, which a link may give as well as the name.
	AddressField string
	// Secrets lists the secret values that the parameters call for.
	Secrets func(*P) []SecretField

	// Import and Tree are for the plugin's commands of those names.
	Import Import
	Tree   Tree
}

// Import says how objects that other tools describe become resources of a kind.
type Import struct {
	// TerraformTypes lists the resource types that hold the kind's objects, or parts of them.
	TerraformTypes []string
	// TerraformZeros lists the fields in which a zero in Terraform's state is a
	// value, and differs from our default. An index is written [*].
	TerraformZeros []string
	// Manifests lists the kinds that the objects have on a target cluster.
	Manifests []schema.GroupKind
	// RequiredSecrets lists, for each block, the secrets that it cannot be managed
	// without and that backends never show. The block "" is the whole object.
	RequiredSecrets map[string][]string
	// OmitEmpty lists the top-level fields that are left to others when unset. An
	// import drops an empty one, which would remove what they add later.
	OmitEmpty []string
	// Prune, if set, removes what a backend reports but a spec may not or need not
	// say. It adds nothing, and what it removes is not drift.
	Prune func(parameters document.Object)
}

// Tree says where a kind's objects lie on the path of a request.
type Tree struct {
	Stage Stage
	// Entry means that requests come from the object to those that point at it,
	// as from an address to its forwarding rules.
	Entry bool
	// HostsField holds the host or hosts, perhaps with wildcards, that the object applies to.
	HostsField string
	// NameLinks lists what the object points at besides its Links.
	NameLinks []NameLink
}

// A NameLink is a field that points at objects on the same target, and takes no reference.
type NameLink struct {
	// Path is the end of the field's path, at whatever depth. The field holds
	// "name" or "namespace/name", an object with those two fields, or a list of either.
	Path  string
	Kinds []schema.GroupVersionKind
	// ByHost means that the field holds a host, which is matched against the kinds' HostsField.
	ByHost bool
}

// A Stage is a step on the path of a request.
type Stage int

// The stages, in the order of a request. Zero is no stage, so that a test can tell a kind that has none.
const (
	StageDNS Stage = iota + 1
	StageAddress
	StageForwardingRule
	StageProxy
	StageURLMap
	StageBackend
	StageEndpointGroup
	StageLoadBalancer
	StageIngress
	StageGateway
	StageRouting
	StageService
	StageTrafficPolicy
	// StageAttachment is for what other objects use and no request passes, such as a certificate.
	StageAttachment
)

// A Link is a field that can be filled from other resources.
type Link struct {
	Kinds []schema.GroupVersionKind
	// Many is true for a list.
	Many bool
}

// A SecretField is one value that comes from a Secret in the resource's namespace.
type SecretField struct {
	// ID names the value in Request.Secrets, Remote.SecretDigests and drift, such as "tls.key".
	ID string
	// Path is the field that holds the reference. It is left out of comparisons.
	Path string
	// Secret is the Secret and key.
	Secret traffic.SecretKeyReference
	// Optional lets the key be missing from the Secret.
	Optional bool
}

// Secrets holds secret values by SecretField.ID. Line ends are LF and outer
// white space is trimmed; PEM text ends in one newline.
type Secrets map[string]string

// A Key says where an object is.
type Key struct {
	// Location is the project or namespace. It is empty on backends without them.
	Location string
	// Name is the external name, as the user wrote it: escape it.
	Name string
	// Resource is the name of the managed resource.
	Resource string
	// Deleting is set while the resource is being deleted. Only then does a
	// missing CRD, or Rancher's 403 with an empty list, count as absence.
	Deleting bool
}

// A Client reaches one kind of object on one connection. It is used
// concurrently. It never sleeps, polls or resends a write, and it classifies
// its errors with package fault. It must not modify a W that it is given.
type Client[P, O, W any] interface {
	// Get reads an object live. It returns nil, nil only if the backend said that
	// this very object does not exist.
	Get(ctx context.Context, key Key) (*W, error)
	// List returns every object in a location, or an error: never a part. The
	// cursor is for a Watcher, and otherwise empty. One malformed object must
	// fail in Describe, not here.
	List(ctx context.Context, location string) (objects []*W, cursor string, err error)
	// Name returns an object's external name.
	Name(object *W) string
	// Describe maps an object to our terms, with no request. Equal objects must
	// give equal results, so sort what the backend returns in any order. The
	// result must share no memory that Settle may change with the object.
	Describe(object *W) (Remote[P, O], error)
	// Settle rewrites want and have, both private copies, so that they are equal
	// as JSON exactly when they mean the same: it fills in defaults, unifies
	// spellings, sorts sets, and copies into want what is unmanaged when unset.
	// Have is nil before creation. The settled want is what gets written, and an
	// empty list equals a missing one. Settle runs on every reconcile and on
	// every resource at start-up, so it must cache any look-up that it needs.
	// It returns a fault.Invalid error for input that cannot work, and is not
	// called while deleting.
	Settle(ctx context.Context, key Key, want, have *P, secrets Secrets) error
	// Create sends one create request, which carries the mark. What a create
	// cannot set shows as drift and reaches Update next. A taken name is fault.Exists.
	Create(ctx context.Context, request Request[P]) (Result[W], error)
	// Update takes one step from live towards the request; the engine calls
	// again, after a fresh read, while drift remains. Each step must remove or
	// change some of the drift. It is never called on a busy object or for a fixed field.
	Update(ctx context.Context, request Request[P], live *W) (Result[W], error)
	// Delete deletes live, which is ours. An object that is gone already is Result.Gone.
	Delete(ctx context.Context, key Key, live *W) (Result[W], error)
}

// Remote is an object in our terms.
type Remote[P, O any] struct {
	// ID tells apart two objects that had the same name.
	ID string
	// Mark is the mark that the object carries, or zero.
	Mark Mark
	// Parameters is the spec that would produce the object, without the mark,
	// without secrets, and without labels that the server adds.
	Parameters P
	// Observation becomes status.atProvider.
	Observation O
	// SecretDigests holds the Digest of each secret that the backend reveals (or
	// reveals the hash of), and "" for one that it shows to be unset. For an ID
	// without an entry the engine remembers what it last sent.
	SecretDigests map[string]string
	// Confidential lists secret values that the object holds, to be kept out of messages.
	Confidential []string
	// NotReady says why the object is not usable. Empty means Ready.
	NotReady string
	// Note is shown on the Ready condition of a usable object.
	Note string
	// Busy means that the backend is working on the object, creating or removing
	// it included. The engine reads it again soon and sends no write meanwhile.
	Busy bool
	// Stillborn means that the create failed and left an object that never served.
	// The engine deletes it and creates again, whatever the replace policy.
	Stillborn bool
	// Writer names who last changed the object other than us, if that is known.
	Writer string
	// Address and Host become connection details.
	Address, Host string
	// Expires is when a certificate runs out.
	Expires time.Time
}

// A Request asks for an object to be created or changed.
type Request[P any] struct {
	Key
	// Mark must be on the object after the write.
	Mark Mark
	// Want is the whole desired object: references resolved, settled, and holding
	// the live values of ignored fields and of others' shared fields.
	Want *P
	// Have is the settled live object. It is nil for Create.
	Have *P
	// Secrets holds the secrets that the spec calls for. A live secret that is
	// not among them stays, unless Changed has its ID: then it must go.
	Secrets Secrets
	// Changed lists the paths and secret IDs that differ.
	Changed document.Paths
	// Remark is set when the live object lacks Mark, because it is being adopted.
	// Changed may then be empty.
	Remark bool
}

// A Result is what a write returned.
type Result[W any] struct {
	// Object is the whole object after the write, if the reply held it. It saves a read.
	Object *W
	// Operation names a change that is still running. See Operator.
	Operation string
	// Gone means that a delete is complete.
	Gone bool
}

// A Watcher is a Client whose backend streams changes. Other clients are listed at intervals.
//
// The engine also takes a Watcher's writes to be conditional: Create fails on a
// taken name, and Update and Delete fail as fault.Stale unless live is still the
// current version, and Update to write the whole object. It spends fewer requests on that account.
type Watcher[W any] interface {
	// Watch reports changes after the cursor until the stream ends, which it must
	// do within minutes. It returns the cursor to go on from. After an error the
	// engine lists again; an expired cursor is fault.Stale.
	Watch(ctx context.Context, location, cursor string, report func(object *W, deleted bool)) (string, error)
}

// An Operator is a Client whose writes return operations.
type Operator interface {
	// Poll reads an operation once, without waiting. With done, err is the
	// operation's own failure; without, it is a failure to read it. An operation
	// that the backend no longer knows is done.
	Poll(ctx context.Context, location, operation string) (done bool, err error)
}

// A Finder is a Client whose backend assigns names. Create must return the
// object, and is not repeated until Find has shown that it had no effect.
type Finder[P, W any] interface {
	// Find searches live for the object that carries the mark, and failing that
	// for one whose presence should stop the settled spec from being created.
	// The mark is zero if no object can carry it. While deleting, the spec is not settled.
	Find(ctx context.Context, location string, mark Mark, spec *P) (*W, error)
}

// A Fixer is a Client on which some changes are impossible depending on the values.
type Fixer[P any] interface {
	// FixedChanges returns the paths whose change needs a new object.
	FixedChanges(want, have *P) []string
}

// A Pointer is a Client whose objects point at other remote objects, which a
// tenant must own or be allowed to share. It is asked only before a write.
type Pointer[P any] interface {
	// Referents lists what settled parameters point at.
	Referents(ctx context.Context, key Key, parameters *P) ([]Referent, error)
}

// A Referent is a remote object that parameters point at.
type Referent struct {
	// Path is the field that points at it.
	Path string
	// Names are matched against sharedObjects. The first is canonical and is shown.
	Names []string
	// Read returns the referent's mark and id. It is nil for objects that never carry a mark.
	Read func(ctx context.Context) (mark Mark, id string, err error)
}
