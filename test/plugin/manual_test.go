package plugin

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/document"
	"github.com/provider-traffic/provider-traffic/test/fixture"
	"github.com/provider-traffic/provider-traffic/test/harness"
)

// A block is a fenced block of a page. In the language console, a line that
// starts with "$ " is a command, the rest is output, and "..." stands for any text.
type block struct {
	language, text string
	// notRun is set by a comment before the block: <!-- not run: why -->.
	notRun bool
}

var (
	fences   = regexp.MustCompile("(?ms)(^<!-- not run: [^\n]+ -->\n)?^```(\\w*)\n(.*?)^```$")
	heredocs = regexp.MustCompile(`(?ms)<<'?EOF'?\n(.*?)^EOF$`)
	prompts  = regexp.MustCompile(`(?m)^\$ (.*)\n`)
)

func blocksOf(page string) (blocks []block) {
	for _, match := range fences.FindAllStringSubmatch(page, -1) {
		blocks = append(blocks, block{language: match[2], text: match[3], notRun: match[1] != ""})
	}
	return blocks
}

// eachPage runs a subtest for each page of the manual, by its path from the root.
func eachPage(t *testing.T, check func(t *testing.T, path, text string)) {
	t.Helper()
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/*/*.md"} {
		paths, err := fs.Glob(os.DirFS(root), pattern)
		harness.Must(t, err)
		for _, path := range paths {
			t.Run(path, func(t *testing.T) { check(t, path, read(t, filepath.Join(root, path))) })
		}
	}
}

// TestManualCommandsRun follows each page that needs no more than the sandbox, as a reader would.
// It changes the default config, so it runs alone.
func TestManualCommandsRun(t *testing.T) {
	binary, err := harness.Build(t.Context(), "kubectl-traffic")
	harness.Must(t, err)
	installIstio(t)
	config := defaultConfig(harness.NewNamespace(t, box))
	original := config.Get().Object["spec"]
	env := []string{
		"PATH=" + strings.Join([]string{filepath.Dir(binary), box.Binaries, os.Getenv("PATH")}, string(os.PathListSeparator)),
		"KUBECONFIG=" + box.Env.ControlKubeconfig, "HOME=" + t.TempDir(),
	}
	createWhatTheReaderHas(t)
	for _, page := range []string{"quickstart", "credentials", "migration", "plugin"} {
		t.Run(page, func(t *testing.T) {
			defer func() { harness.Must(t, replaceSpec(t, config.Get(), original)) }()
			dir := readersFolder(t)
			for _, b := range blocksOf(read(t, root+"/docs/"+page+".md")) {
				if !b.notRun {
					runBlock(t, b, dir, env)
				}
			}
		})
	}
}

// readersFolder has the files that the pages take the reader to have.
func readersFolder(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	harness.Must(t, os.CopyFS(dir, os.DirFS("testdata/reader")))
	for _, name := range []string{"cluster", "examples"} {
		harness.Must(t, os.CopyFS(filepath.Join(dir, name), os.DirFS(filepath.Join(root, name))))
	}
	for _, name := range []string{"key.json", "rancher.token", "ionos.token"} {
		write(t, filepath.Join(dir, name), "never used")
	}
	return dir
}

// createWhatTheReaderHas creates the objects that testdata/reader describes.
func createWhatTheReaderHas(t *testing.T) {
	t.Helper()
	web := fixture.Ref{Name: "web"}
	harness.Must(t, fixture.InGCP("healthChecks")(box).Create(t.Context(), web, fixture.Parse("{type: HTTP, httpHealthCheck: {port: 80}}")))
	harness.Must(t, fixture.InGCP("backendServices")(box).Create(t.Context(), web, fixture.Parse("healthChecks: [global/healthChecks/web]")))
	rule := document.Get[document.Object](decode(t, read(t, "testdata/reader/objects.yaml"))[0].Object, "spec.forProvider.manifest")
	harness.Must(t, box.Target.ApplyObjects(t.Context(), decode(t, "{apiVersion: v1, kind: Namespace, metadata: {name: web}}\n---\n"+document.Render(rule))...))
}

func runBlock(t *testing.T, b block, dir string, env []string) {
	t.Helper()
	run := func(script string, options ...string) (string, error) {
		cmd := exec.CommandContext(t.Context(), "bash", append(options, "-c", script)...)
		cmd.Dir, cmd.Env = dir, env
		output, err := cmd.CombinedOutput()
		return string(output), err
	}
	switch b.language {
	case "sh":
		if output, err := run(b.text, "-euo", "pipefail"); err != nil {
			t.Fatalf("%v:\n%s\n%s", err, b.text, output)
		}
	case "console":
		shown := regexp.QuoteMeta(prompts.ReplaceAllString(b.text, ""))
		output, _ := run(commandsOf(b)) // The output says whether it worked, and diff exits with 1.
		if !regexp.MustCompile("^" + strings.ReplaceAll(shown, `\.\.\.`, ".*") + "$").MatchString(output) {
			t.Fatalf("the page shows:\n%s\nbut the output is:\n%s", b.text, output)
		}
	}
}

func commandsOf(b block) (script string) {
	if b.language == "sh" {
		return b.text
	}
	for _, prompt := range prompts.FindAllStringSubmatch(b.text, -1) {
		script += prompt[1] + "\n"
	}
	return script
}

var (
	code        = regexp.MustCompile("(?s)```.*?```|`[^`]+`")
	makeTargets = regexp.MustCompile("(?m)(?:^|`)make ([a-z][a-z0-9-]*)")
	pluginCalls = regexp.MustCompile("kubectl traffic ([^`|>#\n]+)")
	ownPaths    = regexp.MustCompile(`(?:[ \x60]|\./)((?:cluster|examples|cmd|test|internal|hack)/[\w./-]*[a-z/])(?:[ \n\x60]|$)`)
)

// TestManualCommandsExist also covers the commands that need Crossplane, a registry or minutes.
func TestManualCommandsExist(t *testing.T) {
	t.Parallel()
	makefiles, err := filepath.Glob(root + "/hack/make/*.mk")
	harness.Must(t, err)
	rules := ""
	for _, file := range append(makefiles, root+"/Makefile") {
		rules += "\n" + read(t, file)
	}
	eachPage(t, func(t *testing.T, _, text string) {
		for _, b := range blocksOf(text) {
			if script := commandsOf(b); script != "" {
				if output, err := exec.CommandContext(t.Context(), "bash", "-n", "-c", script).CombinedOutput(); err != nil {
					t.Errorf("%s\n%s", output, script)
				}
			}
		}
		quoted := strings.Join(code.FindAllString(text, -1), "\n")
		for _, target := range makeTargets.FindAllStringSubmatch(quoted, -1) {
			if !strings.Contains(rules, "\n"+target[1]+":") {
				t.Errorf("make has no target %s", target[1])
			}
		}
		for _, call := range pluginCalls.FindAllStringSubmatch(quoted, -1) {
			traffic(t, "", append(strings.Fields(call[1]), "--help")...).exits(t, 0, "kubectl traffic "+strings.Fields(call[1])[0])
		}
		for _, path := range ownPaths.FindAllStringSubmatch(quoted, -1) {
			if _, err := os.Stat(filepath.Join(root, path[1])); err != nil {
				t.Error(err)
			}
		}
	})
}

// TestManualManifestsAreAccepted leaves those of Crossplane's own groups, and of compositions, to make e2e.
func TestManualManifestsAreAccepted(t *testing.T) {
	t.Parallel()
	namespace := harness.NewNamespace(t, box)
	accepts := func(manifest document.Object) error {
		object := &unstructured.Unstructured{Object: fixture.Merge(manifest, document.Object{})}
		object.SetNamespace(namespace.Name)
		object.SetName(fixture.NewName())
		return box.Control.Create(t.Context(), object, client.DryRunAll)
	}
	wholes := decode(t, read(t, root+"/examples/config/clusterproviderconfig.yaml"))
	for _, kind := range catalog.All() {
		wholes = append(wholes, decode(t, read(t, filepath.Join(root, "examples", kind.API(), kind.LowerCase()+".yaml")))...)
	}
	eachPage(t, func(t *testing.T, _, text string) {
		for _, manifest := range manifestsOf(t, text) {
			var err error
			switch {
			case strings.Contains(manifest.GetAPIVersion(), "traffic.m.crossplane.io"):
				err = accepts(manifest.Object)
			case manifest.GetKind() == "" && manifest.Object["spec"] != nil:
				// A part of a manifest must fit into one of the examples.
				if !slices.ContainsFunc(wholes, func(whole *unstructured.Unstructured) bool {
					return accepts(fixture.Merge(whole.Object, manifest.Object)) == nil
				}) {
					err = errors.New("it fits no kind")
				}
			}
			if err != nil {
				t.Errorf("%v:\n%s", err, document.Render(manifest.Object))
			}
		}
	})
}

func manifestsOf(t *testing.T, page string) (manifests []*unstructured.Unstructured) {
	t.Helper()
	for _, b := range blocksOf(page) {
		switch b.language {
		case "yaml":
			manifests = append(manifests, decode(t, b.text)...)
		case "json":
			if !json.Valid([]byte(b.text)) {
				t.Errorf("this is not JSON:\n%s", b.text)
			}
		case "sh":
			for _, heredoc := range heredocs.FindAllStringSubmatch(b.text, -1) {
				manifests = append(manifests, decode(t, heredoc[1])...)
			}
		}
	}
	return manifests
}

// TestManualCoversEveryReason reads the reasons from the source, as Go cannot list a type's constants.
func TestManualCoversEveryReason(t *testing.T) {
	t.Parallel()
	page := read(t, root+"/docs/conditions.md")
	reasons := regexp.MustCompile(`Reason\w+ .*= "(\w+)"`).FindAllStringSubmatch(read(t, root+"/apis/v1alpha1/conditions.go"), -1)
	if len(reasons) == 0 {
		t.Fatal("found no reasons")
	}
	for _, reason := range reasons {
		if !strings.Contains(page, "`"+reason[1]+"`") {
			t.Errorf("the page lacks %s", reason[1])
		}
	}
}
