package driver

import (
	"context"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A Client reaches one kind of object on one connection. It is used
// concurrently. It never sleeps, polls or resends a write, and it classifies
// its errors with package fault. It must not modify a W or a Request that it is given.
type Client[P, O, W any] interface {
	// Get reads an object live. It returns nil, nil only if the backend said that
	// this very object does not exist.
	Get(ctx context.Context, key Key) (*W, error)
	// List returns every object in a location, or an error: never a part. The
	// cursor is for Capabilities.Watch, and otherwise empty. One malformed object
	// must fail in Describe, not here.
	List(ctx context.Context, location string) (objects []*W, cursor string, err error)
	// Name returns an object's external name.
	Name(object *W) string
	// Describe maps an object to our terms, with no request. Equal objects must
	// give equal results, so sort what the backend returns in any order.
	Describe(object *W) (Remote[P, O], error)
	// Normalize rewrites want and have, both private copies, so that they are equal
	// as JSON exactly when they mean the same: it fills in defaults, unifies
	// spellings, sorts sets, and copies into want what is unmanaged when unset.
	// Have is nil before creation. The normalized want is what gets written, and an
	// empty list equals a missing one. Normalize runs on every reconcile and on
	// every resource at start-up, so it must cache any look-up that it needs.
	// It returns a fault.Invalid error for input that cannot work, and is not
	// called while deleting.
	Normalize(ctx context.Context, key Key, want, have *P, secrets Secrets) error
	// Validate returns the error with which Update, or for a nil live Create, would
	// refuse the request before sending it. It sends nothing. The engine asks before
	// every such write, and before it deletes an object in order to replace it.
	Validate(request Request[P], live *W) error
	// Create sends one create request, which carries the mark. A taken name is fault.Exists.
	Create(ctx context.Context, request Request[P]) (Result[W], error)
	// Update takes one step from live towards the request; the engine calls
	// again, after a fresh read, while drift remains. Each step must remove or
	// change some of the drift. It is never called on a busy object or for an immutable field.
	Update(ctx context.Context, request Request[P], live *W) (Result[W], error)
	// Delete deletes live, which is ours. An object that is gone already is Result.Gone.
	Delete(ctx context.Context, key Key, live *W) (Result[W], error)
	// Capabilities declares what else the client can do.
	Capabilities() Capabilities[P, W]
}

// Capabilities are the calls that only some clients have. Each may be nil.
type Capabilities[P, W any] struct {
	// Watch reports changes after the cursor until the stream ends, which it must
	// do within minutes. It returns the cursor to go on from. After an error the
	// engine lists again; an expired cursor is fault.Stale. Without Watch, the
	// engine lists at intervals.
	Watch func(ctx context.Context, location, cursor string, report func(object *W, deleted bool)) (string, error)
	// Poll reads the operation of a Result once, without waiting. With done, err is
	// the operation's own failure; without, it is a failure to read it. An operation
	// that the backend no longer knows is done.
	Poll func(ctx context.Context, location, operation string) (done bool, err error)
	// Find is needed where the backend assigns names. It searches live for the object
	// that carries the mark, and failing that for one whose presence should stop want
	// from being created. The mark is zero if no object can carry it, and want is
	// nil if only the mark matters.
	Find func(ctx context.Context, location string, mark Mark, want *P) (*W, error)
	// ImmutableChanges returns the paths whose change needs a new object, where that
	// depends on the values. It sends nothing.
	ImmutableChanges func(want, have *P) []string
	// Referents lists the remote objects that normalized parameters point at, which a
	// tenant must own or be allowed to share. It is asked only before a write.
	Referents func(ctx context.Context, key Key, parameters *P) ([]Referent, error)
}

// A Key says where an object is.
type Key struct {
	// Location is the project or namespace. It is empty on backends without them.
	// For a kind with a SublocationPath, a slash and the second level follow.
	Location string
	// Name is the external name, as the user wrote it: escape it.
	Name string
	// Resource is the name of the managed resource.
	Resource string
	// Deleting is set while the resource is being deleted. Only then does a
	// missing CRD, or Rancher's 403 with an empty list, count as absence.
	Deleting bool
}

// Remote is an object in our terms.
type Remote[P, O any] struct {
	Info

	// Parameters is the spec that would produce the object, without the mark,
	// without secrets, and without labels that the server adds.
	Parameters P
	// Observation becomes status.atProvider.
	Observation O
}

// Info is what the engine needs to know about an object of any kind.
type Info struct {
	// ID tells apart two objects that had the same name.
	ID string
	// Mark is the mark that the object carries, or zero.
	Mark Mark
	// SecretDigests holds the Digest of each secret that the backend reveals (or
	// reveals the hash of), and "" for one that it shows to be unset. For an ID
	// without an entry the engine remembers what it last sent.
	SecretDigests map[string]string
	// SecretValues lists secrets that the object holds, to be kept out of messages.
	SecretValues []string
	// NotReady says why the object is not usable. Empty means Ready.
	NotReady string
	// Note is shown on the Ready condition of a usable object.
	Note string
	// Busy means that the backend is working on the object, creating or removing
	// it included. The engine reads it again soon and sends no write meanwhile.
	Busy bool
	// CreateFailed means that the create left an object that never served. The
	// engine deletes it and creates again, whatever the replace policy.
	CreateFailed bool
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
	// Want is the whole desired object: references resolved, normalized, and holding
	// the live values of ignored fields and of others' shared fields.
	Want *P
	// Have is the normalized live object. It is nil for Create.
	Have *P
	// Secrets holds the secrets that the spec calls for. A live secret that is
	// not among them stays, unless Changed has its ID: then it must go.
	Secrets Secrets
	// Changed lists the paths and secret IDs that differ.
	Changed document.Paths
	// SetMark means that the live object lacks Mark, because it is being adopted.
	// Changed may then be empty.
	SetMark bool
}

// A Result is what a write returned.
type Result[W any] struct {
	// Object is the whole object after the write, if the reply held it. It saves a read.
	Object *W
	// Operation names a change that is still running. See Capabilities.Poll.
	Operation string
	// Gone means that a delete is complete.
	Gone bool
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
