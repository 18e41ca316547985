package gcp

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/google/uuid"
)

// A discovery is Google's machine-readable description of the API.
type discovery struct {
	Parameters map[string]*schema `json:"parameters"`
	Schemas    map[string]*schema `json:"schemas"`
	Resources  map[string]struct {
		Methods map[string]*method `json:"methods"`
	} `json:"resources"`

	// routes is keyed by the HTTP method and the path after the project, with
	// "*" for the object's name.
	routes map[string]*method
}

type method struct {
	ID             string             `json:"id"`
	HTTPMethod     string             `json:"httpMethod"`
	Path           string             `json:"path"`
	Parameters     map[string]*schema `json:"parameters"`
	ParameterOrder []string           `json:"parameterOrder"`
	Request        *schema            `json:"request"`
}

var loadDiscovery = sync.OnceValues(func() (*discovery, error) {
	dir, err := moduleDir("google.golang.org/api")
	if err != nil {
		return nil, fmt.Errorf("cannot find the discovery document: %w", err)
	}
	encoded, err := os.ReadFile(filepath.Join(dir, "compute", "v1", "compute-api.json"))
	if err != nil {
		return nil, fmt.Errorf("cannot read the discovery document: %w", err)
	}
	d := &discovery{routes: map[string]*method{}}
	if err := json.Unmarshal(encoded, d); err != nil {
		return nil, fmt.Errorf("cannot decode the discovery document: %w", err)
	}
	placeholder := regexp.MustCompile(`\{\w+\}`)
	for _, resource := range d.Resources {
		for _, m := range resource.Methods {
			if rest, ok := strings.CutPrefix(m.Path, "projects/{project}/"); ok {
				d.routes[m.HTTPMethod+" "+placeholder.ReplaceAllString(rest, "*")] = m
			}
		}
	}
	return d, nil
})

// moduleDir finds a dependency of the module that holds the running program,
// as it does bin/sandbox, or else the working directory, as it does a test's.
func moduleDir(module string) (string, error) {
	cmd := exec.CommandContext(context.Background(), "go", "mod", "download", "-json", module)
	if program, err := os.Executable(); err == nil {
		root := filepath.Dir(filepath.Dir(program))
		if _, err := os.Stat(filepath.Join(root, "go.mod")); err == nil {
			cmd.Dir = root
		}
	}
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w: %s%s", cmd, err, out, &stderr)
	}
	var downloaded struct{ Dir string }
	err = json.Unmarshal(out, &downloaded)
	return downloaded.Dir, err
}

// A call is a request that fits the discovery document.
type call struct {
	request *http.Request
	method  *method
	query   url.Values
	body    Object
	user    string

	project, collection, name, verb string
}

func (c *call) path() string { return objectPath(c.project, c.collection, c.name) }

var callPath = regexp.MustCompile(`^` + BasePath + `/projects/([^/]+)/(global/)?(\w+)(?:/([^/]+)(/\w+)?)?$`)

func (d *discovery) parse(r *http.Request, dropInvalidEnums bool) (*call, error) {
	noRoute := refusal(http.StatusNotFound, "urlNotFound", "The requested URL %s %s was not found on this server.", r.Method, r.URL.Path)
	parts := callPath.FindStringSubmatch(r.URL.Path)
	if parts == nil {
		return nil, noRoute
	}
	c := &call{request: r, query: r.URL.Query(), project: parts[1], collection: parts[3], name: parts[4]}
	route := r.Method + " " + parts[2] + c.collection
	if c.name != "" {
		route += "/*" + parts[5]
	}
	if c.method = d.routes[route]; c.method == nil {
		return nil, noRoute
	}
	c.verb = c.method.ID[strings.LastIndex(c.method.ID, ".")+1:]
	if parts[2] == "" && parts[5] == "" || kinds[c.collection] == nil && c.collection != operations {
		return nil, notSimulated(c)
	}
	if err := d.checkParameters(c); err != nil {
		return nil, err
	}
	return c, d.readBody(c, dropInvalidEnums)
}

func (d *discovery) checkParameters(c *call) error {
	for i, value := range []string{c.project, c.name}[:min(2, len(c.method.ParameterOrder))] {
		name := c.method.ParameterOrder[i]
		if err := c.method.Parameters[name].checkParameter(name, value); err != nil {
			return err
		}
	}
	for name := range c.query {
		parameter := c.method.Parameters[name]
		if parameter == nil {
			parameter = d.Parameters[name]
		}
		if parameter == nil || parameter.Location != "query" {
			return refusal(http.StatusBadRequest, "invalid", "Unknown name %q: Cannot bind query parameter.", name)
		}
		if err := parameter.checkParameter(name, c.query.Get(name)); err != nil {
			return err
		}
	}
	if id := c.query.Get("requestId"); id != "" {
		if parsed, err := uuid.Parse(id); err != nil || parsed == uuid.Nil {
			return invalid("requestId", id, "Must be a UUID other than zero.")
		}
	}
	return nil
}

func (d *discovery) readBody(c *call, dropInvalidEnums bool) error {
	encoded, err := io.ReadAll(c.request.Body)
	if err != nil {
		return fmt.Errorf("cannot read the request: %w", err)
	}
	c.body = Object{}
	if len(bytes.TrimSpace(encoded)) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(encoded))
	decoder.UseNumber()
	var body Object
	if err := decoder.Decode(&body); err != nil || body == nil || decoder.More() {
		return refusal(http.StatusBadRequest, "parseError", "Invalid JSON payload received. The body must be one JSON object.")
	}
	request := c.method.Request
	if request == nil {
		request = &schema{Type: "object"}
	}
	if c.collection == httpsProxies && setters[c.verb] != (setter{}) && body["serverTlsPolicy"] == nil {
		// The one exception: Terraform adds this null to calls that have no such field.
		delete(body, "serverTlsPolicy")
	}
	c.body = body
	_, err = validator{schemas: d.Schemas, dropInvalidEnums: dropInvalidEnums}.conform(body, request, "resource")
	return err
}
