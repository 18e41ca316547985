package sandbox

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/crossplane/crossplane-runtime/v2/pkg/fieldpath"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// A Check says what an object still lacks. While there is no object, it is
// given an empty one with no UID.
type Check = func(*unstructured.Unstructured) error

// Await watches the object that has the kind and name of like until check
// passes, or ctx ends. Either way it returns the last state that it saw.
func (c *Cluster) Await(ctx context.Context, like *unstructured.Unstructured, check Check) (*unstructured.Unstructured, error) {
	last, unmet := &unstructured.Unstructured{}, errors.New("it was never read")
	for unmet != nil && ctx.Err() == nil {
		err := c.follow(ctx, like, func(object *unstructured.Unstructured) bool {
			last, unmet = object, check(object)
			return unmet == nil
		})
		if err != nil && ctx.Err() == nil {
			return last, err
		}
	}
	return last, unmet
}

// follow shows each state of the object to done, until that returns true or
// the watch ends.
func (c *Cluster) follow(ctx context.Context, like *unstructured.Unstructured, done func(*unstructured.Unstructured) bool) error {
	list := &unstructured.UnstructuredList{}
	list.SetGroupVersionKind(like.GroupVersionKind())
	only := []client.ListOption{client.InNamespace(like.GetNamespace()), client.MatchingFields{"metadata.name": like.GetName()}}
	if err := c.List(ctx, list, only...); err != nil {
		return err
	}
	current := &unstructured.Unstructured{}
	if len(list.Items) > 0 {
		current = &list.Items[0]
	}
	if done(current) {
		return nil
	}
	events, err := c.Watch(ctx, list, append(only, &client.ListOptions{Raw: &metav1.ListOptions{ResourceVersion: list.GetResourceVersion()}})...)
	if err != nil {
		return err
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		object, ok := event.Object.(*unstructured.Unstructured)
		if event.Type == watch.Deleted {
			object = &unstructured.Unstructured{}
		}
		if !ok || event.Type == watch.Error || done(object) {
			break
		}
	}
	return nil
}

// Gone passes when there is no object.
func Gone(object *unstructured.Unstructured) error {
	if object.GetUID() != "" {
		return fmt.Errorf("it exists; Synced says %q", Condition(object, "Synced").Message)
	}
	return nil
}

// Ready passes when a resource's current spec is Synced, Ready and without drift.
func Ready(object *unstructured.Unstructured) error {
	if synced := Condition(object, "Synced"); synced.ObservedGeneration != object.GetGeneration() {
		return fmt.Errorf("condition Synced is of generation %d", synced.ObservedGeneration)
	}
	if drift, _, _ := unstructured.NestedSlice(object.Object, "status", "drift"); len(drift) > 0 {
		return fmt.Errorf("it has drift: %v; Synced says %q", drift, Condition(object, "Synced").Message)
	}
	return errors.Join(HasCondition("Synced", metav1.ConditionTrue)(object), HasCondition("Ready", metav1.ConditionTrue)(object))
}

// HasCondition passes when a condition has a status, and each of the texts
// occurs in its reason or message.
func HasCondition(conditionType string, status metav1.ConditionStatus, texts ...string) Check {
	return func(object *unstructured.Unstructured) error {
		c := Condition(object, conditionType)
		met := c.Status == status
		for _, text := range texts {
			met = met && strings.Contains(c.Reason+": "+c.Message, text)
		}
		if !met {
			return fmt.Errorf("condition %s is %q (%s: %s), want %s with %q", c.Type, c.Status, c.Reason, c.Message, status, texts)
		}
		return nil
	}
}

// Condition returns one of an object's conditions, with no status if it is absent.
func Condition(object *unstructured.Unstructured, conditionType string) metav1.Condition {
	var conditions []metav1.Condition
	_ = fieldpath.Pave(object.Object).GetValueInto("status.conditions", &conditions) // There may be none yet.
	if found := meta.FindStatusCondition(conditions, conditionType); found != nil {
		return *found
	}
	return metav1.Condition{Type: conditionType}
}
