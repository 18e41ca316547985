package catalog

import (
	"bufio"
	"io/fs"

	extv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"sigs.k8s.io/yaml"

	xpkg "github.com/provider-traffic/provider-traffic/package"
)

// CRD returns the kind's definition as the provider's package has it.
func (k *Kind) CRD() (*extv1.CustomResourceDefinition, error) {
	text, err := xpkg.CRDs.ReadFile("crds/" + k.Group + "_" + k.Plural + ".yaml")
	if err != nil {
		return nil, err
	}
	crd := &extv1.CustomResourceDefinition{}
	return crd, yaml.Unmarshal(text, crd)
}

// crdNames returns the names in each CRD. The files are generated and embedded,
// so one that cannot be read is a fault of the build.
func crdNames() map[schema.GroupKind]extv1.CustomResourceDefinitionNames {
	files, err := fs.Glob(xpkg.CRDs, "crds/*.yaml")
	utilruntime.Must(err)
	names := map[schema.GroupKind]extv1.CustomResourceDefinitionNames{}
	for _, file := range files {
		crd, err := readWithoutVersions(file)
		utilruntime.Must(err)
		names[schema.GroupKind{Group: crd.Spec.Group, Kind: crd.Spec.Names.Kind}] = crd.Spec.Names
	}
	return names
}

// readWithoutVersions stops before the schemas, which come last in a file.
// Parsing them would slow down the start of every command.
func readWithoutVersions(name string) (*extv1.CustomResourceDefinition, error) {
	file, err := xpkg.CRDs.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text []byte
	for lines := bufio.NewScanner(file); lines.Scan() && lines.Text() != "  versions:"; {
		text = append(append(text, lines.Bytes()...), '\n')
	}
	crd := &extv1.CustomResourceDefinition{}
	return crd, yaml.Unmarshal(text, crd)
}
