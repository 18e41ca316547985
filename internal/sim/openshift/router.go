package openshift

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/dynamic/dynamicinformer"
	"k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
)

const (
	byHost        = "host"
	routerWorkers = 8
)

type router struct {
	routes dynamic.NamespaceableResourceInterface
	index  cache.Indexer
	// hosts are queued rather than Routes, because one verdict depends on every
	// Route that wants the host.
	hosts workqueue.TypedRateLimitingInterface[string]
}

// RunRouter admits or refuses each Route in its status until ctx ends.
func RunRouter(ctx context.Context, cluster dynamic.Interface) error {
	informer := dynamicinformer.NewFilteredDynamicInformer(cluster, Routes, metav1.NamespaceAll, 0,
		cache.Indexers{byHost: func(object any) ([]string, error) { return []string{decode(object).servedHost()}, nil }},
		func(o *metav1.ListOptions) { o.LabelSelector = "!" + LabelNoRouter }).Informer()
	r := router{
		routes: cluster.Resource(Routes),
		index:  informer.GetIndexer(),
		hosts:  workqueue.NewTypedRateLimitingQueue(workqueue.DefaultTypedControllerRateLimiter[string]()),
	}
	enqueue := func(object any) { r.hosts.Add(decode(object).servedHost()) }
	_, err := informer.AddEventHandler(cache.ResourceEventHandlerFuncs{
		AddFunc:    enqueue,
		UpdateFunc: func(before, after any) { enqueue(before); enqueue(after) },
		DeleteFunc: enqueue,
	})
	if err != nil {
		return fmt.Errorf("cannot watch Routes: %w", err)
	}
	var workers sync.WaitGroup
	for range routerWorkers {
		workers.Go(func() { r.work(ctx) })
	}
	informer.RunWithContext(ctx)
	r.hosts.ShutDown()
	workers.Wait()
	return nil
}

func decode(object any) *route {
	if tombstone, ok := object.(cache.DeletedFinalStateUnknown); ok {
		object = tombstone.Obj
	}
	r := &route{}
	if u, ok := object.(*unstructured.Unstructured); ok {
		_ = runtime.DefaultUnstructuredConverter.FromUnstructured(u.Object, r) // The CRD's schema vouches for the shape.
	}
	return r
}

func (r *route) servedHost() string {
	if r.Spec.Host == "" && r.Spec.Subdomain != "" {
		return r.Spec.Subdomain + "." + Domain
	}
	return r.Spec.Host
}

func (r router) work(ctx context.Context) {
	for {
		host, closed := r.hosts.Get()
		if closed {
			return
		}
		if err := r.judge(ctx, host); err != nil {
			r.hosts.AddRateLimited(host)
		} else {
			r.hosts.Forget(host)
		}
		r.hosts.Done(host)
	}
}

// judge gives a host to the namespace of its oldest Route, and each path under
// it to the oldest Route there.
func (r router) judge(ctx context.Context, host string) error {
	objects, err := r.index.ByIndex(byHost, host)
	if err != nil {
		return err
	}
	claims := make([]*route, len(objects))
	for i, object := range objects {
		claims[i] = decode(object)
	}
	slices.SortFunc(claims, func(a, b *route) int {
		return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.UID, b.UID))
	})
	paths := map[string]bool{}
	for _, claim := range claims {
		verdict := condition{Type: "Admitted", Status: "False"}
		switch {
		case host == "":
			verdict.Reason, verdict.Message = "NoHostValue", "the route has no host"
		case claim.Namespace != claims[0].Namespace || paths[claim.Spec.Path]:
			verdict.Reason, verdict.Message = "HostAlreadyClaimed", "an older route holds "+host+claim.Spec.Path
		default:
			verdict.Status = "True"
			paths[claim.Spec.Path] = true
		}
		err = errors.Join(err, r.publish(ctx, claim, verdict))
	}
	return err
}

// publish writes this router's entry, and leaves those of other routers.
func (r router) publish(ctx context.Context, claim *route, verdict condition) error {
	entry := ingress{
		Host:                    claim.servedHost(),
		RouterName:              RouterName,
		RouterCanonicalHostname: "router-" + RouterName + "." + Domain,
		WildcardPolicy:          claim.Spec.WildcardPolicy,
		Conditions:              []condition{verdict},
	}
	var entries []ingress
	for _, existing := range claim.Status.Ingress {
		if existing.RouterName != RouterName {
			entries = append(entries, existing)
			continue
		}
		for i := range existing.Conditions {
			existing.Conditions[i].LastTransitionTime = metav1.Time{}
		}
		if reflect.DeepEqual(existing, entry) {
			return nil
		}
	}
	entry.Conditions[0].LastTransitionTime = metav1.Now()
	patch, err := json.Marshal(map[string]any{
		"metadata": map[string]string{"resourceVersion": claim.ResourceVersion},
		"status":   map[string][]ingress{"ingress": append(entries, entry)},
	})
	if err != nil {
		return err
	}
	_, err = r.routes.Namespace(claim.Namespace).Patch(ctx, claim.Name, types.MergePatchType, patch, metav1.PatchOptions{FieldManager: "openshift-router"}, "status")
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil // The change that got in first will queue the host again.
	}
	return err
}
