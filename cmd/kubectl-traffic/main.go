// Command kubectl-traffic is the kubectl plugin of provider-traffic.
package main

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/provider-traffic/provider-traffic/internal/plugin"
)

func main() {
	args := os.Args[1:]
	// kubectl completes a plugin's arguments by running kubectl_complete-traffic, which can be a link to this file.
	if strings.HasPrefix(filepath.Base(os.Args[0]), "kubectl_complete-") {
		args = append([]string{cobra.ShellCompRequestCmd}, args...)
	}
	os.Exit(plugin.Run(context.Background(), args, plugin.Streams{In: os.Stdin, Out: os.Stdout, Err: os.Stderr}))
}
