// Package source reads the files that a command is given, and says where in them a fault lies.
package source

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/importer/manifest"
)

// maxSize is some twenty times a state of 10,000 resources.
const maxSize = 512 << 20

var extensions = []string{".yaml", ".yml", ".json"}

// A File is decoded text and the name by which messages know it.
type File struct {
	Name string
	Text []byte
}

// Open reads a file, or standard input for "-".
func Open(path string, stdin io.Reader) (*File, error) {
	name, reader := nameOf(path), stdin
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close()
		reader = file
	}
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(reader, unicode.BOMOverride(transform.Nop)), maxSize+1))
	switch {
	case err != nil:
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	case len(text) > maxSize:
		return nil, fmt.Errorf("%s is larger than the limit of %d MiB", name, maxSize>>20)
	case bytes.IndexByte(text, 0) >= 0 && !bytes.HasPrefix(text, []byte("PK")):
		return nil, fmt.Errorf("%s is not text: save it as UTF-8, or as UTF-16 with a byte-order mark", name)
	}
	if !bytes.Contains(text, []byte("\n")) {
		// YAML takes a lone CR for a line end, but the splitter of documents does not.
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	return &File{Name: name, Text: text}, nil
}

func nameOf(path string) string {
	if path == "-" {
		return "standard input"
	}
	return path
}

// A Manifest is one Kubernetes object of a file.
type Manifest struct {
	*unstructured.Unstructured

	File *File
}

// Manifests reads the objects in files, folders and "-". As for kubectl, a
// folder stands for its YAML and JSON files.
func Manifests(paths []string, recursive bool, stdin io.Reader) ([]Manifest, error) {
	var manifests []Manifest
	for _, path := range paths {
		names, err := expand(path, recursive)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			file, err := Open(name, stdin)
			if err != nil {
				return nil, err
			}
			objects, err := manifest.Read(bytes.NewReader(file.Text))
			if err != nil {
				return nil, file.unreadable(err)
			}
			for _, object := range objects {
				manifests = append(manifests, Manifest{object, file})
			}
		}
	}
	if len(manifests) == 0 {
		return nil, fmt.Errorf("there is no Kubernetes object in %s", nameOf(strings.Join(paths, ", ")))
	}
	return manifests, nil
}

func expand(path string, recursive bool) ([]string, error) {
	if strings.HasPrefix(path, "http://") || strings.HasPrefix(path, "https://") {
		return nil, fmt.Errorf("cannot read %s: download it first, or pipe it to -f -", path)
	}
	if info, err := os.Stat(path); path == "-" || err != nil || !info.IsDir() {
		return []string{path}, nil //nolint:nilerr // Open reports it.
	}
	var names []string
	err := fs.WalkDir(os.DirFS(path), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("cannot read %s: %w", path, err)
		case entry.IsDir() && name != "." && !recursive:
			return fs.SkipDir
		case !entry.IsDir() && slices.Contains(extensions, strings.ToLower(filepath.Ext(name))):
			names = append(names, filepath.Join(path, name))
		}
		return nil
	})
	return names, err
}
