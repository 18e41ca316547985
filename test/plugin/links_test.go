package plugin

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	links        = regexp.MustCompile(`\]\(([^):]*?)(?:#([^)]+))?\)`)
	headings     = regexp.MustCompile(`(?m)^#+ (.*)`)
	notInAnchors = regexp.MustCompile(`[^\w -]`)
)

func TestManualLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	eachPage(t, func(t *testing.T, path, text string) {
		for _, link := range links.FindAllStringSubmatch(code.ReplaceAllString(text, ""), -1) {
			target := filepath.Join(root, path)
			if link[1] != "" {
				target = filepath.Join(filepath.Dir(target), link[1])
			}
			isTarget := func(heading []string) bool {
				return strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-") == link[2]
			}
			if _, err := os.Stat(target); err != nil || link[2] != "" && !slices.ContainsFunc(headings.FindAllStringSubmatch(read(t, target), -1), isTarget) {
				t.Errorf("the link %s leads nowhere", link[0][1:])
			}
		}
	})
}
