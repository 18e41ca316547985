package controller

import (
	"strconv"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestActivationBacksOffOnlyWhileNothingChanges(t *testing.T) {
	const name = "routes.openshift.traffic.m.crossplane.io"
	a := &activator{served: map[string]bool{}}
	look := func(version int) time.Duration {
		return a.nextLook([]metav1.PartialObjectMetadata{
			{ObjectMeta: metav1.ObjectMeta{Name: name, ResourceVersion: strconv.Itoa(version)}},
			{ObjectMeta: metav1.ObjectMeta{Name: "routes.route.openshift.io"}},
		})
	}
	first := look(0)
	for version := 1; version <= 50; version++ {
		if pause := look(version); pause != first {
			t.Fatalf("after %d events the pause is %s, want %s", version, pause, first)
		}
	}
	if pause := look(50); pause <= first {
		t.Errorf("with no change the pause stays at %s", pause)
	}
	a.served[name] = true
	if pause := look(50); pause != 0 {
		t.Errorf("with everything served there is another look in %s", pause)
	}
}
