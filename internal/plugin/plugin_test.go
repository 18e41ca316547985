package plugin

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/provider-traffic/provider-traffic/internal/catalog"
	"github.com/provider-traffic/provider-traffic/internal/importer/manifest"
)

var update = flag.Bool("update", false, "rewrite the expected output in testdata")

// secret is part of every secret value in testdata.
const secret = "hunter2"

type result struct {
	Out, Err string
	Code     int
}

func run(tb testing.TB, stdin string, args ...string) result {
	tb.Helper()
	var out, errs strings.Builder
	code := Run(tb.Context(), args, Streams{In: strings.NewReader(stdin), Out: &out, Err: &errs})
	if strings.Contains(out.String()+errs.String(), secret) && !strings.Contains(strings.Join(args, " "), "--show-sensitive") {
		tb.Errorf("a secret was printed:\n%s%s", &out, &errs)
	}
	return result{out.String(), errs.String(), code}
}

func succeed(tb testing.TB, stdin string, args ...string) result {
	tb.Helper()
	r := run(tb, stdin, args...)
	if r.Code != 0 {
		tb.Fatalf("exit code %d: %s", r.Code, r.Err)
	}
	return r
}

// fails asserts one line of error that holds the text, and no output.
func (r result) fails(t *testing.T, code int, text string) {
	t.Helper()
	if r.Code != code || r.Out != "" || strings.Count(r.Err, "\n") != 1 || !strings.Contains(r.Err, text) {
		t.Errorf("got %+v, want exit code %d and one line with %q", r, code, text)
	}
}

// resources returns what was printed, all of which must pass admission.
func (r result) resources(t *testing.T) []*unstructured.Unstructured {
	t.Helper()
	resources, err := manifest.Read(strings.NewReader(r.Out))
	if err != nil {
		t.Fatal(err)
	}
	for _, resource := range resources {
		if err := catalog.Of(resource.GroupVersionKind()).Admit(t.Context(), resource.DeepCopy().Object, nil); err != nil {
			t.Errorf("%s %s: %v", resource.GetKind(), resource.GetName(), err)
		}
	}
	return resources
}

func read(tb testing.TB, path string) string {
	tb.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return string(text)
}

func write(tb testing.TB, path, text string) string {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

func expect(t *testing.T, name, got string) {
	t.Helper()
	path := filepath.Join("testdata", name)
	if *update {
		write(t, path, got)
	}
	if diff := cmp.Diff(read(t, path), got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", path, diff)
	}
}

// reportCPU measures processor time until the result is called. It varies less than the clock on a busy machine.
func reportCPU(b *testing.B) func() {
	used := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	start := used()
	return func() { b.ReportMetric((used()-start).Seconds()*1000/float64(b.N), "cpu-ms/op") }
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	crlf := func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }
	utf16 := func(order unicode.Endianness) func(string) string {
		return func(text string) string {
			encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(crlf(text))
			return encoded
		}
	}
	forms := map[string]func(string) string{
		"CRLF":            crlf,
		"CR":              func(text string) string { return strings.ReplaceAll(text, "\n", "\r") },
		"byte-order mark": func(text string) string { return "\ufeff" + text },
		"PowerShell":      utf16(unicode.LittleEndian),
		"big-endian":      utf16(unicode.BigEndian),
		"blank lines":     func(text string) string { return "\n\n" + text + "\n\n" },
		"empty documents": func(text string) string { return strings.ReplaceAll(text, "---\n", "---\n# nothing\n---\n\n---\n") },
	}
	for file, args := range map[string][]string{"all.tfstate": {"import", "terraform", "-"}, "manifests.yaml": {"import", "manifests", "-f", "-"}} {
		clean := read(t, "testdata/"+file)
		want := succeed(t, clean, args...)
		for form, save := range forms {
			if diff := cmp.Diff(want, run(t, save(clean), args...)); diff != "" {
				t.Errorf("%s, %s (-want +got):\n%s", file, form, diff)
			}
		}
	}
}

func TestBadCommandLines(t *testing.T) {
	t.Setenv("KUBECONFIG", filepath.Join(t.TempDir(), "none"))
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	for line, want := range map[string]struct {
		code int
		text string
	}{
		"import terraform":                            {1, "give one state file"},
		"import terraform absent.tfstate":             {1, "absent.tfstate: no such file"},
		"import terraform testdata":                   {1, "testdata: is a directory"},
		"import terraform - -o wide":                  {1, "use one of yaml, json"},
		"import terraform - -n Shop":                  {1, `"Shop" is not a namespace's name`},
		"import terraform - --provider-config a/b":    {1, "neither NAME nor ProviderConfig/NAME"},
		"import terraform - --removed-blocks gone.tf": {1, "needs --adopt"},
		"import terrafrom":                            {1, `unknown command "terrafrom"`},
		"import manifests":                            {1, "give a file or a folder with -f"},
		"import manifests -f -":                       {1, "there is no Kubernetes object"},
		"import live routs":                           {1, `there is no kind "routs"`},
		"tree":                                        {1, "there is no kubeconfig"},
		"diff":                                        {2, "give a file or a folder with -f"},
		"diff --wrong":                                {2, "unknown flag: --wrong"},
	} {
		t.Run(line, func(t *testing.T) { run(t, "", strings.Fields(line)...).fails(t, want.code, want.text) })
	}
}

func TestCompletion(t *testing.T) {
	for line, want := range map[string]string{"import live ": "urlmap\n", "tree -o ": "json\n", "import ": "terraform\t"} {
		if got := succeed(t, "", append([]string{"__complete"}, strings.Split(line, " ")...)...).Out; !strings.Contains(got, want) {
			t.Errorf("%q completes to %q, want %q among them", line, got, want)
		}
	}
}
