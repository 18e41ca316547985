package notify

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// A Topic is something that can change. The functions here are all that there are.
type Topic struct {
	about subject
	// scope is a comparable value that tells apart the topics about one subject.
	scope           any
	namespace, name string
}

type subject uint8

const (
	aboutKind subject = iota
	aboutResource
	aboutIndex
	aboutConfig
	aboutSecret
	aboutCache
	aboutObject
	aboutLocation
)

// Kind is published when the kind's CRD has been installed.
func Kind(kind *driver.Kind) Topic { return Topic{about: aboutKind, scope: kind} }

// Resource is published when a change to a resource can matter to those that refer to it.
func Resource(kind *driver.Kind, namespace, name string) Topic {
	return Topic{about: aboutResource, scope: kind, namespace: namespace, name: name}
}

// Resources is Resource for all of a kind and namespace.
func Resources(kind *driver.Kind, namespace string) Topic { return Resource(kind, namespace, "") }

// IndexKey is published when a resource gains or loses a key of an index. The namespace
// is empty for an index that spans all.
func IndexKey(index, namespace, key string) Topic {
	return Topic{about: aboutIndex, scope: index, namespace: namespace, name: key}
}

// Config is published when a provider config changes. A cluster config has no namespace.
func Config(name types.NamespacedName) Topic {
	return Topic{about: aboutConfig, namespace: name.Namespace, name: name.Name}
}

// Secret is published when the Secret changes.
func Secret(name types.NamespacedName) Topic {
	return Topic{about: aboutSecret, namespace: name.Namespace, name: name.Name}
}

// Cache is published when a cache of remote objects starts or stops answering.
func Cache[T any](cache *T) Topic { return Topic{about: aboutCache, scope: cache} }

// Object is published when a cache sees a remote object change.
func Object[T any](cache *T, name string) Topic {
	return Topic{about: aboutObject, scope: cache, name: name}
}

// Location is published when a namespace that a connection found missing is back.
func Location[T any](connection *T, location string) Topic {
	return Topic{about: aboutLocation, scope: connection, name: location}
}
