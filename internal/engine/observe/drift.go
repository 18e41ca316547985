package observe

import (
	"cmp"
	"slices"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/engine/plan"
)

// maxValueLength bounds each value of a difference.
const maxValueLength = 256

// Differences words a comparison for people, without its secrets.
func (o *Observer) Differences(c *plan.Comparison) []traffic.Difference {
	var drift []traffic.Difference
	for _, id := range c.ChangedSecrets {
		difference := traffic.Difference{Path: id}
		if c.Have != nil {
			difference.Observed = "(another secret value)"
		}
		if _, wanted := o.Desired.Secrets[id]; wanted {
			difference.Desired = "(the Secret's value)"
		}
		drift = append(drift, difference)
	}
	for _, change := range c.Changes {
		drift = append(drift, traffic.Difference{
			Path:     o.Redact(change.Path, maxValueLength),
			Desired:  o.Redact(document.Render(change.Want), maxValueLength),
			Observed: o.Redact(document.Render(change.Have), maxValueLength),
		})
	}
	slices.SortStableFunc(drift, func(a, b traffic.Difference) int { return cmp.Compare(a.Path, b.Path) })
	return drift
}
