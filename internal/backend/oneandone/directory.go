package oneandone

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// A directory translates between ids and the names that people use. It learns
// from every balancer that is read, so resources at rest need no look-up.
type directory struct {
	api *rest.API
	// fetching lets one look-up answer all who need it at the same moment.
	fetching sync.Mutex
	// datacenters is the whole list, once fetched. It is guarded by fetching.
	datacenters []datacenter

	mu sync.Mutex
	// countries holds country codes by datacenter id.
	countries map[string]string
	// serverIPs holds each server IP under its id and under its address.
	serverIPs map[string]serverIP
}

type serverIP struct{ id, address string }

func newDirectory(a *rest.API) *directory {
	return &directory{api: a, countries: map[string]string{}, serverIPs: map[string]serverIP{}}
}

func (d *directory) learn(b *Balancer) {
	for _, m := range b.ServerIPs {
		d.learnServerIP(m.ID, m.IP)
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.countries[b.Datacenter.ID] = strings.ToUpper(b.Datacenter.CountryCode)
}

func (d *directory) learnServerIP(id, address string) {
	ip := serverIP{id: id, address: canonicalAddress(address)}
	d.mu.Lock()
	defer d.mu.Unlock()
	d.serverIPs[strings.ToUpper(id)], d.serverIPs[strings.ToUpper(ip.address)] = ip, ip
}

// forgetServerIPs is for when the API refuses an id: its address may have been
// released, or given out again under another id.
func (d *directory) forgetServerIPs(ids []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	maps.DeleteFunc(d.serverIPs, func(_ string, ip serverIP) bool { return slices.Contains(ids, ip.id) })
}

// country returns the country code of a datacenter that holds a known balancer.
func (d *directory) country(id string) string {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.countries[id]
}

func (d *directory) knownServerIPs(names []string) (known []serverIP, unknown []string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, name := range names {
		if ip, ok := d.serverIPs[strings.ToUpper(canonicalAddress(name))]; ok {
			known = append(known, ip)
		} else {
			unknown = append(unknown, name)
		}
	}
	return known, unknown
}

// findServerIPs resolves addresses and ids, in order.
func (d *directory) findServerIPs(ctx context.Context, names []string) ([]serverIP, error) {
	known, unknown := d.knownServerIPs(names)
	if len(unknown) == 0 {
		return known, nil
	}
	d.fetching.Lock()
	defer d.fetching.Unlock()
	if known, unknown = d.knownServerIPs(names); len(unknown) == 0 {
		return known, nil
	}
	for page, err := range pages[publicIP](ctx, d.api, "/public_ips", nil) {
		if err != nil {
			return nil, err
		}
		for _, ip := range page {
			if ip.AssignedTo.Type == "SERVER" {
				d.learnServerIP(ip.ID, ip.IP)
			}
		}
		if known, unknown = d.knownServerIPs(names); len(unknown) == 0 {
			return known, nil
		}
	}
	return nil, fault.Invalid.Errorf("serverIps: no server of this account has %s: give a server's public address or that address's id", strings.Join(unknown, ", "))
}

// findDatacenter resolves a country code or an id.
func (d *directory) findDatacenter(ctx context.Context, name string) (datacenter, error) {
	d.fetching.Lock()
	defer d.fetching.Unlock()
	matches := matching(d.datacenters, name)
	if len(matches) != 1 {
		var all []datacenter
		for page, err := range pages[datacenter](ctx, d.api, "/datacenters", nil) {
			if err != nil {
				return datacenter{}, err
			}
			all = append(all, page...)
		}
		d.datacenters, matches = all, matching(all, name)
	}
	switch len(matches) {
	case 1:
		return matches[0], nil
	case 0:
		codes := listOf(d.datacenters, func(dc datacenter) string { return dc.CountryCode })
		return datacenter{}, fault.Invalid.Errorf("datacenter: %q is unknown: give a datacenter's id, or one of %s", name, codes)
	}
	return datacenter{}, fault.Invalid.Errorf("datacenter: %q has several datacenters: give one of the ids %s", name, listOf(matches, datacenter.id))
}

func matching(all []datacenter, name string) []datacenter {
	return slices.DeleteFunc(slices.Clone(all), func(dc datacenter) bool { return !dc.is(name) })
}

func (d datacenter) is(name string) bool {
	return strings.EqualFold(name, d.ID) || strings.EqualFold(name, d.CountryCode)
}

func listOf(all []datacenter, name func(datacenter) string) string {
	return strings.Join(sortedSet(convert(all, name)), ", ")
}
