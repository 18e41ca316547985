package main

import (
	"bytes"
	_ "embed"
	"fmt"
	"go/ast"
	"go/format"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"
)

//go:embed roots.go.tmpl
var rootsTemplate string

type kind struct {
	Name, Description    string
	Required, Identities []string
	Columns              []column
	// Linked holds the fields that a reference or a selector can set.
	Linked map[string]bool
}

type column struct{ Name, Type, Path string }

func writeRoots(dir string) error {
	kinds, err := findKinds(dir)
	if err != nil || len(kinds) == 0 {
		return err
	}
	roots := template.Must(template.New("roots").Funcs(template.FuncMap{"cel": celName, "present": celPresent, "value": celValue}).Parse(rootsTemplate))
	var code bytes.Buffer
	if err := roots.Execute(&code, struct {
		Backend string
		Kinds   []kind
	}{filepath.Base(filepath.Dir(dir)), kinds}); err != nil {
		return err
	}
	formatted, err := format.Source(code.Bytes())
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "zz_generated.roots.go"), formatted, 0o644)
}

func findKinds(dir string) ([]kind, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	var kinds []kind
	for _, file := range files {
		parsed, err := parser.ParseFile(token.NewFileSet(), file, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for _, declaration := range parsed.Decls {
			d, ok := declaration.(*ast.GenDecl)
			if !ok || d.Tok != token.TYPE || !strings.Contains(d.Doc.Text(), "+traffic:kind=") {
				continue
			}
			k, err := readMarkers(strings.TrimSuffix(d.Specs[0].(*ast.TypeSpec).Name.Name, "Parameters"), d.Doc.Text())
			if err != nil {
				return nil, fmt.Errorf("%s: %w", file, err)
			}
			k.Linked = linkedFields(d)
			kinds = append(kinds, k)
		}
	}
	return kinds, nil
}

var selectorTag = regexp.MustCompile(`json:"(\w+)Selector[,"]`)

func linkedFields(parameters *ast.GenDecl) map[string]bool {
	linked := map[string]bool{}
	for node := range ast.Preorder(parameters) {
		if field, ok := node.(*ast.Field); ok && field.Tag != nil {
			if match := selectorTag.FindStringSubmatch(field.Tag.Value); match != nil {
				linked[match[1]] = true
			}
		}
	}
	return linked
}

func readMarkers(name, comment string) (kind, error) {
	k := kind{Name: name}
	for line := range strings.Lines(comment) {
		marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+traffic:")
		if !ok {
			continue
		}
		key, value, _ := strings.Cut(marker, "=")
		switch parts := strings.SplitN(value, ":", 3); {
		case key == "kind":
			k.Description = value
		case key == "required":
			k.Required = append(k.Required, strings.Split(value, ",")...)
		case key == "identity":
			k.Identities = append(k.Identities, value)
		case key == "column" && len(parts) == 3:
			k.Columns = append(k.Columns, column{parts[0], parts[1], parts[2]})
		default:
			return k, fmt.Errorf("cannot read marker +traffic:%s", marker)
		}
	}
	return k, nil
}

// celName escapes the one reserved word of CEL that our fields use.
func celName(field string) string {
	if field == "namespace" {
		return "__namespace__"
	}
	return field
}

// celValue reads a path under forProvider. It does without optional selection,
// for which the API server assumes a value of unbounded size.
func celValue(root, path string) string {
	value := root + ".forProvider"
	for field := range strings.SplitSeq(path, ".") {
		value += "." + celName(field)
	}
	return value
}

// celPresent tests each step of a path.
func celPresent(root, path string) string {
	test := "has(" + celValue(root, path) + ")"
	if last := strings.LastIndex(path, "."); last >= 0 {
		return "(" + celPresent(root, path[:last]) + " && " + test + ")"
	}
	return test
}
