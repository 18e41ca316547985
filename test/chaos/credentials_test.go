package chaos

import (
	"context"
	"crypto/rand"
	"strings"
	"sync"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
)

// credentials guards the tokens in box.Env, which outsiders use too.
var credentials sync.RWMutex

const accountAccess = `
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: chaos}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: cluster-admin}
subjects: [{kind: ServiceAccount, namespace: default, name: chaos}]`

// rotateCredentials revokes each backend's token, and only then puts the new ones in the Secrets.
func rotateCredentials(ctx context.Context) error {
	if err := rotateKubeconfig(ctx); err != nil {
		return err
	}
	credentials.Lock()
	box.Env.GCP.Token, box.Env.OneAndOne.Token = "ya29."+rand.Text(), rand.Text()
	box.Env.Rancher.Token = "token-sandbox:" + strings.ToLower(rand.Text())
	box.GCP.SetToken(box.Env.GCP.Token)
	box.Rancher.SetToken(box.Env.Rancher.Token)
	box.OneAndOne.SetToken(box.Env.OneAndOne.Token)
	credentials.Unlock()
	sleep(ctx, spell)
	return box.Configure(ctx)
}

// rotateKubeconfig replaces a service account of the target cluster, which revokes its tokens.
func rotateKubeconfig(ctx context.Context) (err error) {
	account := &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: metav1.NamespaceDefault, Name: "chaos"}}
	if err := client.IgnoreNotFound(box.Target.Delete(ctx, account.DeepCopy())); err != nil {
		return err
	}
	if err := box.Target.Create(ctx, account); err != nil {
		return err
	}
	if err := apply(ctx, box.Target, accountAccess); err != nil {
		return err
	}
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(24 * 60 * 60))}}
	if err := box.Target.SubResource("token").Create(ctx, account, request); err != nil {
		return err
	}
	box.Target.ProviderKubeconfig, err = box.Target.Kubeconfig(request.Status.Token)
	return err
}

func apply(ctx context.Context, cluster *sandbox.Cluster, manifests string) error {
	objects, err := sandbox.Decode([]byte(manifests))
	if err != nil {
		return err
	}
	return cluster.ApplyObjects(ctx, objects...)
}
