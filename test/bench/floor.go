package main

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/tools/clientcmd"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/measure"
)

// measureFloor runs the floor client as a process of its own, so that its processor time can be told apart.
func measureFloor(ctx context.Context, b *bench) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	return b.inSandbox(ctx, sandbox.Options{NoProvider: true}, func(ctx context.Context, s *sandbox.Sandbox) error {
		l, err := newLoad(ctx, s, rules(ruleCount, 1, ourRule))
		if err != nil {
			return err
		}
		if err := awaitIdle(ctx, s.Control.PID); err != nil {
			return err
		}
		for _, phase := range []struct {
			name string
			done func(*brief) bool
		}{{"create", (*brief).ready}, {"teardown", gone}} {
			client := exec.CommandContext(ctx, self, "floor-client", phase.name, s.Env.ControlKubeconfig, s.Env.TargetKubeconfig)
			client.Stderr = os.Stderr
			err := b.timed(s, "floor/"+phase.name, func() error {
				if err := client.Run(); err != nil {
					return err
				}
				return l.await(ctx, phase.done, l.manifests...)
			})
			if err != nil {
				return err
			}
			b.samples.add("floor/"+phase.name+"/cpu-seconds", (client.ProcessState.UserTime() + client.ProcessState.SystemTime()).Seconds())
		}
		return nil
	})
}

// A floorClient makes the writes that no provider can avoid, the user's own included.
type floorClient struct {
	Phase   string `arg:"" enum:"create,teardown"`
	Control string `arg:""`
	Target  string `arg:""`

	resources, targets dynamic.ResourceInterface
}

// Run is called by kong.
func (f *floorClient) Run(ctx context.Context) error {
	manifests := rules(ruleCount, 1, ourRule)
	var controlErr, targetErr error
	f.resources, controlErr = rulesClient(f.Control, manifests[0])
	f.targets, targetErr = rulesClient(f.Target, targetRule(manifests[0]))
	if err := errors.Join(controlErr, targetErr); err != nil {
		return err
	}
	if f.Phase == "create" {
		return measure.InParallel(ctx, clients, manifests, f.create)
	}
	return measure.InParallel(ctx, clients, manifests, f.delete)
}

func rulesClient(kubeconfig string, like manifest) (dynamic.ResourceInterface, error) {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return nil, err
	}
	config.QPS = -1
	client, err := dynamic.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	return client.Resource(like.GroupVersionKind().GroupVersion().WithResource("destinationrules")).Namespace(like.GetNamespace()), nil
}

func (f *floorClient) create(ctx context.Context, resource manifest) (err error) {
	if resource, err = f.resources.Create(ctx, resource, metav1.CreateOptions{}); err != nil {
		return err
	}
	resource.SetFinalizers([]string{"example.com/floor"})
	if resource, err = f.resources.Update(ctx, resource, metav1.UpdateOptions{}); err != nil {
		return err
	}
	if _, err = f.targets.Create(ctx, targetRule(resource), metav1.CreateOptions{}); err != nil {
		return err
	}
	condition := func(name string) fixture.Document {
		return fixture.Document{"type": name, "status": "True", "reason": name, "lastTransitionTime": time.Now().UTC().Format(time.RFC3339)}
	}
	resource.Object["status"] = fixture.Document{"conditions": []fixture.Document{condition("Ready"), condition("Synced")}}
	_, err = f.resources.UpdateStatus(ctx, resource, metav1.UpdateOptions{})
	return err
}

func (f *floorClient) delete(ctx context.Context, resource manifest) error {
	name := resource.GetName()
	if err := errors.Join(f.resources.Delete(ctx, name, metav1.DeleteOptions{}), f.targets.Delete(ctx, name, metav1.DeleteOptions{})); err != nil {
		return err
	}
	_, err := f.resources.Patch(ctx, name, types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`), metav1.PatchOptions{})
	return err
}
