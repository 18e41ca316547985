package plugin

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	_ "k8s.io/client-go/plugin/pkg/client/auth/oidc" // kubectl has it too.
	"k8s.io/client-go/tools/clientcmd"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/log"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/provider"
)

// maxRequests bounds the lists that are in flight at once.
const maxRequests = 20

// A cluster is the control plane, as kubectl's flags select it.
type cluster struct {
	clientcmd.ClientConfig

	overrides *clientcmd.ConfigOverrides
}

func newCluster(root *cobra.Command) *cluster {
	rules, overrides := clientcmd.NewDefaultClientConfigLoadingRules(), &clientcmd.ConfigOverrides{}
	flags, names := root.PersistentFlags(), clientcmd.RecommendedConfigOverrideFlags("")
	names.ClusterOverrideFlags.APIServer.ShortName = "s"
	clientcmd.BindOverrideFlags(overrides, flags, names)
	flags.StringVar(&rules.ExplicitPath, clientcmd.RecommendedConfigPathFlag, "", "Path to the kubeconfig of the control plane.")
	c := &cluster{clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides), overrides}

	// As in kubectl, the rarer flags work but stay out of each command's help.
	common := []string{clientcmd.RecommendedConfigPathFlag, clientcmd.FlagContext, clientcmd.FlagNamespace, clientcmd.FlagImpersonate, clientcmd.FlagTimeout}
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = !slices.Contains(common, flag.Name) })
	_ = root.RegisterFlagCompletionFunc(clientcmd.FlagContext, c.completeContexts) // Both flags were just added.
	_ = root.RegisterFlagCompletionFunc(clientcmd.FlagNamespace, c.completeNamespaces)
	return c
}

// givenNamespace is the value of -n, or empty.
func (c *cluster) givenNamespace() string { return c.overrides.Context.Namespace }

// connect returns a client that can only read, and the namespace in effect.
func (c *cluster) connect() (client.Reader, string, error) {
	config, err := c.ClientConfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("there is no kubeconfig: set KUBECONFIG or --kubeconfig")
	}
	if err != nil {
		return nil, "", err
	}
	namespace, _, err := c.Namespace()
	if err != nil {
		return nil, "", err
	}
	log.SetLogger(logr.Discard())
	config.QPS = -1
	reader, err := client.New(config, client.Options{Scheme: provider.NewScheme(), Mapper: mapper()})
	return reader, namespace, err
}

// kubeconfig returns one whose current context is the control plane.
func (c *cluster) kubeconfig() (string, error) {
	raw, err := c.RawConfig()
	if err != nil || len(raw.Contexts) == 0 {
		return "", err // In a pod there is none, and the backend finds the cluster by itself.
	}
	merged, err := clientcmd.NewNonInteractiveClientConfig(raw, "", c.overrides, nil).MergedRawConfig()
	if err != nil {
		return "", err
	}
	text, err := clientcmd.Write(merged)
	return string(text), err
}

// mapper knows every kind that the plugin reads, which saves the requests of discovery.
func mapper() meta.RESTMapper {
	m := meta.NewDefaultRESTMapper(nil)
	m.Add(corev1.SchemeGroupVersion.WithKind("Secret"), meta.RESTScopeNamespace)
	m.Add(corev1.SchemeGroupVersion.WithKind("Namespace"), meta.RESTScopeRoot)
	m.Add(traffic.GroupVersion.WithKind(traffic.ProviderConfigKind), meta.RESTScopeNamespace)
	m.Add(traffic.GroupVersion.WithKind(traffic.ClusterProviderConfigKind), meta.RESTScopeRoot)
	for _, kind := range catalog.All() {
		m.AddSpecific(kind.GroupVersionKind, kind.GroupVersion().WithResource(kind.Plural), kind.GroupVersion().WithResource(kind.Singular), meta.RESTScopeNamespace)
	}
	return m
}

// listAll returns the resources of every kind in a namespace, or in all of them for "".
func listAll(ctx context.Context, reader client.Reader, namespace string) ([]unstructured.Unstructured, error) {
	lists := make([]*unstructured.UnstructuredList, len(catalog.All()))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(maxRequests)
	for i, kind := range catalog.All() {
		group.Go(func() error {
			list := kind.NewList()
			switch err := reader.List(ctx, list, client.InNamespace(namespace)); {
			case err == nil:
				lists[i] = list
			case !apierrors.IsNotFound(err): // Crossplane installs only the kinds that are activated.
				return fmt.Errorf("cannot list %s: %w", kind.Plural, err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if lists = slices.DeleteFunc(lists, func(list *unstructured.UnstructuredList) bool { return list == nil }); len(lists) == 0 {
		return nil, errors.New("this cluster has none of provider-traffic's kinds: check --context, and that the provider is installed")
	}
	var resources []unstructured.Unstructured
	for _, list := range lists {
		resources = append(resources, list.Items...)
	}
	return resources, nil
}

func (c *cluster) completeContexts(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	config, _ := c.RawConfig() // Completion has nowhere to show an error.
	return slices.Sorted(maps.Keys(config.Contexts)), cobra.ShellCompDirectiveNoFileComp
}

func (c *cluster) completeNamespaces(cmd *cobra.Command, _ []string, _ string) ([]string, cobra.ShellCompDirective) {
	var names []string
	list := &corev1.NamespaceList{}
	if reader, _, err := c.connect(); err == nil && reader.List(cmd.Context(), list) == nil {
		for _, namespace := range list.Items {
			names = append(names, namespace.GetName())
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
