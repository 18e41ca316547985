package preview

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/jsonmergepatch"
	"k8s.io/apimachinery/pkg/util/validation"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/internal/importer/manifest"
	"github.com/provider-traffic/provider-traffic/internal/importer/source"
	"github.com/provider-traffic/provider-traffic/internal/parallel"
)

// applied is a managed resource as it would be after kubectl apply.
type applied struct {
	kind     *catalog.Kind
	object   document.Object
	resource traffic.Managed
}

// Apply changes the control plane as kubectl apply would, and returns notes on what it
// passed over. Namespace is for manifests without one; if enforced, they may name no other.
func (p *ControlPlane) Apply(ctx context.Context, manifests []source.Manifest, namespace string, enforced bool) (notes []string, err error) {
	var managed []source.Manifest
	for _, m := range manifests {
		gvk := m.GroupVersionKind()
		switch kind := catalog.Of(gvk); {
		case gvk == corev1.SchemeGroupVersion.WithKind("Secret"):
			err = p.applySecret(m, namespace)
		case kind != nil && kind.GroupVersionKind == gvk:
			managed = append(managed, m)
			if enforced && m.GetNamespace() != "" && m.GetNamespace() != namespace {
				err = &catalog.FieldError{Path: "metadata.namespace", Problem: "differs from --namespace " + namespace}
			}
		case kind != nil:
			err = &catalog.FieldError{Path: "apiVersion", Problem: "must be " + kind.GroupVersion().String()}
		case apiVersionsFor(gvk.Kind) != "" && strings.Contains(gvk.Group, "traffic."):
			err = &catalog.FieldError{Path: "apiVersion", Problem: "must be " + apiVersionsFor(gvk.Kind)}
		case strings.HasSuffix(gvk.Group, catalog.GroupSuffix):
			err = &catalog.FieldError{Path: "kind", Problem: "there is no such kind; the kinds are " + strings.Join(catalog.Names(), ", ")}
		case gvk.Group == traffic.GroupVersion.Group:
			// A config says where credentials go, and the files may be someone else's proposal.
			notes = append(notes, m.String()+": skipped: only the configs on the cluster are used")
		case manifest.Supported(m.Unstructured):
			notes = append(notes, m.String()+`: skipped: convert it with "kubectl traffic import manifests"`)
		case apiVersionsFor(gvk.Kind) != "":
			notes = append(notes, m.String()+": skipped: its apiVersion is not "+apiVersionsFor(gvk.Kind))
		}
		if err != nil {
			return nil, m.Fault(err)
		}
	}
	if len(managed) == 0 {
		return nil, errors.New(`the files hold no managed resource of provider-traffic; "kubectl traffic import manifests" converts other kinds`)
	}
	if p.applied, err = parallel.Map(managed, func(m source.Manifest) (applied, error) { return p.merge(ctx, m, namespace) }); err != nil {
		return nil, err
	}
	seen := map[*catalog.Kind]map[types.NamespacedName]string{}
	for i, a := range p.applied {
		name := types.NamespacedName{Namespace: a.resource.GetNamespace(), Name: a.resource.GetName()}
		if earlier, ok := seen[a.kind][name]; ok {
			return nil, fmt.Errorf("%s: it is defined a second time, after %s", managed[i], earlier)
		}
		if seen[a.kind] == nil {
			seen[a.kind] = map[types.NamespacedName]string{}
		}
		seen[a.kind][name] = managed[i].File.Name
		p.listing(ctx, a.kind, name.Namespace).resources[name.Name] = a.resource
	}
	return notes, nil
}

// apiVersionsFor words the API versions in which we have a kind of that name. It is empty if there is none.
func apiVersionsFor(name string) string {
	var versions []string
	for _, kind := range catalog.All() {
		if kind.Kind == name {
			versions = append(versions, kind.GroupVersion().String())
		}
	}
	return strings.Join(versions, " or ")
}

func (p *ControlPlane) applySecret(m source.Manifest, namespace string) error {
	secret := &corev1.Secret{}
	if document.Into(m.Object, secret) != nil {
		return errors.New("data must map keys to base64, and stringData keys to text") // The decoder's own error can quote a value.
	}
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	for key, value := range secret.StringData {
		secret.Data[key] = []byte(value)
	}
	if secret.Namespace == "" {
		secret.Namespace = namespace
	}
	p.secrets[types.NamespacedName{Namespace: secret.Namespace, Name: secret.Name}] = secret
	return nil
}

func (p *ControlPlane) merge(ctx context.Context, m source.Manifest, namespace string) (applied, error) {
	a, wanted := applied{kind: catalog.Of(m.GroupVersionKind())}, m.DeepCopy()
	if err := catalog.CheckMetadata(wanted.Object); err != nil {
		return a, m.Fault(err)
	}
	if len(validation.IsDNS1123Subdomain(m.GetName())) > 0 {
		return a, m.Fault(&catalog.FieldError{Path: "metadata.name", Problem: "must be lower-case letters, digits, hyphens and dots"})
	}
	if wanted.GetNamespace() == "" {
		wanted.SetNamespace(namespace)
	}
	listing := p.listing(ctx, a.kind, wanted.GetNamespace())
	if listing.err != nil {
		return a, listing.err
	}
	if !listing.installed {
		return a, m.Fault(errors.New("the cluster does not have this kind: install the provider and activate the kind"))
	}
	a.object = wanted.Object
	var err error
	live := listing.stored[m.GetName()]
	if live != nil {
		if a.object, err = threeWayMerge(wanted, live); err != nil {
			return a, m.Fault(err)
		}
	} else {
		live = &unstructured.Unstructured{}
	}
	if err := a.kind.Admit(ctx, a.object, live.Object); err != nil {
		return a, m.Fault(err)
	}
	a.object["status"], a.resource = live.Object["status"], a.kind.Definition.NewResource()
	if err := document.Into(a.object, a.resource); err != nil {
		return a, m.Fault(err)
	}
	return a, nil
}

// threeWayMerge does what kubectl apply does. Without a record of the last
// apply, as under server-side apply, the manifest is taken for the whole spec.
func threeWayMerge(wanted, live *unstructured.Unstructured) (document.Object, error) {
	current := document.Object{"metadata": live.Object["metadata"], "spec": live.Object["spec"]}
	last := []byte(live.GetAnnotations()[corev1.LastAppliedConfigAnnotation])
	spec, errSpec := json.Marshal(document.Object{"spec": current["spec"]})
	wantedJSON, errWanted := json.Marshal(wanted.Object)
	currentJSON, errCurrent := json.Marshal(current)
	if err := errors.Join(errSpec, errWanted, errCurrent); err != nil {
		return nil, err
	}
	if len(last) == 0 {
		last = spec
	}
	patch, err := jsonmergepatch.CreateThreeWayJSONMergePatch(last, wantedJSON, currentJSON)
	if err != nil {
		return nil, err
	}
	mergedJSON, err := jsonpatch.MergePatch(currentJSON, patch)
	if err != nil {
		return nil, err
	}
	var merged document.Object
	err = utiljson.Unmarshal(mergedJSON, &merged)
	return merged, err
}
