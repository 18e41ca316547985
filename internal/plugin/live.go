package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/importer"
	"github.com/provider-traffic/provider-traffic/internal/plugin/preview"
)

func newImportLive(streams Streams, cluster *cluster) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "live [KIND[,KIND...] [NAME...] | KIND/NAME...]",
		Short: "Import from the backends, through a provider config",
		Long: `Import from the backends, through a provider config.

Without a kind, every kind of the config's backends is read. A name can be a
glob. Istio objects and Routes are read from the resources' own namespace on the
target cluster, unless --target-namespace or -A says otherwise.`,
		Example: examples(
			"kubectl traffic import live -n shop",
			"kubectl traffic import live urlmap,backendservice 'shop-*' --project shop-prod -n shop",
			"kubectl traffic import live gateway/edge --target-namespace istio-system --adopt",
		),
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveNoFileComp
			}
			return catalog.Names(), cobra.ShellCompDirectiveNoFileComp
		},
	}
	flags, credentials := newImportFlags(cmd, streams, cluster), newCredentials(cmd, cluster)
	var search importer.Search
	cmd.Flags().StringVar(&search.Project, "project", "", "The GCP project to read, in place of the config's own.")
	cmd.Flags().StringVar(&search.TargetNamespace, "target-namespace", "", "The namespace of the target cluster to read.")
	cmd.Flags().BoolVarP(&search.AllNamespaces, "all-namespaces", "A", false, "Read every namespace of the target cluster.")
	cmd.MarkFlagsMutuallyExclusive("target-namespace", "all-namespaces")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := flags.options()
		if err != nil {
			return err
		}
		if search.Picks, err = parsePicks(args); err != nil {
			return err
		}
		reader, namespace, err := cluster.connect()
		if err != nil {
			return err
		}
		controlPlane := preview.NewControlPlane(reader)
		inspector, err := credentials.inspector(controlPlane, streams.In)
		if err != nil {
			return err
		}
		defer inspector.Close()

		progress := newProgress(streams.Err)
		progress.showf("Listing the backends")
		var listed atomic.Int64
		search.Namespace, search.Resources = namespace, controlPlane.Resources
		search.Listed = func() { progress.showf("Listed %s", count(int(listed.Add(1)), "kind")) }
		batch, resources, err := importer.FromBackends(cmd.Context(), inspector, search, options)
		if progress.clear(); err != nil {
			return errors.New(withAdvice(err.Error()))
		}
		return flags.print(batch, resources)
	}
	return cmd
}

// parsePicks reads arguments as kubectl get does.
func parsePicks(args []string) (picks []importer.Pick, err error) {
	if len(args) > 0 && !strings.Contains(args[0], "/") {
		names, kinds := args[1:], strings.Split(args[0], ",")
		if args = nil; len(names) == 0 {
			names = []string{""}
		}
		for _, kind := range kinds {
			for _, name := range names {
				args = append(args, kind+"/"+name)
			}
		}
	}
	for _, arg := range slices.Compact(args) {
		kindName, name, paired := strings.Cut(arg, "/")
		pick := importer.Pick{Name: cmp.Or(name, "*")}
		if pick.Kind, err = catalog.Lookup(kindName); err != nil {
			return nil, err
		}
		if _, err := path.Match(name, ""); err != nil || !paired {
			return nil, fmt.Errorf("cannot read %q: write KIND NAME... or KIND/NAME..., where a name can be a glob", arg)
		}
		picks = append(picks, pick)
	}
	return picks, nil
}
