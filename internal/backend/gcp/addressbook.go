package gcp

import (
	"context"
	"sync"

	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
)

// An addressBook remembers the IPs of reserved addresses, because a forwarding
// rule reads back with the IP even if it was given a link.
type addressBook struct {
	ips    sync.Map // From wire.Link to string.
	listed sync.Map // From project to *sync.Once.
}

// holds reports whether the reserved address has the IP that a live rule uses.
// A remembered yes is safe, as an address in use can neither change nor go. Any
// other answer is read live, since it may lead to the rule being replaced.
func (s *session) holds(ctx context.Context, address wire.Link, ip string) (bool, error) {
	once, _ := s.addresses.listed.LoadOrStore(address.Project, new(sync.Once))
	once.(*sync.Once).Do(func() {
		// One list spares a read for each rule. If it fails, those reads report why.
		reserved, _ := s.reservedAddresses(ctx, address.Project)
		for link, body := range reserved {
			s.addresses.ips.Store(link, document.Get[string](body, "address"))
		}
	})
	if known, ok := s.addresses.ips.Load(address); ok && sameIP(known.(string), ip) {
		return true, nil
	}
	body, err := s.getReferent(ctx, "ipAddress", address)
	if err != nil {
		return false, err
	}
	s.addresses.ips.Store(address, document.Get[string](body, "address"))
	return sameIP(document.Get[string](body, "address"), ip), nil
}

func (s *session) reservedAddresses(ctx context.Context, project string) (map[wire.Link]document.Object, error) {
	objects, err := s.list(ctx, project, addresses)
	if err != nil {
		return nil, err
	}
	reserved := make(map[wire.Link]document.Object, len(objects))
	for _, object := range objects {
		if reserved[globalLink(project, addresses, object.name)], err = object.parse(); err != nil {
			return nil, err
		}
	}
	return reserved, nil
}
