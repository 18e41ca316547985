// Package chaos takes resources through random lives while the provider is
// killed or frozen and its backends misbehave, then checks what the backends hold.
// docs/chaos.md describes the method.
package chaos

import (
	"flag"
	"testing"
	"time"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// createGrace and the lease are far below the provider's defaults, as every lost reply, kill and freeze waits one out.
const createGrace = 2 * time.Second

var (
	seed     = flag.Uint64("seed", 1, "decides the lives, the kills, the faults and the first switch setting")
	rounds   = flag.Int("rounds", 1, "rounds that create resources; one more deletes what is left")
	size     = flag.Int("size", 20, "resources that each round creates, besides two linked chains and those that stage a fault")
	kills    = flag.Int("kills", 1, "times that each round kills the leader")
	lease    = flag.Duration("lease", 3*time.Second, "the provider's lease duration; raise it if a busy machine keeps losing its leader")
	recovery = flag.Duration("recovery", 3*time.Minute, "how long the provider has to put everything right after the faults stop")
)

var box *sandbox.Sandbox

func TestMain(m *testing.M) {
	flag.Parse()
	o := harness.Options()
	o.Replicas = 2
	o.ProviderArgs = []string{"--lease-duration=" + lease.String(), "--create-grace=" + createGrace.String()}
	harness.Main(m, o, &box)
}
