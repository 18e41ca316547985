// Command xpkg builds and pushes the Crossplane packages without Docker. Equal
// inputs give equal digests. Run it from the root of the repository.
package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/alecthomas/kong"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	utilversion "k8s.io/apimachinery/pkg/util/version"
)

const (
	providerName      = "provider-traffic"
	configurationName = "configuration-webendpoint"
)

func main() {
	var cli struct {
		Build  buildCommand  `cmd:"" help:"Write the packages."`
		Push   pushCommand   `cmd:"" help:"Push the packages that build wrote."`
		Claims claimsCommand `cmd:"" help:"Derive the claim's XRD and Composition from the composite's."`
	}
	command := kong.Parse(&cli)
	command.FatalIfErrorf(command.Run())
}

// A release is one version of both packages.
type release struct {
	Registry string   `required:"" help:"Registry and path of the packages, such as registry.example.com/platform."`
	Version  string   `required:"" help:"Semantic version, such as v1.2.3."`
	Arch     []string `required:"" sep:" " help:"Architectures of the provider."`
	Dir      string   `required:"" help:"Directory of the packages, and of linux_ARCH/provider."`
}

// Validate refuses names that Crossplane could not install or depend on.
func (r release) Validate() error {
	if _, err := utilversion.ParseSemantic(r.Version); err != nil {
		return fmt.Errorf("VERSION must be a semantic version such as v1.2.3, not %q", r.Version)
	}
	_, err := r.tag(providerName)
	return err
}

func (r release) tag(repository string) (name.Tag, error) {
	tag, err := name.NewTag(r.Registry+"/"+repository+":"+r.Version, name.StrictValidation)
	if err != nil {
		return tag, fmt.Errorf("REGISTRY must be a host and path such as registry.example.com/platform, and VERSION a valid tag: %w", err)
	}
	return tag, nil
}

func (r release) providerFile(arch string) string {
	return filepath.Join(r.Dir, providerName+"-"+arch+".xpkg")
}

func (r release) configurationFile() string {
	return filepath.Join(r.Dir, configurationName+".xpkg")
}

type buildCommand struct {
	Release release `embed:""`
}

func (c buildCommand) Run() error {
	r, source := c.Release, os.DirFS(".")
	provider, err := providerContents(source)
	if err != nil {
		return err
	}
	schemas, err := schemaFiles(source)
	if err != nil {
		return err
	}
	for _, arch := range r.Arch {
		binary, err := os.ReadFile(filepath.Join(r.Dir, "linux_"+arch, "provider"))
		if err != nil {
			return err
		}
		base, err := runtimeImage(binary, schemas, arch, r.Version)
		if err != nil {
			return err
		}
		if err := r.write(r.providerFile(arch), providerName, base, provider); err != nil {
			return err
		}
	}
	configuration, err := configurationContents(source, r)
	if err != nil {
		return err
	}
	base, err := emptyImage(r.Version)
	if err != nil {
		return err
	}
	return r.write(r.configurationFile(), configurationName, base, configuration)
}

func (r release) write(file, repository string, base v1.Image, c contents) error {
	tag, err := r.tag(repository)
	if err != nil {
		return err
	}
	image, err := packageImage(base, c)
	if err != nil {
		return err
	}
	if err := tarball.WriteToFile(file, tag, image); err != nil {
		return fmt.Errorf("cannot write %s: %w", file, err)
	}
	fmt.Println(file)
	return nil
}
