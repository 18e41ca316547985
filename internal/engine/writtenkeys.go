package engine

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/crossplane/crossplane-runtime/v2/pkg/meta"
	"k8s.io/apimachinery/pkg/types"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
)

// firstKeys stands in for status.writtenKeys until there is a status. It rides
// on the finalizer's write, so that a create with labels costs no extra request.
type firstKeys struct {
	// UID keeps a copy or a restored backup from trusting what may be long outdated.
	UID  types.UID `json:"uid"`
	Keys []string  `json:"keys"`
}

// stageFirstKeys has the next write of metadata record the keys of a first create.
func (p *pass[P, O, W]) stageFirstKeys(keys []string) {
	if p.bound || len(keys) == 0 {
		return
	}
	text, _ := json.Marshal(firstKeys{UID: p.resource.GetUID(), Keys: keys}) //nolint:errchkjson // It holds only strings.
	meta.AddAnnotations(p.resource, map[string]string{traffic.AnnotationFirstKeys: string(text)})
}

// recordedKeys returns the written keys that a restart would find.
func recordedKeys(status *traffic.ResourceStatus, uid types.UID, annotations map[string]string) []string {
	var first firstKeys
	if status.Binding != nil || json.Unmarshal([]byte(annotations[traffic.AnnotationFirstKeys]), &first) != nil || first.UID != uid {
		return status.WrittenKeys
	}
	return first.Keys
}

// recordAhead stores what no read could tell us if the write's outcome went
// unrecorded: that a shared key is ours, and that a stamp may no longer be true.
func (p *pass[P, O, W]) recordAhead(ctx context.Context, v *verdict[P, O, W]) error {
	news := !containsAll(recordedKeys(&p.storedStatus, p.stored.UID, p.stored.Annotations), v.written)
	for id, value := range v.secrets {
		if stamp, stamped := p.storedStatus.SecretStamps[id]; stamped && stamp != p.stamp(value) {
			delete(p.status().SecretStamps, id)
			news = true
		}
	}
	if !news {
		return nil
	}
	return p.saveStatus(ctx)
}

func containsAll(keys, wanted []string) bool {
	return !slices.ContainsFunc(wanted, func(key string) bool { return !slices.Contains(keys, key) })
}
