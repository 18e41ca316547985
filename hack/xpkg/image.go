package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"encoding/pem"
	"io"
	"maps"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const (
	// layerRole is the annotation that tells Crossplane what a layer holds.
	layerRole = "io.crossplane.xpkg"

	entrypoint = "/provider"
	// user is the one that Crossplane's Deployment asks for.
	user = "2000:2000"
)

// A file of an image. A name that ends in a slash is a directory.
type file struct {
	name    string
	mode    int64
	content []byte
}

func emptyImage(version string) (v1.Image, error) {
	return mutate.Config(empty.Image, v1.Config{Labels: labels(version)})
}

func labels(version string) map[string]string {
	return map[string]string{
		"org.opencontainers.image.source":   "https://github.com/provider-traffic/provider-traffic",
		"org.opencontainers.image.licenses": "Apache-2.0",
		"org.opencontainers.image.version":  version,
	}
}

// runtimeImage holds the static binary, the public roots and the schemas.
func runtimeImage(binary []byte, schemas []file, arch, version string) (v1.Image, error) {
	image, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: arch, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{Entrypoint: []string{entrypoint}, User: user, Labels: labels(version)},
	})
	if err != nil {
		return nil, err
	}
	content, err := layer(
		file{name: "etc/", mode: 0o755},
		file{name: "etc/ssl/", mode: 0o755},
		file{name: "etc/ssl/certs/", mode: 0o755},
		file{name: "etc/ssl/certs/ca-certificates.crt", mode: 0o644, content: publicRoots()},
		file{name: strings.TrimPrefix(entrypoint, "/"), mode: 0o755, content: binary},
	)
	if err != nil {
		return nil, err
	}
	crds, err := layer(schemas...)
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, content, crds)
}

// publicRoots returns Mozilla's roots at the version in go.mod, so that the
// image does not depend on the machine that builds it.
func publicRoots() []byte {
	var roots []byte
	for root := range bundle.Roots() {
		// A PEM file cannot say that a root is trusted only in part.
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return roots
}

// packageImage adds a package's two layers to base.
func packageImage(base v1.Image, c contents) (v1.Image, error) {
	// The Crossplane CLI drops the first line.
	objects := append([]byte("---\n"), c.objects...)
	image, err := appendRole(base, "base", file{name: "package.yaml", mode: 0o644, content: objects})
	if err != nil {
		return nil, err
	}
	return appendRole(image, "upbound", file{name: ".up/examples.yaml", mode: 0o644, content: c.examples})
}

// appendRole keeps the role in a label, as the Crossplane CLI does, because an
// .xpkg file has no place for the annotations of layers.
func appendRole(image v1.Image, role string, f file) (v1.Image, error) {
	added, err := layer(f)
	if err != nil {
		return nil, err
	}
	label, err := roleLabel(added)
	if err != nil {
		return nil, err
	}
	if image, err = mutate.AppendLayers(image, added); err != nil {
		return nil, err
	}
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	config.Config.Labels[label] = role
	return mutate.Config(image, config.Config)
}

func roleLabel(l v1.Layer) (string, error) {
	digest, err := l.Digest()
	return layerRole + ":" + digest.String(), err
}

// readPackage reads an .xpkg file, and turns its role labels into annotations.
func readPackage(path string) (v1.Image, error) {
	stored, err := tarball.ImageFromPath(path, nil)
	if err != nil {
		return nil, err
	}
	config, err := stored.ConfigFile()
	if err != nil {
		return nil, err
	}
	layers, err := stored.Layers()
	if err != nil {
		return nil, err
	}
	annotated := make([]mutate.Addendum, len(layers))
	for i, l := range layers {
		label, err := roleLabel(l)
		if err != nil {
			return nil, err
		}
		annotated[i].Layer = l
		if role, ok := config.Config.Labels[label]; ok {
			annotated[i].Annotations = map[string]string{layerRole: role}
		}
	}
	image, err := mutate.Append(empty.Image, annotated...)
	if err != nil {
		return nil, err
	}
	return mutate.ConfigFile(image, config)
}

// withoutRoleLabels makes the Crossplane CLI read the image's schemaFiles.
// Crossplane itself goes by the annotations.
func withoutRoleLabels(image v1.Image) (v1.Image, error) {
	config, err := image.ConfigFile()
	if err != nil {
		return nil, err
	}
	maps.DeleteFunc(config.Config.Labels, func(label, _ string) bool { return strings.HasPrefix(label, layerRole+":") })
	return mutate.ConfigFile(image, config)
}

// layer leaves times and owners at zero, so that its digest repeats.
func layer(files ...file) (v1.Layer, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, f := range files {
		if err := writer.WriteHeader(&tar.Header{Name: f.name, Mode: f.mode, Size: int64(len(f.content))}); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f.content); err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	return tarball.LayerFromOpener(func() (io.ReadCloser, error) {
		return io.NopCloser(bytes.NewReader(archive.Bytes())), nil
	}, tarball.WithCompressionLevel(gzip.DefaultCompression), tarball.WithCompressedCaching)
}
