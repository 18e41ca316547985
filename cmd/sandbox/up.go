package main

import (
	"context"
	"fmt"
	"path/filepath"
)

type upCommand struct {
	sandboxFlags
}

const instructions = `
The sandbox is up. In another terminal:

  export KUBECONFIG=%q PATH=%q:"$PATH"
  kubectl apply -f examples/openshift/route.yaml
  kubectl get traffic --all-namespaces
  kubectl --kubeconfig %q get routes --all-namespaces

The provider logs to %s
The simulators' addresses and tokens are in %s
Ctrl-C stops everything.
`

func (c upCommand) Run(ctx context.Context) error {
	s, err := c.start(ctx)
	if err != nil {
		return err
	}
	defer s.Stop()
	fmt.Printf(instructions, s.Env.ControlKubeconfig, s.Binaries, s.Env.TargetKubeconfig, s.Env.ProviderLog, filepath.Join(c.Dir, "env.json"))
	return s.Wait(ctx)
}
