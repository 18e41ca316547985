package rancher

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/provider-traffic/provider-traffic/apis/rancher/v1alpha1"
	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// idPrefix starts the id of every entry, provider and multi-cluster app.
const idPrefix = "cattle-global-data:"

var (
	sharedFields = []string{"labels.*", "annotations.*"}
	memberKeys   = []string{"userPrincipalId", "groupPrincipalId"}
)

// object is the part of the wire form that entries and providers share.
type object struct {
	v1alpha1.Record
	v1alpha1.Metadata
	Removed string `json:"removed"`

	malformed error
}

func (o *object) common() *object { return o }

func (o *object) mark() driver.Mark { return driver.ParseMark(o.Annotations[traffic.AnnotationMark]) }

// metadata returns a copy without the mark, and without Rancher's own keys, which a PUT cannot remove.
func (o *object) metadata() v1alpha1.Metadata {
	m := *o.Metadata.DeepCopy()
	ranchers := func(key, _ string) bool { return strings.Contains(key, "cattle.io/") }
	maps.DeleteFunc(m.Labels, ranchers)
	maps.DeleteFunc(m.Annotations, ranchers)
	delete(m.Annotations, traffic.AnnotationMark)
	m.Labels, m.Annotations, m.Members = nilIfEmpty(m.Labels), nilIfEmpty(m.Annotations), memberSet(m.Members)
	if len(m.Members) == 0 {
		m.Members = nil
	}
	return m
}

func describe[P, O any](o *object, parameters P, observation O) (driver.Remote[P, O], error) {
	remote := driver.Remote[P, O]{Info: driver.Info{ID: o.UUID, Mark: o.mark()}, Parameters: parameters, Observation: observation}
	if o.Removed != "" {
		remote.Busy, remote.NotReady = true, "Rancher is removing the object"
	}
	return remote, o.malformed
}

// normalizeMetadata trims values as Rancher does on every write.
func normalizeMetadata(m *v1alpha1.Metadata) {
	trimValues(m.Labels)
	trimValues(m.Annotations)
	for i := range m.Members {
		trim(&m.Members[i].UserPrincipalID, &m.Members[i].GroupPrincipalID)
	}
	m.Members = memberSet(m.Members)
}

func keepUnmanagedMembers(want, have *v1alpha1.Metadata) {
	if want.Members == nil {
		want.Members = slices.Clone(have.Members)
	}
}

// memberSet sorts in place. An empty list stays apart from an unset one, which would leave the members unmanaged.
func memberSet(members []v1alpha1.Member) []v1alpha1.Member {
	slices.SortFunc(members, func(a, b v1alpha1.Member) int {
		return cmp.Or(cmp.Compare(a.UserPrincipalID, b.UserPrincipalID), cmp.Compare(a.GroupPrincipalID, b.GroupPrincipalID),
			cmp.Compare(a.AccessType, b.AccessType))
	})
	return slices.Compact(members)
}

// metadataBody is the shared part of a POST or PUT. Rancher keeps what is absent and replaces the rest whole.
type metadataBody struct {
	Name        string            `json:"name,omitempty"`
	Labels      map[string]string `json:"labels,omitzero"`
	Annotations map[string]string `json:"annotations,omitzero"`
	Members     []v1alpha1.Member `json:"members,omitzero"`
}

// newMetadataBody holds only what has to change: a PUT checks no version, so it would undo a concurrent edit of the rest.
func newMetadataBody[P any](request driver.Request[P], want v1alpha1.Metadata) metadataBody {
	var body metadataBody
	creating := request.Have == nil
	if creating {
		body.Name = request.Name
	}
	if creating || request.Changed.Has("labels") {
		body.Labels = wholeMap(want.Labels)
	}
	if creating || request.SetMark || request.Changed.Has("annotations") {
		body.Annotations = wholeMap(want.Annotations)
		body.Annotations[traffic.AnnotationMark] = request.Mark.String()
	}
	if creating || request.Changed.Has("members") {
		body.Members = append([]v1alpha1.Member{}, want.Members...)
	}
	return body
}

// wholeMap returns a copy that is never null, which Rancher would take to mean "keep".
func wholeMap(m map[string]string) map[string]string {
	return maps.Collect(maps.All(m))
}

func nilIfEmpty[V any](m map[string]V) map[string]V {
	if len(m) == 0 {
		return nil
	}
	return m
}

func sortedSet(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func trim(texts ...*string) {
	for _, text := range texts {
		*text = strings.TrimSpace(*text)
	}
}

func trimValues(m map[string]string) {
	for key, value := range m {
		m[key] = strings.TrimSpace(value)
	}
}

// fullID expands a bare name.
func fullID(id string) string {
	if id == "" || strings.Contains(id, ":") {
		return id
	}
	return idPrefix + id
}

// link spells a name, or an id, as an id.
func link(_, nameOrID string) string { return idPrefix + strings.TrimPrefix(nameOrID, idPrefix) }
