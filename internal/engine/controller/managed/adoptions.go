package managed

import (
	"sync"

	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/engine/remote"
)

// adoptions keeps two resources from adopting one object at the same moment,
// before the index of the cache shows either. A claim is taken only to act on it.
type adoptions struct{ claims sync.Map }

type adoptionKey struct{ endpoint, id string }

// on returns the look-up for the objects of a connection.
func (a *adoptions) on(connection *remote.Connection) func(id string) (plan.Claim, bool) {
	return func(id string) (plan.Claim, bool) {
		value, claimed := a.claims.Load(adoptionKey{endpoint: connection.Endpoint(), id: id})
		claim, _ := value.(plan.Claim)
		return claim, claimed
	}
}

// take reports whether the resource now has the claim.
func (a *adoptions) take(s *state, key adoptionKey, claim plan.Claim) bool {
	if s.adopting == key {
		return true
	}
	a.release(s)
	if _, taken := a.claims.LoadOrStore(key, claim); taken {
		return false
	}
	s.adopting = key
	return true
}

func (a *adoptions) release(s *state) {
	if s.adopting != (adoptionKey{}) {
		a.claims.Delete(s.adopting)
		s.adopting = adoptionKey{}
	}
}
