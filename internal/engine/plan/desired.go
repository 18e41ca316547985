package plan

import (
	"time"

	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// A ResourceID names a managed resource.
type ResourceID struct {
	schema.GroupKind
	Namespace, Name string
}

// IDOf returns the id of a resource of this kind.
func IDOf(kind *driver.Kind, resource traffic.Managed) ResourceID {
	return ResourceID{GroupKind: kind.GroupKind(), Namespace: resource.GetNamespace(), Name: resource.GetName()}
}

func (r ResourceID) String() string { return r.Kind + " " + r.Namespace + "/" + r.Name }

// A Policy is what a resource's management policies permit besides observing.
type Policy struct{ Create, Update, Delete bool }

// ObserveOnly reports whether the policy permits no write at all.
func (p Policy) ObserveOnly() bool { return p == Policy{} }

// Desired is all that a resource and its config ask for.
type Desired struct {
	ID         ResourceID
	Generation int64
	Created    time.Time
	Policy     Policy
	// AllowReplace is spec.replacePolicy.
	AllowReplace bool
	// Adopt and ExternalName are the annotations of those names.
	Adopt, ExternalName string

	Access

	// Spec is forProvider, with its references resolved.
	Spec *driver.Parameters
	Links
	// IgnoreFields is that of the spec, and Ignored the same, parsed.
	IgnoreFields []string
	Ignored      []document.Pattern
	SecretFields []driver.SecretField
	Secrets      driver.Secrets
}

// Access is where a resource's config leads, and what it allows there.
type Access struct {
	// Config names the config in messages.
	Config             string
	Endpoint, Location string
	AllowImport        bool
	SharedObjects      []string
	// Credentials is a hash of the key, where that alone selects the account.
	Credentials string
}

// Links tells how the references in a spec were resolved.
type Links struct {
	References []traffic.ResolvedReference
	// Open names the fields that a selector or an optional reference fills. Their
	// value depends on which resources exist at the moment.
	Open []string
	// Pending says which member of a list Spec lacks for now, because it is not Ready.
	Pending error
}

// OnlyIdentifies reports whether the resource observes an object and says no more than where that is.
func (in *Input) OnlyIdentifies() bool {
	return in.Desired.Policy.ObserveOnly() && len(without(in.Desired.Spec.Fields, in.Kind.LocationPath, in.Kind.SublocationPath)) == 0
}
