package plugin

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"github.com/xlab/treeprint"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/plugin/paths"
)

// maxDriftShown keeps a node on one line.
const maxDriftShown = 3

var stateColours = map[paths.State]color.Attribute{
	paths.StateReady:     color.FgGreen,
	paths.StateNotSynced: color.FgYellow,
	paths.StateDeleting:  color.FgYellow,
	paths.StateNotReady:  color.FgRed,
	paths.StateMissing:   color.FgRed,
	paths.StateExternal:  color.Faint,
}

type namespacePaths struct {
	Namespace string       `json:"namespace"`
	Paths     []paths.Path `json:"paths"`
}

func newTree(streams Streams, cluster *cluster) *cobra.Command {
	cmd := &cobra.Command{
		Use:               "tree",
		Short:             "Draw the paths that requests take, and what blocks each",
		Example:           examples("kubectl traffic tree -n shop", "kubectl traffic tree -A -o json"),
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	format := newFormat(cmd, formatText, formatJSON, formatYAML)
	everywhere := cmd.Flags().BoolP("all-namespaces", "A", false, "Draw the paths of every namespace.")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		reader, namespace, err := cluster.connect()
		if err != nil {
			return err
		}
		place := "in " + namespace + " namespace"
		if *everywhere {
			namespace, place = "", "in any namespace"
		}
		progress := newProgress(streams.Err)
		progress.showf("Listing resources %s", place)
		resources, err := listAll(cmd.Context(), reader, namespace)
		progress.clear()
		if err != nil {
			return err
		}
		namespaces, err := arrange(resources)
		switch {
		case err != nil:
			return err
		case format.chosen != formatText:
			return format.encode(streams.Out, struct {
				Namespaces []namespacePaths `json:"namespaces"`
			}{namespaces})
		case len(namespaces) == 0:
			fmt.Fprintf(streams.Err, "No resources found %s.\n", place)
		}
		return drawPaths(streams.Out, namespaces, *everywhere)
	}
	return cmd
}

func arrange(resources []unstructured.Unstructured) ([]namespacePaths, error) {
	byNamespace := map[string][]unstructured.Unstructured{}
	for _, resource := range resources {
		byNamespace[resource.GetNamespace()] = append(byNamespace[resource.GetNamespace()], resource)
	}
	namespaces := []namespacePaths{}
	for _, namespace := range slices.Sorted(maps.Keys(byNamespace)) {
		found, err := paths.Of(byNamespace[namespace])
		if err != nil {
			return nil, err
		}
		namespaces = append(namespaces, namespacePaths{namespace, found})
	}
	return namespaces, nil
}

func drawPaths(to io.Writer, namespaces []namespacePaths, headings bool) error {
	out, colours := bufio.NewWriter(to), paletteFor(to)
	gap := ""
	for _, namespace := range namespaces {
		if headings {
			fmt.Fprint(out, gap, colours.paint(color.Bold, "Namespace "+namespace.Namespace), "\n")
			gap = "\n"
		}
		for _, path := range namespace.Paths {
			tree := treeprint.NewWithRoot(label(path.Node, colours))
			addChildren(tree, path.Node, colours)
			fmt.Fprint(out, gap, strings.ReplaceAll(tree.String(), "\u00a0", " "))
			if blocker := path.BlockedBy; blocker != nil {
				fmt.Fprintln(out, colours.paint(color.FgRed, printable("Blocked by "+blocker.Title()+": "+blocker.Problem)))
			}
			gap = "\n"
		}
	}
	return out.Flush()
}

func addChildren(tree treeprint.Tree, node paths.Node, colours palette) {
	for _, child := range node.Children {
		addChildren(tree.AddBranch(label(child, colours)), child, colours)
	}
}

func label(node paths.Node, colours palette) string {
	parts := []string{printable(node.Title())}
	if node.Detail != "" {
		parts = append(parts, printable(node.Detail))
	}
	parts = append(parts, colours.paint(stateColours[node.State], string(node.State)))
	if drift := node.Drift; len(drift) > 0 {
		text := "drift: " + strings.Join(drift[:min(len(drift), maxDriftShown)], ", ")
		if len(drift) > maxDriftShown {
			text += fmt.Sprintf(" and %d more", len(drift)-maxDriftShown)
		}
		parts = append(parts, colours.paint(color.FgYellow, printable(text)))
	}
	if node.Repeated {
		parts = append(parts, colours.paint(color.Faint, "(as above)"))
	}
	return strings.Join(parts, "  ")
}
