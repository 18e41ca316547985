package plugin

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"
	yaml "go.yaml.in/yaml/v2"
	"k8s.io/apimachinery/pkg/util/validation"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer"
	"github.com/provider-traffic/provider-traffic/internal/importer/source"
	"github.com/provider-traffic/provider-traffic/internal/importer/terraform"
	"github.com/provider-traffic/provider-traffic/internal/parallel"
)

func newImport(streams Streams, cluster *cluster) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "import",
		Short: "Print managed resources for objects that exist already",
		Long: `Print managed resources for objects that exist already. Nothing is applied.

The resources only observe, unless --adopt is given. Links between them become
references. Secret values are never printed: standard error names the Secrets to
create, and whatever was skipped.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	cmd.AddCommand(newImportTerraform(streams, cluster), newImportLive(streams, cluster), newImportManifests(streams, cluster))
	return cmd
}

// importFlags are those that every source takes.
type importFlags struct {
	Streams

	cluster *cluster
	format  *format
	adopt   bool
	config  string
}

func newImportFlags(cmd *cobra.Command, streams Streams, cluster *cluster) *importFlags {
	f := &importFlags{Streams: streams, cluster: cluster, format: newFormat(cmd, formatYAML, formatJSON)}
	cmd.Flags().BoolVar(&f.adopt, "adopt", false, "Take over the objects and manage them, instead of only observing.")
	cmd.Flags().StringVar(&f.config, "provider-config", "", "The ClusterProviderConfig to use, or ProviderConfig/NAME for a namespaced one.")
	return f
}

func (f *importFlags) options() (importer.Options, error) {
	options := importer.Options{Namespace: f.cluster.givenNamespace(), Adopt: f.adopt}
	if options.Namespace != "" && len(validation.IsDNS1123Label(options.Namespace)) > 0 {
		return options, fmt.Errorf("--namespace: %q is not a namespace's name", options.Namespace)
	}
	if f.config == "" {
		return options, nil
	}
	kind, name, hasKind := strings.Cut(f.config, "/")
	if !hasKind {
		kind, name = traffic.ClusterProviderConfigKind, f.config
	}
	for _, known := range []string{traffic.ClusterProviderConfigKind, traffic.ProviderConfigKind} {
		if strings.EqualFold(kind, known) && len(validation.IsDNS1123Subdomain(name)) == 0 {
			options.Config.Kind, options.Config.Name = known, name
			return options, nil
		}
	}
	return options, fmt.Errorf("--provider-config: %q is neither NAME nor ProviderConfig/NAME", f.config)
}

// print writes the resources to standard output, and the notes to standard error.
func (f *importFlags) print(batch *importer.Batch, resources []document.Object) error {
	if err := f.printResources(resources); err != nil {
		return err
	}
	notes := bufio.NewWriter(f.Err)
	for _, note := range batch.Notes {
		fmt.Fprintln(notes, printable(note))
	}
	switch summary := count(len(resources), "resource"); {
	case len(resources) == 0:
		fmt.Fprintln(notes, "Found nothing to import.")
	case f.adopt:
		fmt.Fprintf(notes, "%s to adopt. Before you apply, run \"kubectl traffic diff\", and stop whatever manages the objects now.\n", summary)
	default:
		fmt.Fprintf(notes, "%s, observe-only. Add --adopt for full management.\n", summary)
	}
	return notes.Flush()
}

func (f *importFlags) printResources(resources []document.Object) error {
	if f.format.chosen == formatJSON {
		return f.format.encode(f.Out, document.Object{"apiVersion": "v1", "kind": "List", "items": resources})
	}
	// This is the encoder behind kubectl's YAML, without the detour through JSON.
	documents, err := parallel.Map(resources, func(resource document.Object) ([]byte, error) { return yaml.Marshal(resource) })
	if err == nil {
		_, err = f.Out.Write(bytes.Join(documents, []byte("---\n")))
	}
	return err
}

func newImportTerraform(streams Streams, cluster *cluster) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "terraform FILE",
		Short: "Import from a Terraform state, or from the output of terraform show -json",
		Example: examples(
			"kubectl traffic import terraform terraform.tfstate -n shop",
			"terraform show -json | kubectl traffic import terraform - -n shop --adopt --removed-blocks removed.tf",
		),
	}
	flags := newImportFlags(cmd, streams, cluster)
	filename := cmd.Flags().StringP("filename", "f", "", "The state, in place of FILE; - for standard input.")
	removed := cmd.Flags().String("removed-blocks", "", "With --adopt, write to this file the blocks that make Terraform forget the objects.")
	showSensitive := cmd.Flags().Bool("show-sensitive", false, "Keep ordinary fields that Terraform marks as sensitive. Keys and credentials still stay out.")
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		if *filename != "" {
			args = append(args, *filename)
		}
		options, err := flags.options()
		switch {
		case err != nil:
			return err
		case len(args) != 1:
			return errors.New("give one state file, or - for standard input")
		case *removed != "" && !options.Adopt:
			return errors.New("--removed-blocks needs --adopt, or nothing would manage the objects")
		}
		file, err := source.Open(args[0], streams.In)
		if err != nil {
			return err
		}
		state, err := terraform.Read(file, *showSensitive)
		if err != nil {
			return err
		}
		resources := state.Resources(options)
		if *removed != "" {
			if err := writeRemovedBlocks(*removed, state.RemovedBlocks()); err != nil {
				return err
			}
		}
		return flags.print(&state.Batch, resources)
	}
	return cmd
}

// writeRemovedBlocks replaces only its own earlier output: the path is likely to lie beside the user's configuration.
func writeRemovedBlocks(path, blocks string) error {
	if existing, err := os.ReadFile(path); err == nil && len(existing) > 0 && !bytes.HasPrefix(existing, []byte(terraform.RemovedHeader)) {
		return fmt.Errorf("--removed-blocks: %s exists and holds something else; choose another file", path)
	}
	return os.WriteFile(path, []byte(blocks), 0o644)
}

func newImportManifests(streams Streams, cluster *cluster) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "manifests -f PATH",
		Short: "Convert Istio and Route YAML, provider-kubernetes Objects and provider-upjet-gcp resources",
		Example: examples(
			"kubectl traffic import manifests -f mesh/ --adopt",
			"kubectl get objects.kubernetes.crossplane.io -o yaml | kubectl traffic import manifests -f -",
		),
	}
	flags := newImportFlags(cmd, streams, cluster)
	var input files
	input.bind(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.options()
		if err != nil {
			return err
		}
		manifests, err := input.read(args, streams.In)
		if err != nil {
			return err
		}
		batch, resources, err := importer.FromManifests(cmd.Context(), manifests, options)
		if err != nil {
			return err
		}
		return flags.print(batch, resources)
	}
	return cmd
}
