// Command kindpages writes docs/kinds from the CRDs and the examples. Run it in the repository's root.
package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"text/template"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/importer/terraform"
)

const dir = "docs/kinds"

//go:embed pages.md.tmpl
var pagesTemplate string

// A page is what the template shows of one kind.
type page struct {
	*catalog.Kind

	Description, Example string
	TerraformTypes       []string
	// SpecRules are the rules of admission that span the whole spec.
	SpecRules    []string
	Spec, Status []*section
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run() error {
	templates := template.Must(template.New("").Funcs(template.FuncMap{"code": codeList}).Parse(pagesTemplate))
	var pages []page
	for _, kind := range catalog.All() {
		p, err := describe(kind)
		if err != nil {
			return fmt.Errorf("%s: %w", kind.Kind, err)
		}
		pages = append(pages, p)
	}
	slices.SortFunc(pages, func(a, b page) int { return strings.Compare(a.API()+a.Kind.Kind, b.API()+b.Kind.Kind) })

	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	write := func(file, name string, data any) error {
		var text bytes.Buffer
		if err := templates.ExecuteTemplate(&text, name, data); err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, file), text.Bytes(), 0o644)
	}
	for _, p := range pages {
		if err := write(p.Argument()+".md", "kind", p); err != nil {
			return err
		}
	}
	return write("README.md", "index", pages)
}

func describe(kind *catalog.Kind) (page, error) {
	crd, err := kind.CRD()
	if err != nil {
		return page{}, err
	}
	example, err := os.ReadFile(filepath.Join("examples", kind.API(), kind.LowerCase()+".yaml"))
	if err != nil {
		return page{}, err
	}
	root := crd.Spec.Versions[0].Schema.OpenAPIV3Schema
	spec := root.Properties["spec"]
	parameters, observation := spec.Properties["forProvider"], root.Properties["status"].Properties["atProvider"]
	for name := range parameters.Properties {
		delete(observation.Properties, name)
	}
	return page{
		Kind:           kind,
		Description:    cell(root.Description),
		Example:        strings.TrimSpace(string(example)),
		TerraformTypes: terraform.Types(kind),
		SpecRules:      rules(spec),
		Spec:           sections("forProvider", parameters),
		Status:         sections("atProvider", observation),
	}, nil
}

func codeList(items []string) string { return "`" + strings.Join(items, "`, `") + "`" }
