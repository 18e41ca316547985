package plan

import (
	"testing"
	"time"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	istio "github.com/provider-traffic/provider-traffic/apis/istio/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

func newResource() traffic.Managed {
	resource := istio.NewDestinationRule()
	resource.SetNamespace("shop")
	resource.SetName("web")
	resource.SetUID("uid-1")
	return resource
}

func TestLoadingWhatWasStored(t *testing.T) {
	type edit = func(traffic.Managed)
	type loadCase struct {
		stored setup
		// edits happen to the resource between Store and Load.
		edits   []edit
		changes setup
	}
	var (
		noStatus      = func(r traffic.Managed) { *r.CommonStatus() = traffic.ResourceStatus{} }
		noAnnotations = func(r traffic.Managed) { r.SetAnnotations(nil) }
		newUID        = func(r traffic.Managed) { r.SetUID("uid-2"); r.SetCreationTimestamp(metav1.NewTime(start)) }
		renamed       = func(r traffic.Managed) { r.SetName("copy") }
		moved         = func(r traffic.Managed) { r.SetNamespace("bank") }
		succeeded     = func(r traffic.Managed) { meta.SetExternalCreateSucceeded(r, start) }
		refused       = func(r traffic.Managed) { meta.SetExternalCreateFailed(r, start) }
		announced     = func(age time.Duration) edit {
			return func(r traffic.Managed) { meta.SetExternalCreatePending(r, start.Add(-age)) }
		}
		annotation = func(text string) edit {
			return func(r traffic.Managed) { meta.AddAnnotations(r, map[string]string{traffic.AnnotationBinding: text}) }
		}
		firstKeys = func(r traffic.Managed) { (&Record{WrittenKeys: []string{"labels.team"}}).StoreFirstKeys(r) }

		fromAnnotation = all(unheld, restored, func(s *scene) { s.Record.onlyAnnotated = true })
		annotatedAs    = func(name string) option { return func(s *scene) { s.Record.annotatedName = name } }
		unknownFor     = func(age time.Duration) option {
			return func(s *scene) { s.Record.Operation = unknownCreate(start.Add(time.Second - age)) }
		}
		binding = all(adopted("id-0"), succeededBy("web-2"), retiring("web"), knowsKeys("k1"))
	)
	each(t, map[string]loadCase{
		"every field returns":                        {stored: setup{binding, running(traffic.VerbUpdate), unfinished, restored, linked(reference("a", "1")), sentSecret("old")}},
		"a deleted resource":                         {edits: []edit{func(r traffic.Managed) { r.SetDeletionTimestamp(new(metav1.NewTime(start))) }}, changes: setup{deleted}},
		"status alone is enough":                     {edits: []edit{noAnnotations}, changes: setup{annotatedAs("")}},
		"status outranks the annotation":             {edits: []edit{annotation(`{"mark":"shop/web/forged","name":"prey"}`)}, changes: setup{annotatedAs("prey")}},
		"a backup without status":                    {stored: setup{binding}, edits: []edit{noStatus, newUID}, changes: setup{fromAnnotation}},
		"a backup with status":                       {edits: []edit{newUID}, changes: setup{restored}},
		"an annotation under another name":           {edits: []edit{noStatus, renamed, announced(0)}, changes: setup{unbound}},
		"an annotation in another namespace":         {edits: []edit{noStatus, moved}, changes: setup{unbound}},
		"a status restored to another namespace":     {edits: []edit{newUID, moved}, changes: setup{unbound}},
		"a damaged annotation":                       {edits: []edit{noStatus, annotation("{")}, changes: setup{unbound}},
		"the keys of a first create":                 {edits: []edit{noStatus, firstKeys}, changes: setup{fromAnnotation, wrote("labels.team")}},
		"those keys in a backup":                     {edits: []edit{noStatus, firstKeys, newUID}, changes: setup{fromAnnotation}},
		"those keys once there is a status":          {edits: []edit{firstKeys}},
		"a pending create":                           {edits: []edit{announced(time.Minute)}, changes: setup{unknownFor(time.Minute), unfinished}},
		"a pending create from a clock that is fast": {edits: []edit{announced(-time.Hour)}, changes: setup{unknownFor(time.Second), unfinished}},
		"a pending create outranks an older update":  {stored: setup{running(traffic.VerbUpdate)}, edits: []edit{announced(time.Minute)}, changes: setup{unknownFor(time.Minute), unfinished}},
		"a pending create with its operation":        {stored: setup{running(traffic.VerbCreate)}, edits: []edit{announced(time.Minute)}},
		"a pending create in an old backup":          {edits: []edit{noStatus, newUID, announced(time.Hour)}, changes: setup{fromAnnotation, unknownFor(time.Hour)}},
		"a pending create after a long outage":       {stored: setup{unfinished}, edits: []edit{announced(time.Hour)}, changes: setup{unknownFor(time.Hour)}},
		"the same before there is a status":          {edits: []edit{noStatus, announced(time.Hour)}, changes: setup{fromAnnotation, unknownFor(time.Hour), unfinished}},
		"a create that succeeded":                    {edits: []edit{announced(time.Minute), succeeded}},
		"a create that failed":                       {edits: []edit{announced(time.Minute), refused}},
	}, func(t *testing.T, c loadCase) {
		recordCase{append(setup{annotatedAs("web")}, c.stored...), c.changes}.check(t, func(s *scene) Record {
			resource := newResource()
			s.Record.Store(resource)
			equal(t, "web", meta.GetExternalName(resource))
			for _, edit := range c.edits {
				edit(resource)
			}
			return Load(s.Kind, resource, start)
		})
	})
}

func TestAStatusWithAnotherUIDIsRestoredOnlyOnce(t *testing.T) {
	s, resource := given(), newResource()
	s.Record.Store(resource)
	resource.CommonStatus().UID = "uid-0"
	s.Record = Load(s.Kind, resource, start)
	equal(t, true, s.Record.Restored)

	s.carryOut()
	s.Record.Store(resource)
	equal(t, false, Load(s.Kind, resource, start).Restored)
}

func TestAnUnboundRecordStoresNothing(t *testing.T) {
	record, resource := given().Record, newResource()
	record.Bound = false
	record.Store(resource)
	equal(t, newResource(), resource)
}
