package wire

import (
	"net/url"
	"path"
	"testing"
)

var spellings = map[string]string{
	"shop":                              "projects/demo/global/urlMaps/shop",
	"global/urlMaps/shop":               "projects/demo/global/urlMaps/shop",
	"/projects/a/global/urlMaps/shop":   "projects/a/global/urlMaps/shop",
	"projects/x.org:a/global/urlMaps/b": "projects/x.org:a/global/urlMaps/b",
	"zones/z/instanceGroups/projects":   "projects/demo/zones/z/instanceGroups/projects",

	"https://www.googleapis.com/compute/beta/projects/a/global/urlMaps/shop":            "projects/a/global/urlMaps/shop",
	"//certificatemanager.googleapis.com/projects/a/locations/global/certificateMaps/m": "projects/a/locations/global/certificateMaps/m",

	"":                                    "",
	"urlMaps/shop":                        "",
	"global/urlMaps/":                     "",
	"global/urlMaps/..":                   "",
	"global/urlMaps/a?alt=media":          "",
	"global/urlMaps/a%2Fb":                "",
	"projects/a/global/urlMaps/b/../../c": "",
}

func TestLinks(t *testing.T) {
	for text, want := range spellings {
		if link, ok := ParseLink(Path(text, "demo", "urlMaps")); ok != (want != "") || (ok && link.String() != want) {
			t.Errorf("%q reads as %q, %t, want %q", text, link, ok, want)
		}
	}
}

// A link that parses must name the same object to us, to a tenant check and to Google.
func FuzzLink(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		spelt := Path(text, "demo", "urlMaps")
		if again := Path(spelt, "other", "urlMaps"); again != spelt {
			t.Fatalf("%q became %q, then %q", text, spelt, again)
		}
		link, ok := ParseLink(spelt)
		if !ok {
			return
		}
		if back := Path(URL(spelt), "other", ""); link.String() != spelt || back != spelt {
			t.Fatalf("%q prints as %q and reads back as %q", spelt, link, back)
		}
		if parsed, err := url.Parse("/" + spelt); err != nil || path.Clean(parsed.Path) != "/"+spelt {
			t.Fatalf("%q leads elsewhere in a URL: %v, %v", spelt, parsed, err)
		}
	})
}
