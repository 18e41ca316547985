package remote

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/provider-traffic/provider-traffic/internal/driver"
)

func TestAwaitLocation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		connection, _ := (&fakeBackend{}).connect(t)
		finder, other := newResource(connection), newResource(connection)
		connection.AwaitLocation("shop", finder.Subscriber)
		connection.AwaitLocation("shop", other.Subscriber)

		// One resource tries for both: soon at first, and in the end once an interval.
		advance(time.Second)
		equal(t, 1, finder.woken()+other.woken())
		advance(time.Hour)
		_, _ = finder.woken(), other.woken()
		advance(10 * interval)
		equal(t, 10, finder.woken()+other.woken())

		connection.LocationExists("bank", nil)
		connection.LocationExists("shop", finder.Subscriber)
		equal(t, []int32{0, 1}, []int32{finder.woken(), other.woken()})

		// The tries end with the last subscription, and a later wait starts them again.
		finder.Close()
		other.Close()
		advance(interval)
		connection.AwaitLocation("shop", finder.Subscriber)
		advance(time.Second)
		equal(t, []int32{1, 0}, []int32{finder.woken(), other.woken()})
	})
}

func TestAConnectionLastsUntilItsConfigChanges(t *testing.T) {
	var pool Pool
	defer pool.Disconnect("")
	backend := &driver.Backend{Open: func(context.Context, driver.Settings) (driver.Session, error) { return &fakeBackend{}, nil }}
	connect := func(config types.UID, secret string) *Connection {
		connection, err := pool.Connect(config, backend, driver.Settings{Secret: secret})
		if err != nil {
			t.Fatal(err)
		}
		return connection
	}
	first, again, another, renewed := connect("a", "old"), connect("a", "old"), connect("b", "old"), connect("a", "new")
	equal(t, []uint64{1, 1, 2, 3}, []uint64{first.Serial, again.Serial, another.Serial, renewed.Serial})
	pool.Disconnect("b")
	equal(t, []bool{false, false, true}, []bool{first.ctx.Err() == nil, another.ctx.Err() == nil, renewed.ctx.Err() == nil})
}
