package gcp

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"golang.org/x/sync/errgroup"
	"k8s.io/utils/ptr"

	"github.com/provider-traffic/provider-traffic/apis/gcp/v1alpha1"
	openshift "github.com/provider-traffic/provider-traffic/apis/openshift/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

type (
	group         = v1alpha1.GlobalNetworkEndpointGroupParameters
	observedGroup = v1alpha1.GlobalNetworkEndpointGroupObservation
)

const networkEndpointGroups = "networkEndpointGroups"

// parallelReads bounds the endpoint reads of one list.
const parallelReads = 8

// GlobalNetworkEndpointGroup defines the kind.
var GlobalNetworkEndpointGroup = define(v1alpha1.NewGlobalNetworkEndpointGroup, &kind[group, observedGroup]{
	Traits: driver.Traits{
		Collection:     networkEndpointGroups,
		Import:         terraform("google_compute_global_network_endpoint", "google_compute_global_network_endpoint_group"),
		Tree:           driver.Tree{Stage: driver.StageEndpointGroup},
		Immutable:      allBut[group]("endpoint"),
		SetAfterCreate: []string{"endpoint"},
		Links:          map[string]driver.Link{"fqdn": linkTo(openshift.RouteGroupVersionKind)},
	},
	tidy:     tidyGroup,
	describe: describeGroup,
	extend: func(c *client[group, observedGroup]) driver.Client[group, observedGroup, Object] {
		return groupClient{c}
	},
})

func tidyGroup(g *group) {
	endpoint := g.Endpoint
	if endpoint == nil {
		return
	}
	if endpoint.FQDN != nil {
		*endpoint.FQDN = hostName(*endpoint.FQDN)
	}
	if ip, _, ok := parseIP(ptr.Deref(endpoint.IPAddress, "")); ok {
		*endpoint.IPAddress = ip.String()
	}
	// The list may or may not show the port that an endpoint inherits.
	if ptr.Deref(endpoint.Port, 0) == 0 {
		endpoint.Port = g.DefaultPort
	}
}

func describeGroup(object *Object, _ document.Object, remote *driver.Remote[group, observedGroup]) error {
	if len(object.endpoints) == 0 {
		return nil
	}
	var endpoint v1alpha1.NetworkEndpoint
	if err := wire.Decode(object.endpoints[0], &endpoint); err != nil {
		return err
	}
	if ip := document.Get[string](object.endpoints[0], "ipv6Address"); ip != "" {
		endpoint.IPAddress = &ip
	}
	remote.Parameters.Endpoint, remote.Observation.Endpoint = &endpoint, endpoint.DeepCopy()
	return nil
}

func encodeEndpoint(endpoint *v1alpha1.NetworkEndpoint) document.Object {
	body := wire.Encode(endpoint)
	if ip, _, _ := parseIP(document.Get[string](body, "ipAddress")); ip.Is6() {
		body["ipv6Address"] = body["ipAddress"]
		delete(body, "ipAddress")
	}
	return body
}

// A groupClient adds the endpoint, which is no part of the group's body.
type groupClient struct{ *client[group, observedGroup] }

func (c groupClient) Get(ctx context.Context, key driver.Key) (*Object, error) {
	object, err := c.client.Get(ctx, key)
	if object == nil {
		return nil, err
	}
	return c.withEndpoints(ctx, key.Location, object)
}

// List reads every group's endpoint, since nothing in a group shows a swapped one.
func (c groupClient) List(ctx context.Context, project string) ([]*Object, string, error) {
	listed, err := c.list(ctx, project, networkEndpointGroups)
	if err != nil {
		return nil, "", err
	}
	reads, ctx := errgroup.WithContext(ctx)
	reads.SetLimit(parallelReads)
	for i := range listed {
		reads.Go(func() (err error) {
			listed[i], err = c.withEndpoints(ctx, project, listed[i])
			return err
		})
	}
	if err := reads.Wait(); err != nil {
		return nil, "", err
	}
	return slices.DeleteFunc(listed, func(object *Object) bool { return object == nil }), "", nil
}

// withEndpoints returns nil if the group has gone since it was read.
func (c groupClient) withEndpoints(ctx context.Context, project string, object *Object) (*Object, error) {
	link, err := c.link(driver.Key{Location: project, Name: object.name})
	if err != nil {
		return object, nil //nolint:nilerr // No resource can have this name, so nobody will look.
	}
	items, err := pages[struct{ NetworkEndpoint json.RawMessage }](ctx, c.session, http.MethodPost, link.String()+"/listNetworkEndpoints")
	if err != nil {
		if isAbsent(err, link) {
			return nil, nil
		}
		return nil, err
	}
	for _, item := range items {
		endpoint, err := parseBody(item.NetworkEndpoint)
		if err != nil {
			return nil, err
		}
		object.endpoints = append(object.endpoints, endpoint)
	}
	return object, nil
}

// Update detaches before it attaches, as a global group holds only one endpoint.
func (c groupClient) Update(ctx context.Context, request driver.Request[group], live *Object) (driver.Result[Object], error) {
	link, err := c.link(request.Key)
	if err != nil || !request.Changed.Has("endpoint") {
		return c.client.Update(ctx, request, live)
	}
	method, endpoints := "detachNetworkEndpoints", live.endpoints
	if len(endpoints) == 0 && request.Want.Endpoint != nil {
		method, endpoints = "attachNetworkEndpoints", []document.Object{encodeEndpoint(request.Want.Endpoint)}
	}
	return c.change(ctx, link, call{method: http.MethodPost, path: link.String() + "/" + method, body: document.Object{"networkEndpoints": endpoints}})
}
