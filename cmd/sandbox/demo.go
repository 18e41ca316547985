package main

import (
	"context"
	"fmt"
	"os"

	"github.com/provider-traffic/provider-traffic/internal/demo"
)

type demoCommand struct {
	sandboxFlags

	Examples string `default:"examples" help:"Directory of the examples." type:"existingdir"`
}

func (c demoCommand) Run(ctx context.Context) error {
	s, err := c.start(ctx)
	if err != nil {
		return err
	}
	defer s.Stop()
	show := demo.Demo{Sandbox: s, Examples: os.DirFS(c.Examples), OperationTime: c.OperationTime, Out: os.Stdout}
	if err := show.Run(ctx); err != nil {
		return fmt.Errorf("%w\nThe provider's log is %s", err, s.Env.ProviderLog)
	}
	return nil
}
