package wire

import (
	"fmt"
	"reflect"
	"strings"
)

const computeURL = "https://www.googleapis.com/compute/v1/"

// otherServices holds the collections that are not Compute Engine's own, with
// the prefix that their links take.
var otherServices = map[string]string{
	"certificates":                 "//certificatemanager.googleapis.com/",
	"certificateMaps":              "//certificatemanager.googleapis.com/",
	"authorizationPolicies":        "//networksecurity.googleapis.com/",
	"backendAuthenticationConfigs": "//networksecurity.googleapis.com/",
	"clientTlsPolicies":            "//networksecurity.googleapis.com/",
	"serverTlsPolicies":            "//networksecurity.googleapis.com/",
	"internalRanges":               "https://networkconnectivity.googleapis.com/v1/",
	"serviceBindings":              "//networkservices.googleapis.com/",
	"serviceLbPolicies":            "//networkservices.googleapis.com/",
}

// Path spells a link as projects/P/..., whether it came as a URL, a path within
// the project or a bare name in collection. Anything else is returned as it is.
func Path(link, project, collection string) string {
	first, rest, nested := strings.Cut(link, "/")
	switch {
	case link == "" || (!nested && collection == ""):
		return link
	case !nested && otherServices[collection] != "":
		return "projects/" + project + "/locations/global/" + collection + "/" + link
	case !nested:
		return "projects/" + project + "/global/" + collection + "/" + link
	case first == "projects":
		return link
	case first == "global" || first == "regions" || first == "zones" || first == "locations":
		return "projects/" + project + "/" + link
	}
	if _, path, ok := strings.Cut("/"+rest, "/projects/"); ok {
		return "projects/" + path
	}
	return link
}

// URL spells a path in full, which is the one form that every field accepts.
func URL(path string) string {
	link, ok := ParseLink(path)
	if !ok {
		return path
	}
	if prefix, ok := otherServices[link.Collection]; ok {
		return prefix + path
	}
	return computeURL + path
}

// A Link names one object.
type Link struct {
	Project string
	// Location is "global", or a path such as "zones/europe-west1-b".
	Location   string
	Collection string
	Name       string
}

// ParseLink splits a path of the form that Path returns. It refuses any part
// that could lead elsewhere once it is in a URL.
func ParseLink(path string) (Link, bool) {
	parts := strings.Split(path, "/")
	last := len(parts) - 1
	global := len(parts) == 5 && parts[2] == "global"
	located := len(parts) == 6 && (parts[2] == "regions" || parts[2] == "zones" || parts[2] == "locations")
	if parts[0] != "projects" || (!global && !located) {
		return Link{}, false
	}
	for _, part := range parts {
		if strings.Trim(part, ".") == "" || strings.ContainsFunc(part, outsideNames) {
			return Link{}, false
		}
	}
	return Link{Project: parts[1], Location: strings.Join(parts[2:last-1], "/"), Collection: parts[last-1], Name: parts[last]}, true
}

func outsideNames(r rune) bool {
	alphanumeric := (r >= 'a' && r <= 'z') || (r >= 'A' && r <= 'Z') || (r >= '0' && r <= '9')
	return !alphanumeric && !strings.ContainsRune("-_.:", r)
}

// InCompute reports whether the object is Compute Engine's own.
func (l Link) InCompute() bool { return otherServices[l.Collection] == "" }

func (l Link) String() string {
	return "projects/" + l.Project + "/" + l.Location + "/" + l.Collection + "/" + l.Name
}

// Links calls visit for every link in the struct that p points to, with the
// path of its field.
func Links(p any, visit func(field, link string)) {
	linksOf(reflect.ValueOf(p).Elem(), "", visit)
}

func linksOf(v reflect.Value, prefix string, visit func(field, link string)) {
	for _, f := range fieldsOf(v.Type()) {
		value := v.FieldByIndex(f.index)
		if !f.link && base(value.Type()).Kind() != reflect.Struct {
			continue
		}
		i := 0
		each(value, func(item reflect.Value) {
			path := prefix + f.name
			if value.Kind() == reflect.Slice {
				path = fmt.Sprintf("%s[%d]", path, i)
				i++
			}
			if f.link {
				visit(path, item.String())
			} else {
				linksOf(item, path+".", visit)
			}
		})
	}
}
