package kube

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/provider-traffic/provider-traffic/internal/fault"
	"github.com/provider-traffic/provider-traffic/internal/rest"
)

// A Resource is a kind as the target cluster knows it.
type Resource struct {
	Group, Kind, Plural string
	// Versions share one schema. The first that the cluster serves is used.
	Versions []string
	// Product is what brings the kind to a cluster.
	Product string
}

// A collection reaches the objects of one Resource on one cluster.
type collection struct {
	Resource
	session *session
	// served is the index of the version that last answered.
	served atomic.Int64
}

// A call is one request about a namespace, or about an object in it. A list with no namespace covers all.
type call struct {
	method          string
	namespace, name string
	query           url.Values
	// body is given the API version that the request goes to.
	body func(apiVersion string) any
}

func (c call) path(apiVersion, plural string) string {
	path := "/apis/" + apiVersion
	if c.namespace != "" {
		path += "/namespaces/" + url.PathEscape(c.namespace)
	}
	path += "/" + plural
	if c.name != "" {
		path += "/" + url.PathEscape(c.name)
	}
	if len(c.query) > 0 {
		path += "?" + c.query.Encode()
	}
	return path
}

// send tries the other versions only after a 404 for the path itself, which no write gets past.
func (c *collection) send(ctx context.Context, request call) (*http.Response, error) {
	first := int(c.served.Load())
	for i := range c.Versions {
		version := (first + i) % len(c.Versions)
		apiVersion := c.Group + "/" + c.Versions[version]
		var body any
		if request.body != nil {
			body = request.body(apiVersion)
		}
		reply, err := c.session.api.Stream(ctx, request.method, request.path(apiVersion, c.Plural), body)
		if errors.Is(err, errNoPath) {
			continue
		}
		if err == nil || errors.Is(err, errNoObject) {
			c.served.Store(int64(version))
		}
		return reply, err
	}
	return nil, fault.Unavailable.Errorf("%w for %s.%s: check that it has %s and that the kubeconfig names its API server", errNoPath, c.Plural, c.Group, c.Product)
}

func (c *collection) do(ctx context.Context, request call, into any) error {
	ctx, cancel := context.WithTimeout(ctx, rest.Timeout)
	defer cancel()
	reply, err := c.send(ctx, request) //nolint:bodyclose // ReadReply closes it.
	if err != nil {
		return err
	}
	text, err := rest.ReadReply(reply)
	if err != nil {
		return err
	}
	if json.Unmarshal(text, into) != nil {
		return errUnreadable
	}
	return nil
}

// object is do for a request that is answered with the named object.
func (c *collection) object(ctx context.Context, request call, name string) (*Object, error) {
	var reply wireObject
	if err := c.do(ctx, request, &reply); err != nil {
		return nil, err
	}
	if reply.Kind != c.Kind || reply.Metadata.Name != name {
		return nil, errUnreadable
	}
	return reply.compact(), nil
}

// isGone reports whether an error proves that an object does not exist. While
// deleting, a cluster that lacks the whole resource is proof too.
func (c *collection) isGone(ctx context.Context, err error, name string, deleting bool) bool {
	return errors.Is(err, absent{resource: c.Plural, name: name}) || deleting && errors.Is(err, errNoPath) && c.isUninstalled(ctx)
}

// isUninstalled asks discovery, whose positive answer no error page can imitate.
func (c *collection) isUninstalled(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, rest.Timeout)
	defer cancel()
	discover := func(path string, into any) bool {
		text, err := c.session.api.Send(ctx, http.MethodGet, path, nil)
		return err == nil && json.Unmarshal(text, into) == nil
	}
	var groups metav1.APIGroupList
	if !discover("/apis", &groups) || groups.Kind != "APIGroupList" {
		return false
	}
	for _, group := range groups.Groups {
		if group.Name != c.Group {
			continue
		}
		for _, version := range group.Versions {
			var resources metav1.APIResourceList
			if !discover("/apis/"+c.Group+"/"+url.PathEscape(version.Version), &resources) || resources.Kind != "APIResourceList" ||
				slices.ContainsFunc(resources.APIResources, func(r metav1.APIResource) bool { return r.Name == c.Plural }) {
				return false
			}
		}
	}
	return true
}
