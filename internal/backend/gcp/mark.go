package gcp

import (
	"net/http"
	"strings"

	compute "google.golang.org/api/compute/v1"

	"github.com/provider-traffic/provider-traffic/internal/backend/gcp/wire"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

// markLabels carry the mark of an adopted object whose description is immutable.
var markLabels = [3]string{"traffic-owner-namespace", "traffic-owner-name", "traffic-owner-token"}

// cutMark removes the mark from an object and returns it. Labels outrank the
// description, which may still name an earlier owner.
func cutMark(body document.Object) driver.Mark {
	description, mark := driver.CutMark(document.Get[string](body, "description"))
	body["description"] = description
	if description == "" {
		delete(body, "description")
	}
	if text := labelMark(body); text != "" {
		mark = driver.ParseMark(text)
	}
	labels, _ := body["labels"].(document.Object)
	for _, key := range markLabels {
		delete(labels, key)
	}
	return mark
}

func labelMark(body document.Object) string {
	var parts []string
	for _, key := range markLabels {
		if part := document.Get[string](body, "labels."+key); part != "" {
			parts = append(parts, strings.ReplaceAll(part, "_", "."))
		}
	}
	return strings.Join(parts, "/")
}

// setLabels replaces all labels, so the request holds others' labels too.
func setLabels[P any](link wire.Link, request driver.Request[P], live document.Object) call {
	labels := map[string]string{}
	for key, value := range document.Get[document.Object](wire.Encode(request.Want), "labels") {
		labels[key], _ = value.(string)
	}
	if request.SetMark || labelMark(live) != "" {
		// A label cannot hold a dot, nor a mark an underscore.
		mark := request.Mark
		for i, part := range []string{mark.Namespace, mark.Name, mark.Token} {
			labels[markLabels[i]] = strings.ReplaceAll(part, ".", "_")
		}
	}
	return call{method: http.MethodPost, path: link.String() + "/setLabels", body: &compute.GlobalSetLabelsRequest{
		Labels:           labels,
		LabelFingerprint: document.Get[string](live, "labelFingerprint"),
		ForceSendFields:  []string{"Labels"},
	}}
}
