package main

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"io"
	"io/fs"
	"log"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestEachArchitectureIsPushed(t *testing.T) {
	t.Chdir("../..")
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	defer server.Close()
	r := release{Registry: server.Listener.Addr().String() + "/team", Version: "v1.2.3", Arch: []string{"amd64", "arm64"}, Dir: t.TempDir()}
	for _, arch := range r.Arch {
		if err := os.CopyFS(filepath.Join(r.Dir, "linux_"+arch), fstest.MapFS{"provider": {Data: []byte("binary for " + arch)}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := errors.Join(buildCommand{r}.Run(), pushCommand{r}.Run()); err != nil {
		t.Fatal(err)
	}

	for _, arch := range r.Arch {
		image := must(remote.Image(must(r.tag(providerName)), remote.WithPlatform(v1.Platform{OS: "linux", Architecture: arch})))
		if config := must(image.ConfigFile()); config.Architecture != arch || config.Config.User != "2000:2000" {
			t.Errorf("the image for %s has %+v", arch, config)
		}
		var roles []string
		for _, l := range must(image.Manifest()).Layers {
			roles = append(roles, l.Annotations[layerRole])
		}
		if want := []string{"", "", "base", "upbound"}; !slices.Equal(roles, want) {
			t.Errorf("the layers are %q, want %q", roles, want)
		}
		expectText(t, image, "binary for "+arch, "safe-start", "kind: ManagedResourceDefinition", "connectionDetails:", "apiVersion: rancher.traffic.m.crossplane.io")
	}
	expectText(t, must(remote.Image(must(r.tag(configurationName)))),
		"package: "+r.Registry+"/provider-traffic\n", ">=v1.2.3", "kind: XWebEndpoint", "host: shop.example.com")
}

func expectText(t *testing.T, image v1.Image, texts ...string) {
	t.Helper()
	files := mutate.Extract(image)
	defer files.Close()
	all := string(must(io.ReadAll(files)))
	for _, text := range texts {
		if !strings.Contains(all, text) {
			t.Errorf("the package lacks %q", text)
		}
	}
}

func TestBadReleasesAreRefused(t *testing.T) {
	for want, r := range map[string]release{
		"VERSION must be a semantic version": {Registry: "registry.example.com/team", Version: "latest"},
		"REGISTRY must be a host and path":   {Registry: "team", Version: "v1.0.0"},
		"VERSION a valid tag":                {Registry: "registry.example.com/team", Version: "v1.0.0+build"},
	} {
		if err := r.Validate(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+v: got %v, want %q", r, err, want)
		}
	}
}

func TestPublicRootsParse(t *testing.T) {
	var names []string
	for block, rest := pem.Decode(publicRoots()); block != nil; block, rest = pem.Decode(rest) {
		names = append(names, must(x509.ParseCertificate(block.Bytes)).Subject.CommonName)
	}
	for _, want := range []string{"GTS Root R1", "ISRG Root X1"} {
		if !slices.Contains(names, want) {
			t.Errorf("%s is not among %q", want, names)
		}
	}
}

func TestClaimFilesAreCurrent(t *testing.T) {
	source := os.DirFS("../..")
	for name, want := range must(claimFiles(source)) {
		if !bytes.Equal(must(fs.ReadFile(source, name)), want) {
			t.Errorf("%s is out of date: run make generate", name)
		}
	}
}
