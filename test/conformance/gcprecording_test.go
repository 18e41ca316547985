package conformance

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/provider-traffic/provider-traffic/internal/sim/gcp"
)

func gcpRecordings(t *testing.T) string {
	t.Helper()
	if os.Getenv("SHARED") == "" {
		t.Skip("SHARED does not name the folder of recordings")
	}
	return filepath.Join(os.Getenv("SHARED"), "data", "gcp-recorded")
}

func gcpRecording(t *testing.T, file string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(gcpRecordings(t), file))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func decodeObject(t *testing.T, text string) (o gcp.Object) {
	t.Helper()
	if text == "" {
		return nil
	}
	if err := json.Unmarshal([]byte(text), &o); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return o
}

// gcpReply returns the body of a .json recording.
func gcpReply(t *testing.T, file string) gcp.Object {
	t.Helper()
	return decodeObject(t, gcpRecording(t, file))["body"].(gcp.Object)
}

// A gcpExchange is one request of a .log recording, with its reply.
type gcpExchange struct {
	method, url    string
	status         int
	request, reply gcp.Object
}

const exchangeSeparator = "\n---\n"

var (
	exchangePattern    = regexp.MustCompile(`(?ms)\A\s*(\w+) (\S+)\n.*?(^\{.*?)?^(\d{3}) .*?(^\{.*)?\z`)
	placeholderPattern = regexp.MustCompile(`\$\{\w+\}`)
)

// gcpExchanges parses a .log recording. A placeholder such as ${urlMapID}
// becomes the valid name urlmapid.
func gcpExchanges(t *testing.T, log string) (exchanges []gcpExchange) {
	t.Helper()
	log = placeholderPattern.ReplaceAllStringFunc(log, func(p string) string { return strings.ToLower(strings.Trim(p, "${}")) })
	for text := range strings.SplitSeq(log, exchangeSeparator) {
		parts := exchangePattern.FindStringSubmatch(text)
		if parts == nil {
			t.Fatalf("cannot parse the exchange %s", text)
		}
		status, _ := strconv.Atoi(parts[4]) // The pattern admits only digits.
		exchanges = append(exchanges, gcpExchange{
			method: parts[1], url: parts[2], status: status, request: decodeObject(t, parts[3]), reply: decodeObject(t, parts[5]),
		})
	}
	return exchanges
}
