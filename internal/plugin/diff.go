package plugin

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"k8s.io/apimachinery/pkg/runtime/schema"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
	"github.com/provider-traffic/provider-traffic/internal/plugin/preview"
)

// A look is how an action is shown. The summary keeps this order.
type look struct {
	action plan.Action
	colour color.Attribute
	tally  string
}

var looks = []look{
	{plan.ActionCreate, color.FgGreen, "to create"},
	{plan.ActionUpdate, color.FgYellow, "to update"},
	{plan.ActionReplace, color.FgMagenta, "to replace"},
	{plan.ActionConflict, color.FgRed, "in conflict"},
	{preview.ActionError, color.FgRed, "unknown"},
	{plan.ActionNothing, color.Faint, "unchanged"},
}

func newDiff(streams Streams, cluster *cluster) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "diff -f PATH",
		Short: "Show what applying would do on the backends",
		Long: `Show, field by field, what applying would do on the backends: create, update,
replace, conflict or nothing. Nothing is written, and secrets are hidden.

The exit code is 0 for no differences, 1 for differences and 2 for an error.`,
		Example: examples(
			"kubectl traffic diff -f manifests/ -n shop",
			"kubectl traffic diff -f rule.yaml -o json --credentials gcp=<(gcloud auth print-access-token)",
		),
	}
	var input files
	input.bind(cmd)
	format, credentials := newFormat(cmd, formatText, formatJSON, formatYAML), newCredentials(cmd, cluster)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		changes, err := foresee(cmd, args, streams, &input, credentials)
		if err != nil {
			return err
		}
		if format.chosen == formatText {
			err = drawChanges(streams.Out, changes)
		} else {
			err = format.encode(streams.Out, struct {
				Resources []preview.Change `json:"resources"`
			}{changes})
		}
		if err != nil {
			return err
		}
		if err = outcome(changes); err == nil && isTerminal(streams.Err) {
			fmt.Fprintf(streams.Err, "No differences in %s.\n", count(len(changes), "resource"))
		}
		return err
	}
	return cmd
}

func foresee(cmd *cobra.Command, args []string, streams Streams, input *files, credentials *credentials) ([]preview.Change, error) {
	manifests, err := input.read(args, streams.In)
	if err != nil {
		return nil, err
	}
	reader, namespace, err := credentials.cluster.connect()
	if err != nil {
		return nil, err
	}
	controlPlane := preview.NewControlPlane(reader)
	inspector, err := credentials.inspector(controlPlane, streams.In)
	if err != nil {
		return nil, err
	}
	defer inspector.Close()

	progress := newProgress(streams.Err)
	defer progress.clear()
	progress.showf("Reading the control plane")
	notes, err := controlPlane.Apply(cmd.Context(), manifests, namespace, credentials.cluster.givenNamespace() != "")
	if err != nil {
		return nil, err
	}
	progress.clear()
	for _, note := range notes {
		fmt.Fprintln(streams.Err, printable(note))
	}
	progress.showf("Listing the backends")
	var compared atomic.Int64
	changes := controlPlane.Changes(cmd.Context(), inspector, func() { progress.showf("Compared %s", count(int(compared.Add(1)), "resource")) })
	for i := range changes {
		changes[i].Reason = withAdvice(changes[i].Reason)
	}
	return changes, nil
}

// outcome turns changes into the error that gives the exit code.
func outcome(changes []preview.Change) error {
	if i := slices.IndexFunc(changes, func(c preview.Change) bool { return c.Action == preview.ActionError }); i >= 0 {
		return errors.New(title(changes[i]) + ": " + changes[i].Reason)
	}
	if slices.ContainsFunc(changes, func(c preview.Change) bool { return !c.Quiet() }) {
		return errDifferences
	}
	return nil
}

func title(c preview.Change) string {
	return catalog.Of(schema.FromAPIVersionAndKind(c.APIVersion, c.Kind)).Title + " " + c.Namespace + "/" + c.Name
}

func drawChanges(to io.Writer, changes []preview.Change) error {
	out, colours := bufio.NewWriter(to), paletteFor(to)
	tally, shown := map[plan.Action]int{}, false
	for _, change := range changes {
		if tally[change.Action]++; change.Quiet() {
			continue
		}
		shown = true
		style := looks[slices.IndexFunc(looks, func(l look) bool { return l.action == change.Action })]
		heading := string(change.Action) + " " + title(change)
		if change.Adopt {
			heading += " (adopt)"
		}
		fmt.Fprintln(out, colours.paint(style.colour, heading))
		if change.Reason != "" {
			fmt.Fprintln(out, "  "+printable(change.Reason))
		}
		for _, difference := range change.Differences {
			fmt.Fprintln(out, "  "+differenceLine(difference, colours))
		}
		fmt.Fprintln(out)
	}
	if shown {
		var parts []string
		for _, style := range looks {
			if n := tally[style.action]; n > 0 {
				parts = append(parts, fmt.Sprint(n, " ", style.tally))
			}
		}
		fmt.Fprintln(out, strings.Join(parts, ", ")+".")
	}
	return out.Flush()
}

func differenceLine(d traffic.Difference, colours palette) string {
	switch {
	case d.Observed == "":
		return colours.paint(color.FgGreen, printable("+ "+d.Path+": "+d.Desired))
	case d.Desired == "":
		return colours.paint(color.FgRed, printable("- "+d.Path+": "+d.Observed))
	}
	return colours.paint(color.FgYellow, printable("~ "+d.Path+": "+d.Observed+" -> "+d.Desired))
}
