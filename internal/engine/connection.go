package engine

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A connection is an open session and all that is shared by the resources that use it.
type connection struct {
	Session
	// serial differs for each connection that this process opens.
	serial   uint64
	settings Settings
	ctx      context.Context //nolint:containedctx // It is the connection's lifetime.
	close    context.CancelFunc
	gate     *gate
	// requestGap is the time that one request takes out of the rate limit.
	requestGap time.Duration

	lock   sync.Mutex
	shared map[any]any
}

// share returns the connection's value for a key, making it on first use.
func share[T any](c *connection, key any, build func() T) T {
	c.lock.Lock()
	defer c.lock.Unlock()
	value, ok := c.shared[key].(T)
	if !ok {
		value = build()
		c.shared[key] = value
	}
	return value
}

func (c *connection) unshare(key any) {
	c.lock.Lock()
	defer c.lock.Unlock()
	delete(c.shared, key)
}

// answered notes how a request ended. An error that may not be the backend's own gains its address.
func (c *connection) answered(err error) error {
	if class := fault.Of(err); err != nil && (class == fault.Unknown || class == fault.Unavailable) {
		err = fmt.Errorf("%w (at %s)", err, c.Endpoint())
	}
	c.gate.report(err)
	return err
}

// confidential lists the connection's secrets.
func (c *connection) confidential() []string {
	var secrets []string
	confider, confides := c.Session.(Confider)
	if confides {
		secrets = append(secrets, confider.Confidential()...)
	}
	for _, secret := range []string{c.settings.Secret, c.settings.IdentitySecret} {
		// A credentials file also holds addresses and names that messages need.
		isFile := strings.HasPrefix(secret, "{") || strings.ContainsFunc(secret, unicode.IsSpace)
		if !confides || !isFile {
			secrets = append(secrets, secret)
		}
	}
	return secrets
}

type connectionKey struct {
	config  types.UID
	backend string
}

// A pool holds one connection for each config and backend. Nothing is shared between configs.
type pool struct {
	serial atomic.Uint64
	lock   sync.Mutex
	open   map[connectionKey]*connection
}

// connect returns the config's connection, replacing one made with other settings.
func (p *pool) connect(config types.UID, backend *Backend, settings Settings) (*connection, error) {
	key := connectionKey{config: config, backend: backend.Name}
	p.lock.Lock()
	defer p.lock.Unlock()
	if current := p.open[key]; current != nil {
		if reflect.DeepEqual(&current.settings, &settings) {
			return current, nil
		}
		current.close()
		delete(p.open, key)
	}

	perMinute := cmp.Or(int(settings.RequestsPerMinute), backend.RequestsPerMinute)
	c := &connection{serial: p.serial.Add(1), settings: settings, gate: newGate(perMinute), shared: map[any]any{}}
	if perMinute > 0 {
		c.requestGap = time.Minute / time.Duration(perMinute)
	}
	c.ctx, c.close = context.WithCancel(context.Background())
	settings.Network.Account = Digest(settings.Secret + "\x00" + string(settings.Credentials.Source))
	session, err := backend.Open(c.ctx, settings)
	if err != nil {
		c.close()
		return nil, err
	}
	c.Session = session
	if p.open == nil {
		p.open = map[connectionKey]*connection{}
	}
	p.open[key] = c
	return c, nil
}

// disconnect closes the connections of a config, or with an empty UID all of them.
func (p *pool) disconnect(config types.UID) {
	p.lock.Lock()
	defer p.lock.Unlock()
	for key, c := range p.open {
		if config == "" || key.config == config {
			c.close()
			delete(p.open, key)
		}
	}
}
