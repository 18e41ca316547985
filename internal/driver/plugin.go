package driver

import (
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/provider-traffic/provider-traffic/internal/document"
)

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
