package paths

import (
	"cmp"
	"slices"
	"strings"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"
	corev1 "k8s.io/api/core/v1"

	gcp "github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// A State sums up a node's conditions.
type State string

// The states.
const (
	StateReady     State = "Ready"
	StateNotReady  State = "NotReady"
	StateNotSynced State = "NotSynced"
	StateDeleting  State = "Deleting"
	// StateMissing is for a reference to a resource that does not exist.
	StateMissing State = "Missing"
	// StateExternal is for a value that points at an object with no resource in the namespace.
	StateExternal State = "External"
)

// A Node is one step of a path.
type Node struct {
	Kind  string `json:"kind,omitempty"`
	Name  string `json:"name"`
	State State  `json:"state"`
	// Detail is the address, host or port.
	Detail string `json:"detail,omitempty"`
	// Drift lists the fields that differ from the spec.
	Drift   []string `json:"drift,omitempty"`
	Problem string   `json:"problem,omitempty"`
	// Repeated means that the node's children are shown at its first appearance.
	Repeated bool   `json:"repeated,omitempty"`
	Children []Node `json:"children,omitempty"`
}

// Title is Kind/name.
func (n Node) Title() string { return strings.TrimPrefix(n.Kind+"/"+n.Name, "/") }

// A Path is all that follows from one entry point.
type Path struct {
	Node

	// BlockedBy is the first cause of trouble on the path, without its children.
	BlockedBy *Node `json:"blockedBy,omitempty"`
}

func (v *vertex) describe() {
	v.Node = Node{Kind: v.kind.Title, Name: v.resource.GetName(), State: StateReady}
	for _, field := range []string{"address", "portRange", "fqdn", "host", "hosts"} {
		v.Detail = cmp.Or(v.Detail, strings.Join(v.texts(field), ","))
	}
	if v.kind.Is(gcp.GlobalForwardingRuleGroupVersionKind) {
		from, to, _ := strings.Cut(v.Detail, "-")
		if from == to {
			v.Detail = from
		}
		v.Detail = strings.TrimSuffix(strings.Join(document.Items[string](document.Get[any](v.resource.Object, "status.atProvider.ipAddress")), "")+":"+v.Detail, ":")
	}
	for _, difference := range v.status.Drift {
		v.Drift = append(v.Drift, difference.Path)
	}

	synced, ready := v.status.GetCondition(xpv2.TypeSynced), v.status.GetCondition(xpv2.TypeReady)
	explain := func(c xpv2.Condition) string {
		return cmp.Or(c.Message, string(c.Reason), "the provider has not reported on it yet")
	}
	switch {
	case v.resource.GetDeletionTimestamp() != nil:
		v.State, v.Problem = StateDeleting, cmp.Or(synced.Message, "it is being deleted")
	case synced.Status == corev1.ConditionFalse && ready.Status == corev1.ConditionTrue:
		v.State, v.Problem = StateNotSynced, explain(synced)
	case synced.Status == corev1.ConditionFalse:
		v.State, v.Problem = StateNotReady, explain(synced)
	case ready.Status != corev1.ConditionTrue:
		v.State, v.Problem = StateNotReady, explain(ready)
	}
}

func (g *graph) paths() []Path {
	var paths []Path
	shown := map[*vertex]bool{}
	// The second pass picks up delegates that form a circle, and so have no entry point.
	for _, entriesOnly := range []bool{true, false} {
		for _, v := range g.vertices {
			if shown[v] || entriesOnly && v.reached {
				continue
			}
			path := Path{Node: v.unfold(shown)}
			if trouble := v.firstTrouble(map[*vertex]bool{}); trouble != nil {
				path.BlockedBy = &trouble.cause(map[*vertex]bool{}).Node
			}
			paths = append(paths, path)
		}
	}
	return paths
}

func (v *vertex) unfold(shown map[*vertex]bool) Node {
	node := v.Node
	if shown[v] {
		node.Repeated = len(v.next) > 0
		return node
	}
	shown[v] = true
	for _, next := range v.next {
		node.Children = append(node.Children, next.unfold(shown))
	}
	return node
}

// firstTrouble returns the first vertex with a problem that a request would meet.
func (v *vertex) firstTrouble(seen map[*vertex]bool) *vertex {
	if seen[v] {
		return nil
	}
	if seen[v] = true; v.Problem != "" {
		return v
	}
	for _, next := range v.next {
		if trouble := next.firstTrouble(seen); trouble != nil {
			return trouble
		}
	}
	return nil
}

// cause follows references from a resource in trouble to the last one that is too, since each waits for the next.
func (v *vertex) cause(seen map[*vertex]bool) *vertex {
	seen[v] = true
	if i := slices.IndexFunc(v.needs, func(needed *vertex) bool { return needed.Problem != "" && !seen[needed] }); i >= 0 {
		return v.needs[i].cause(seen)
	}
	return v
}
