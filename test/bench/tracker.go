package main

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"

	"github.com/provider-traffic/provider-traffic/internal/sandbox"
)

// patience ends an experiment whose resources never get there.
const patience = 30 * time.Minute

// A brief is the little that is read of an object, so that watching takes little from those who are measured.
type brief struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`

	Spec struct {
		Host string `json:"host"`
	} `json:"spec"`
	Status struct {
		Conditions []metav1.Condition `json:"conditions"`
	} `json:"status"`
}

// DeepCopyObject can be shallow, as nothing changes a brief.
func (b *brief) DeepCopyObject() runtime.Object { return new(*b) }

func (b *brief) ready() bool {
	return b != nil && !slices.ContainsFunc([]string{"Ready", "Synced"}, func(name string) bool {
		c := meta.FindStatusCondition(b.Status.Conditions, name)
		// The peer sets no generation on Ready.
		return c == nil || c.Status != metav1.ConditionTrue || (c.ObservedGeneration != 0 && c.ObservedGeneration != b.Generation)
	})
}

type briefList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []brief `json:"items"`
}

func (l *briefList) DeepCopyObject() runtime.Object { return new(*l) }

// A tracker follows the objects of one kind.
type tracker struct {
	changed *sync.Cond
	objects map[cache.ObjectName]*brief
}

// track lasts as long as ctx.
func track(ctx context.Context, cluster *sandbox.Cluster, kind schema.GroupVersionKind) (*tracker, error) {
	mapping, err := cluster.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	scheme.AddKnownTypeWithName(kind, &brief{})
	scheme.AddKnownTypeWithName(kind.GroupVersion().WithKind(kind.Kind+"List"), &briefList{})
	metav1.AddToGroupVersion(scheme, kind.GroupVersion())
	config := rest.CopyConfig(cluster.Config)
	config.APIPath, config.GroupVersion, config.NegotiatedSerializer = "/apis", new(kind.GroupVersion()), serializer.NewCodecFactory(scheme).WithoutConversion()
	client, err := rest.RESTClientFor(config)
	if err != nil {
		return nil, err
	}

	t := &tracker{changed: sync.NewCond(&sync.Mutex{}), objects: map[cache.ObjectName]*brief{}}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: cache.NewListWatchFromClient(client, mapping.Resource.Resource, "", fields.Everything()),
		ObjectType:    &brief{},
		Handler: cache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { t.store(object, object.(*brief)) },
			UpdateFunc: func(_, object any) { t.store(object, object.(*brief)) },
			DeleteFunc: func(object any) { t.store(object, nil) },
		},
	})
	go informer.RunWithContext(ctx)
	cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
	return t, ctx.Err()
}

func (t *tracker) store(named any, object *brief) {
	name, _ := cache.DeletionHandlingObjectToName(named) // It fails only for what has no metadata.
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	t.objects[name] = object
	t.changed.Broadcast()
}

// await returns once each of the objects has passed a check, which gets nil for one that is absent.
func (t *tracker) await(ctx context.Context, check func(*brief) bool, objects ...manifest) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	context.AfterFunc(ctx, func() {
		t.changed.L.Lock()
		defer t.changed.L.Unlock()
		t.changed.Broadcast()
	})
	t.changed.L.Lock()
	defer t.changed.L.Unlock()
	for _, object := range objects {
		for name := cache.MetaObjectToName(object); !check(t.objects[name]); t.changed.Wait() {
			if err := ctx.Err(); err != nil {
				return fmt.Errorf("%s %s is still %+v: %w", object.GetKind(), name, t.objects[name], err)
			}
		}
	}
	return nil
}

func gone(b *brief) bool { return b == nil }
