package main

import (
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"

	extv1alpha1 "github.com/crossplane/crossplane/apis/v2/apiextensions/v1alpha1"
	pkgmetav1 "github.com/crossplane/crossplane/apis/v2/pkg/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"
)

const (
	crdFiles              = "package/crds/*.yaml"
	connectionDetailsFile = "package/connection-details.yaml"
	configurationExamples = "examples/webendpoint"
)

// contents are the two YAML streams of a package.
type contents struct{ objects, examples []byte }

// schemaFiles are the plain CRDs, where the Crossplane CLI looks for them in an
// image without a base label. It cannot validate against a ManagedResourceDefinition.
func schemaFiles(source fs.FS) ([]file, error) {
	names, err := fs.Glob(source, crdFiles)
	if err != nil {
		return nil, err
	}
	files := []file{{name: "crds/", mode: 0o755}}
	for _, name := range names {
		text, err := fs.ReadFile(source, name)
		if err != nil {
			return nil, err
		}
		files = append(files, file{name: "crds/" + path.Base(name), mode: 0o644, content: text})
	}
	return files, nil
}

func providerContents(source fs.FS) (contents, error) {
	objects, err := readStream(source, []string{"package/crossplane.yaml"})
	if err != nil {
		return contents{}, err
	}
	definitions, err := providerDefinitions(source)
	if err != nil {
		return contents{}, err
	}
	files, err := fs.Glob(source, "examples/*/*.yaml")
	if err != nil {
		return contents{}, err
	}
	examples, err := readStream(source, slices.DeleteFunc(files, func(f string) bool { return path.Dir(f) == configurationExamples }))
	return contents{objects: append(objects, definitions...), examples: examples}, err
}

// providerDefinitions returns the CRDs. Crossplane turns those of managed kinds
// into ManagedResourceDefinitions; that is done here for the kinds that have
// connection details to declare.
func providerDefinitions(source fs.FS) ([]byte, error) {
	var details map[string][]extv1alpha1.ConnectionDetail
	if err := readYAML(source, connectionDetailsFile, &details); err != nil {
		return nil, err
	}
	files, err := fs.Glob(source, crdFiles)
	if err != nil {
		return nil, err
	}
	var stream []byte
	for _, file := range files {
		var crd unstructured.Unstructured
		if err := readYAML(source, file, &crd); err != nil {
			return nil, err
		}
		if keys, ok := details[crd.GetName()]; ok {
			delete(details, crd.GetName())
			crd.SetGroupVersionKind(extv1alpha1.ManagedResourceDefinitionGroupVersionKind)
			crd.Object["spec"].(map[string]any)["connectionDetails"] = keys
		}
		text, err := yaml.Marshal(crd.Object)
		if err != nil {
			return nil, err
		}
		stream = appendDocument(stream, text)
	}
	if len(details) > 0 {
		return nil, fmt.Errorf("%s names kinds that have no CRD: %v", connectionDetailsFile, slices.Sorted(maps.Keys(details)))
	}
	return stream, nil
}

// configurationContents makes the Configuration depend on the provider of the same release.
func configurationContents(source fs.FS, r release) (contents, error) {
	var meta pkgmetav1.Configuration
	if err := readYAML(source, "configuration/crossplane.yaml", &meta); err != nil {
		return contents{}, err
	}
	for i, dependency := range meta.Spec.DependsOn {
		if dependency.Package != nil && path.Base(*dependency.Package) == providerName {
			meta.Spec.DependsOn[i].Package = new(r.Registry + "/" + providerName)
			meta.Spec.DependsOn[i].Version = ">=" + r.Version
		}
	}
	text, err := yaml.Marshal(meta)
	if err != nil {
		return contents{}, err
	}
	apis, err := readGlob(source, "configuration/apis/*/*.yaml")
	if err != nil {
		return contents{}, err
	}
	examples, err := readGlob(source, configurationExamples+"/*.yaml")
	return contents{objects: append(appendDocument(nil, text), apis...), examples: examples}, err
}

func readGlob(source fs.FS, pattern string) ([]byte, error) {
	files, err := fs.Glob(source, pattern)
	if err != nil {
		return nil, err
	}
	return readStream(source, files)
}

func readStream(source fs.FS, files []string) ([]byte, error) {
	var stream []byte
	for _, file := range files {
		text, err := fs.ReadFile(source, file)
		if err != nil {
			return nil, err
		}
		stream = appendDocument(stream, text)
	}
	return stream, nil
}

// appendDocument ends each document with a separator, as the Crossplane CLI drops whatever follows the last.
func appendDocument(stream, text []byte) []byte {
	return fmt.Appendf(stream, "%s\n---\n", text)
}

func readYAML[T any](source fs.FS, file string, into *T) error {
	text, err := fs.ReadFile(source, file)
	if err != nil {
		return err
	}
	if err := yaml.UnmarshalStrict(text, into); err != nil {
		return fmt.Errorf("cannot read %s: %w", file, err)
	}
	return nil
}
