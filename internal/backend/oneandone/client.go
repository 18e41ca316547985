package oneandone

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

const balancersPath = "/load_balancers"

// client reaches the load balancers of one account.
type client struct {
	api       *rest.API
	directory *directory
	// listed holds the sorted ids of the last list that was followed to its end.
	listed atomic.Pointer[[]string]
}

// Capabilities declares Find, as the API assigns the ids.
func (c *client) Capabilities() driver.Capabilities[parameters, Balancer] {
	return driver.Capabilities[parameters, Balancer]{Find: c.Find, Referents: c.Referents}
}

func newClient(a *rest.API) *client { return &client{api: a, directory: newDirectory(a)} }

// Name returns the id.
func (c *client) Name(b *Balancer) string { return b.ID }

// call sends a request whose reply is a balancer.
func (c *client) call(ctx context.Context, method, path string, body any) (*Balancer, error) {
	b, err := send[Balancer](ctx, c.api, method, balancersPath+path, body)
	if err != nil {
		return nil, err
	}
	if b.ID == "" { // The API has been seen to answer 200 with [] or with nulls.
		return nil, fault.Unknown.Errorf("the reply from 1&1 holds no load balancer")
	}
	c.directory.learn(&b)
	return &b, nil
}

// Get reads a balancer by its id.
func (c *client) Get(ctx context.Context, key driver.Key) (*Balancer, error) {
	b, err := c.call(ctx, http.MethodGet, rest.Segment(key.Name), nil)
	if isNotFound(err) {
		return nil, nil
	}
	return b, err
}

// List costs one request while the first page holds all that the last list did.
func (c *client) List(ctx context.Context, _ string) ([]*Balancer, string, error) {
	var all []*Balancer
	var ids []string
	for page, err := range pages[Balancer](ctx, c.api, balancersPath, nil) {
		if err != nil {
			return nil, "", err
		}
		first := len(all) == 0
		for i := range page {
			c.directory.learn(&page[i])
			all, ids = append(all, &page[i]), append(ids, page[i].ID)
		}
		slices.Sort(ids)
		if last := c.listed.Load(); first && last != nil && slices.Equal(ids, *last) {
			return all, "", nil
		}
	}
	c.listed.Store(&ids)
	return all, "", nil
}

// plainName is text that a search cannot take for anything else.
var plainName = regexp.MustCompile(`^[a-zA-Z0-9][a-zA-Z0-9-]*$`)

// Find returns the balancer with the mark, or else one that has the name.
func (c *client) Find(ctx context.Context, _ string, mark driver.Mark, spec *parameters) (*Balancer, error) {
	// The API's own search is not known to cover descriptions, so for a mark the whole list comes first.
	filter := url.Values{}
	if mark.IsZero() && spec != nil && plainName.MatchString(spec.Name) {
		filter.Set("q", spec.Name)
	}
	all, pageCount, err := c.summaries(ctx, filter)
	if err != nil {
		return nil, err
	}
	marked := func(b Balancer) bool {
		_, carried := driver.CutMark(b.Description)
		return !mark.IsZero() && carried == mark
	}
	i := slices.IndexFunc(all, marked)
	if i < 0 && pageCount > 1 && !mark.IsZero() {
		// A deletion between two pages moves a balancer onto the page that was read already.
		hits, _, err := c.summaries(ctx, url.Values{"q": {mark.Token}})
		if err != nil {
			return nil, err
		}
		all = append(all, hits...)
		i = slices.IndexFunc(all, marked)
	}
	if i >= 0 {
		return c.Get(ctx, driver.Key{Name: all[i].ID})
	}
	if spec == nil {
		return nil, nil
	}
	return c.findNamesake(ctx, all, spec.Name)
}

// summaries lists balancers with only the fields that identify them.
func (c *client) summaries(ctx context.Context, filter url.Values) (all []Balancer, pageCount int, _ error) {
	filter.Set("fields", "id,name,description")
	for page, err := range pages[Balancer](ctx, c.api, balancersPath, filter) {
		if err != nil {
			return nil, 0, err
		}
		all, pageCount = append(all, page...), pageCount+1
	}
	return all, pageCount, nil
}

func (c *client) findNamesake(ctx context.Context, all []Balancer, name string) (*Balancer, error) {
	namesakes := sortedSet(convert(slices.DeleteFunc(all, func(b Balancer) bool { return b.Name != name }), Balancer.id))
	if len(namesakes) > 1 {
		return nil, fault.Invalid.Errorf("name: the load balancers %s are all named %q: choose another name, or give the id of one as the external name",
			strings.Join(namesakes, ", "), name)
	}
	if len(namesakes) == 0 {
		return nil, nil
	}
	return c.Get(ctx, driver.Key{Name: namesakes[0]})
}

// Referents lists the server IPs. They cannot carry a mark, so a tenant may
// use only those that the config shares, by address or by id.
func (c *client) Referents(ctx context.Context, _ driver.Key, p *parameters) ([]driver.Referent, error) {
	ips, err := c.directory.findServerIPs(ctx, p.ServerIPs)
	return convert(ips, func(ip serverIP) driver.Referent {
		return driver.Referent{Path: "serverIps", Names: []string{ip.address, ip.id}}
	}), err
}

// Create leaves the server IPs to Update, as the API cannot attach them yet.
func (c *client) Create(ctx context.Context, r request) (result, error) {
	description, err := markedDescription(r.Want.Description, r.Mark)
	if err != nil {
		return result{}, err
	}
	body := creation{settings: settingsFor(r.Want, description, &Balancer{}), Rules: convert(r.Want.Rules, wireRule)}
	if r.Want.Datacenter != "" {
		dc, err := c.directory.findDatacenter(ctx, r.Want.Datacenter)
		if err != nil {
			return result{}, err
		}
		body.DatacenterID = dc.ID
	}
	b, err := c.call(ctx, http.MethodPost, "", body)
	c.listed.Store(nil) // The new balancer may start a second page.
	return result{Object: b}, err
}

// Delete starts the removal.
func (c *client) Delete(ctx context.Context, _ driver.Key, live *Balancer) (result, error) {
	b, err := c.call(ctx, http.MethodDelete, rest.Segment(live.ID), nil)
	if isNotFound(err) {
		return result{Gone: true}, nil
	}
	return result{Object: b}, err
}

// change sends one write to a balancer.
func (c *client) change(ctx context.Context, action string, live *Balancer, method, path string, body any) (result, error) {
	b, err := c.call(ctx, method, rest.Segment(live.ID)+path, body)
	switch {
	case isNotFound(err):
		return result{}, fault.Stale.Errorf("cannot %s: %w", action, err)
	case err != nil:
		return result{}, fmt.Errorf("cannot %s: %w", action, err)
	}
	return result{Object: b}, nil
}
