package plugin

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"github.com/fatih/color"
	"github.com/spf13/cobra"
	"golang.org/x/term"
	"sigs.k8s.io/yaml"
)

// The output formats.
const (
	formatText = "text"
	formatYAML = "yaml"
	formatJSON = "json"
)

// A format is the flag -o.
type format struct {
	chosen  string
	allowed []string
}

// newFormat adds the flag to a command. The first format is the default.
func newFormat(cmd *cobra.Command, allowed ...string) *format {
	f := &format{chosen: allowed[0], allowed: allowed}
	cmd.Flags().VarP(f, "output", "o", "Output format: "+strings.Join(allowed, ", ")+".")
	complete(cmd, "output", allowed...)
	return f
}

func (f *format) String() string { return f.chosen }
func (f *format) Type() string   { return "string" }

func (f *format) Set(value string) error {
	if !slices.Contains(f.allowed, value) {
		return fmt.Errorf("use one of %s", strings.Join(f.allowed, ", "))
	}
	f.chosen = value
	return nil
}

// encode writes a value as JSON or YAML.
func (f *format) encode(out io.Writer, value any) error {
	if f.chosen == formatJSON {
		encoder := json.NewEncoder(out)
		encoder.SetIndent("", "    ")
		encoder.SetEscapeHTML(false)
		return encoder.Encode(value)
	}
	text, err := yaml.Marshal(value)
	if err == nil {
		_, err = out.Write(text)
	}
	return err
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
}

// A palette colours text if it is true.
type palette bool

func paletteFor(out io.Writer) palette {
	return palette(isTerminal(out) && os.Getenv("NO_COLOR") == "")
}

func (p palette) paint(attribute color.Attribute, text string) string {
	if !p {
		return text
	}
	c := color.New(attribute)
	c.EnableColor()
	return c.Sprint(text)
}

// printable keeps text from a file or a backend on its line, and unable to steer a terminal.
func printable(text string) string {
	if !strings.ContainsFunc(text, unicode.IsControl) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			out.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}

// progress keeps one line on a terminal up to date, and writes nothing elsewhere.
type progress struct {
	mu  sync.Mutex
	out io.Writer
}

func newProgress(out io.Writer) *progress {
	if !isTerminal(out) {
		out = io.Discard
	}
	return &progress{out: out}
}

func (p *progress) showf(format string, args ...any) {
	p.mu.Lock()
	defer p.mu.Unlock()
	fmt.Fprintf(p.out, "\r\x1b[K"+format, args...)
}

func (p *progress) clear() { p.showf("") }
