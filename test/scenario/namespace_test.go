package scenario

import (
	"errors"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

func TestResourcesGoOnAsSoonAsTheirTargetNamespaceExists(t *testing.T) {
	t.Parallel()
	for _, story := range []string{"it comes late", "it returns"} {
		t.Run(story, func(t *testing.T) {
			t.Parallel()
			returns := story == "it returns"
			if returns && !box.HasControllers() {
				t.Skip("deleting a namespace takes kube-controller-manager")
			}
			namespace, target := harness.NewNamespace(t, box), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: fixture.NewName()}}
			if returns {
				harness.Must(t, box.Target.Create(t.Context(), target.DeepCopy()))
			}
			var subjects []*harness.Subject
			for _, kind := range []string{"DestinationRule", "DestinationRule", "VirtualService", "Route"} {
				s := namespace.Subject(fixture.Of(kind))
				s.Create(s.Fixture.Minimal, "spec: {forProvider: {metadata: {namespace: "+target.Name+"}}}")
				s.Ref.Namespace = target.Name
				subjects = append(subjects, s)
			}
			if returns {
				for _, s := range subjects {
					s.AwaitReady()
				}
				harness.Must(t, box.Target.Delete(t.Context(), target))
				harness.Eventually(t, func() error {
					if err := box.Target.Get(t.Context(), client.ObjectKeyFromObject(target), &corev1.Namespace{}); !apierrors.IsNotFound(err) {
						return errors.Join(errors.New("the namespace is not gone"), err)
					}
					return nil
				})
			}
			for _, s := range subjects {
				s.AwaitUnsynced(target.Name)
			}

			// Each annotation brings one more failure, so the back-off grows as it would in hours.
			for range 25 {
				for _, s := range subjects {
					s.Patch(annotate("example.com/nudge", fixture.NewName()))
				}
				time.Sleep(50 * time.Millisecond)
			}
			// The last of those tries must not be the one that finds the namespace.
			harness.Idle()

			harness.Must(t, box.Target.Create(t.Context(), target))
			for _, s := range subjects {
				s.AwaitReady()
				s.Holds(s.Fixture.Minimal.Remote)
			}
		})
	}
}
