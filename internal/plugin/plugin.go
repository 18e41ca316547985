// Package plugin holds the commands of kubectl traffic.
package plugin

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/provider-traffic/provider-traffic/internal/importer/source"
)

// Exit codes. As with kubectl diff, 1 from diff is not a failure.
const (
	exitFailed      = 1
	exitDifferences = 1
	exitDiffFailed  = 2
)

// errDifferences ends a diff that found some, and is not printed.
var errDifferences = errors.New("there are differences")

// Streams are a run's standard streams.
type Streams struct {
	In       io.Reader
	Out, Err io.Writer
}

// Run runs one command line and returns the exit code.
func Run(ctx context.Context, args []string, streams Streams) int {
	root := newRoot(streams)
	root.SetArgs(args)
	ran, err := root.ExecuteContextC(ctx)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errDifferences):
		return exitDifferences
	}
	fmt.Fprintln(streams.Err, "error:", printable(err.Error()))
	if ran.Name() == "diff" {
		return exitDiffFailed
	}
	return exitFailed
}

func newRoot(streams Streams) *cobra.Command {
	root := &cobra.Command{
		Use:               "kubectl-traffic",
		Short:             "Import, preview and inspect the resources of provider-traffic",
		Annotations:       map[string]string{cobra.CommandDisplayNameAnnotation: "kubectl traffic"},
		SilenceUsage:      true,
		SilenceErrors:     true,
		CompletionOptions: cobra.CompletionOptions{HiddenDefaultCmd: true},
	}
	root.SetIn(streams.In)
	root.SetOut(streams.Out)
	root.SetErr(streams.Err)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see \"%s --help\"", err, cmd.CommandPath())
	})
	cluster := newCluster(root)
	root.AddCommand(newImport(streams, cluster), newDiff(streams, cluster), newTree(streams, cluster))
	return root
}

// files holds kubectl's flags for input.
type files struct {
	paths     []string
	recursive bool
}

func (f *files) bind(cmd *cobra.Command) {
	cmd.Flags().StringSliceVarP(&f.paths, "filename", "f", nil, "A file, a folder, or - for standard input. Can be repeated.")
	cmd.Flags().BoolVarP(&f.recursive, "recursive", "R", false, "Also read the folders inside a folder.")
}

// read takes paths from the arguments too, so that a shell's -f *.yaml works.
func (f *files) read(args []string, stdin io.Reader) ([]source.Manifest, error) {
	if len(f.paths)+len(args) == 0 {
		return nil, errors.New("give a file or a folder with -f, or -f - for standard input")
	}
	return source.Manifests(append(f.paths, args...), f.recursive, stdin)
}

// examples indents command lines for a command's help.
func examples(lines ...string) string { return "  " + strings.Join(lines, "\n  ") }

// complete offers fixed words for a flag.
func complete(cmd *cobra.Command, flag string, words ...string) {
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(words, cobra.ShellCompDirectiveNoFileComp)) // It fails only for a flag that does not exist.
}
