package kube

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	kuberest "k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/client/config"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

func restConfig(settings driver.Settings) (*kuberest.Config, error) {
	// The plugin reaches the provider's own cluster with the caller's kubeconfig.
	if settings.Credentials.Source == traffic.SourceInjectedIdentity && settings.Secret == "" {
		return injectedConfig(settings)
	}
	cluster, user, err := selectContext(settings.Secret, settings.Context)
	if err != nil {
		return nil, err
	}
	if settings.Identity != nil {
		user = &api.AuthInfo{}
	}
	if settings.Restricted {
		if cluster, user, err = inlineOnly(cluster, user); err != nil {
			return nil, err
		}
	}
	const name = "selected"
	selected, err := clientcmd.NewNonInteractiveClientConfig(api.Config{
		Clusters:  map[string]*api.Cluster{name: cluster},
		AuthInfos: map[string]*api.AuthInfo{name: user},
		Contexts:  map[string]*api.Context{name: {Cluster: name, AuthInfo: name}},
	}, name, &clientcmd.ConfigOverrides{}, nil).ClientConfig()
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot use the kubeconfig: %w", err)
	}
	selected.BearerToken = strings.TrimSpace(selected.BearerToken)
	return selected, nil
}

func injectedConfig(settings driver.Settings) (*kuberest.Config, error) {
	if settings.Restricted {
		return nil, fault.Denied.Errorf("only a ClusterProviderConfig can use the provider's identity")
	}
	own, err := config.GetConfig()
	if err != nil {
		return nil, fault.Invalid.Errorf("cannot find the provider's own cluster: %w", err)
	}
	if settings.Identity != nil {
		return kuberest.AnonymousClientConfig(own), nil
	}
	return own, nil
}

// selectContext returns the cluster and user of the named context, else of the current or only one.
func selectContext(kubeconfig, name string) (*api.Cluster, *api.AuthInfo, error) {
	file, err := clientcmd.Load([]byte(kubeconfig))
	if err != nil || len(file.Contexts) == 0 {
		// The parser's error is left out because it can quote the input.
		return nil, nil, fault.Invalid.Errorf("the credentials are not a kubeconfig: expected YAML or JSON with clusters, users and contexts")
	}
	names := slices.Sorted(maps.Keys(file.Contexts))
	if name = cmp.Or(name, file.CurrentContext); name == "" && len(names) == 1 {
		name = names[0]
	}
	selected := file.Contexts[name]
	if selected == nil {
		return nil, nil, fault.Invalid.Errorf("the kubeconfig has no context %q: set kubernetes.context to one of %s", name, strings.Join(names, ", "))
	}
	cluster, user := file.Clusters[selected.Cluster], file.AuthInfos[selected.AuthInfo]
	if cluster == nil || cluster.Server == "" {
		return nil, nil, fault.Invalid.Errorf("the kubeconfig has no server for the cluster %q of its context %q", selected.Cluster, name)
	}
	return cluster, cmp.Or(user, &api.AuthInfo{}), nil
}

// inlineOnly rebuilds a tenant's cluster and user from the fields that reach
// nothing of the provider's. The refusals only explain what would be missing.
func inlineOnly(cluster *api.Cluster, user *api.AuthInfo) (*api.Cluster, *api.AuthInfo, error) {
	refused := map[string]bool{
		"exec":                  user.Exec != nil,
		"auth-provider":         user.AuthProvider != nil,
		"tokenFile":             user.TokenFile != "",
		"client-certificate":    user.ClientCertificate != "",
		"client-key":            user.ClientKey != "",
		"certificate-authority": cluster.CertificateAuthority != "",
		"proxy-url":             cluster.ProxyURL != "",
	}
	maps.DeleteFunc(refused, func(_ string, set bool) bool { return !set })
	if len(refused) > 0 {
		return nil, nil, fault.Denied.Errorf("the kubeconfig of a namespaced ProviderConfig may not use %s: put the credentials inline, or use a ClusterProviderConfig",
			strings.Join(slices.Sorted(maps.Keys(refused)), ", "))
	}
	inlineCluster := &api.Cluster{
		Server:                   cluster.Server,
		TLSServerName:            cluster.TLSServerName,
		InsecureSkipTLSVerify:    cluster.InsecureSkipTLSVerify,
		CertificateAuthorityData: cluster.CertificateAuthorityData,
		DisableCompression:       cluster.DisableCompression,
	}
	inlineUser := &api.AuthInfo{
		ClientCertificateData: user.ClientCertificateData,
		ClientKeyData:         user.ClientKeyData,
		Token:                 user.Token,
		Username:              user.Username,
		Password:              user.Password,
		Impersonate:           user.Impersonate,
		ImpersonateUID:        user.ImpersonateUID,
		ImpersonateGroups:     user.ImpersonateGroups,
		ImpersonateUserExtra:  user.ImpersonateUserExtra,
	}
	return inlineCluster, inlineUser, nil
}
