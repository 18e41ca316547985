package main

import (
	"fmt"

	"github.com/google/go-containerregistry/pkg/authn"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
)

type pushCommand struct {
	Release release `embed:""`
}

// Run pushes the provider first, since the Configuration depends on it.
func (c pushCommand) Run() error {
	r := c.Release
	var provider v1.ImageIndex = empty.Index
	for _, arch := range r.Arch {
		image, err := readPackage(r.providerFile(arch))
		if err != nil {
			return err
		}
		if image, err = withoutRoleLabels(image); err != nil {
			return err
		}
		provider = mutate.AppendManifests(provider, mutate.IndexAddendum{
			Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: arch}},
		})
	}
	configuration, err := readPackage(r.configurationFile())
	if err != nil {
		return err
	}
	if err := r.push(providerName, provider); err != nil {
		return err
	}
	return r.push(configurationName, configuration)
}

// An artifact is an image or an index of images.
type artifact interface {
	remote.Taggable
	Digest() (v1.Hash, error)
}

func (r release) push(repository string, a artifact) error {
	tag, err := r.tag(repository)
	if err != nil {
		return err
	}
	digest, err := a.Digest()
	if err != nil {
		return err
	}
	if err := remote.Push(tag, a, remote.WithAuthFromKeychain(authn.DefaultKeychain)); err != nil {
		return fmt.Errorf("cannot push %s: %w", tag, err)
	}
	fmt.Printf("%s@%s\n", tag, digest)
	return nil
}
