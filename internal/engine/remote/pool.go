// Package remote holds the connections to backends, with their limits and their
// caches. All of it lives in memory, and losing it costs requests, never safety.
package remote

import (
	"cmp"
	"context"
	"reflect"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/engine/notify"
)

// Options apply to every connection of a Pool.
type Options struct {
	Broker *notify.Broker
	// ListInterval is how often a backend that cannot be watched is listed.
	ListInterval time.Duration
	// BeforeWrite, if set, can stop each write just before it is sent.
	BeforeWrite func() error
	// Log takes the failures of caches.
	Log logr.Logger
}

// A Pool holds one connection for each config and backend. Nothing is shared between configs.
type Pool struct {
	Options

	lock   sync.Mutex
	opened uint64
	open   map[poolKey]*Connection
}

type poolKey struct {
	config  types.UID
	backend *driver.Backend
}

// Connect returns the config's connection, replacing one made with other settings.
func (p *Pool) Connect(config types.UID, backend *driver.Backend, settings driver.Settings) (*Connection, error) {
	key := poolKey{config: config, backend: backend}
	p.lock.Lock()
	defer p.lock.Unlock()
	if current := p.open[key]; current != nil {
		if reflect.DeepEqual(&current.settings, &settings) {
			return current, nil
		}
		current.close()
		delete(p.open, key)
	}

	p.opened++
	c := newConnection(&p.Options, p.opened, settings, cmp.Or(int(settings.RequestsPerMinute), backend.RequestsPerMinute))
	c.ctx, c.close = context.WithCancel(context.Background())
	settings.Network.Account = driver.Digest(settings.Secret + "\x00" + string(settings.Credentials.Source))
	settings.Network.BeforeWrite = p.BeforeWrite
	var err error
	if c.session, err = backend.Open(c.ctx, settings); err != nil {
		c.close()
		return nil, err
	}
	if p.open == nil {
		p.open = map[poolKey]*Connection{}
	}
	p.open[key] = c
	return c, nil
}

// Disconnect closes the connections of a config, or with an empty UID all of them.
func (p *Pool) Disconnect(config types.UID) {
	p.lock.Lock()
	defer p.lock.Unlock()
	for key, c := range p.open {
		if config == "" || key.config == config {
			c.close()
			delete(p.open, key)
		}
	}
}
