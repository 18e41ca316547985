package engine

import (
	"sync"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

type resourceID struct{ kind, namespace, name string }

func idOf(resource traffic.Managed) resourceID {
	return resourceID{kind: resource.GetObjectKind().GroupVersionKind().Kind, namespace: resource.GetNamespace(), name: resource.GetName()}
}

func (r resourceID) String() string { return r.kind + " " + r.namespace + "/" + r.name }

// labels are the values of a per-resource metric's labels.
func (r resourceID) labels() []string { return []string{r.kind, r.namespace, r.name} }

type objectID struct{ endpoint, id string }

// heldObject is zero for a resource that holds nothing, or only observes.
func heldObject(resource traffic.Managed) objectID {
	status := resource.CommonStatus()
	if status.HeldID == "" || status.Binding == nil || policyOf(resource).readOnly() {
		return objectID{}
	}
	return objectID{endpoint: status.Binding.Endpoint, id: status.HeldID}
}

// holders knows which live resource holds each remote object. The first to claim one keeps it.
type holders struct {
	lock       sync.Mutex
	byObject   map[objectID]resourceID
	byResource map[resourceID]objectID
}

func (h *holders) of(object objectID) (resourceID, bool) {
	h.lock.Lock()
	defer h.lock.Unlock()
	holder, held := h.byObject[object]
	return holder, held
}

// claim returns who holds the object afterwards.
func (h *holders) claim(object objectID, claimant resourceID) resourceID {
	h.lock.Lock()
	defer h.lock.Unlock()
	if holder, held := h.byObject[object]; held {
		return holder
	}
	if h.byObject == nil {
		h.byObject, h.byResource = map[objectID]resourceID{}, map[resourceID]objectID{}
	}
	delete(h.byObject, h.byResource[claimant])
	h.byObject[object], h.byResource[claimant] = claimant, object
	return claimant
}

// release returns the object that the resource held.
func (h *holders) release(holder resourceID) objectID {
	h.lock.Lock()
	defer h.lock.Unlock()
	object := h.byResource[holder]
	delete(h.byResource, holder)
	delete(h.byObject, object)
	return object
}
