package gcp

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/runtime"
)

// A draft is the state that a write would give an object. Making one changes
// nothing; its operation does.
type draft struct {
	state

	sim    *Simulator
	call   *call
	object *object
	// old is nil for an insert.
	old Object
}

var (
	namePattern       = regexp.MustCompile(`^[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?$`)
	labelKeyPattern   = regexp.MustCompile(`^[\p{Ll}\p{Lo}][\p{Ll}\p{Lo}\p{N}_-]{0,62}$`)
	labelValuePattern = regexp.MustCompile(`^[\p{Ll}\p{Lo}\p{N}_-]{0,63}$`)
)

const (
	maxLabels            = 64
	maxDescriptionLength = 2048
)

// serverFields are ignored in a request, though the discovery document does not
// mark them all as read-only.
var serverFields = []string{
	"kind", "id", "name", "selfLink", "selfLinkWithId", "creationTimestamp",
	"users", "pscConnectionId", "securityPolicy", "edgeSecurityPolicy",
}

func (s *Simulator) draftInsert(c *call) (*draft, error) {
	name := text(c.body, "name")
	if !namePattern.MatchString(name) {
		return nil, invalid("resource.name", name, "Must be a match of regex '"+namePattern.String()+"'")
	}
	k, id := kinds[c.collection], s.newID()
	o := &object{project: s.project(c.project), kind: k, path: objectPath(c.project, c.collection, name)}
	identity := Object{"kind": "compute#" + k.name, "id": id, "name": name, "selfLink": linkPrefix + o.path, "creationTimestamp": timestamp(time.Now())}
	if k.hasSelfLinkWithID {
		identity["selfLinkWithId"] = linkPrefix + objectPath(c.project, c.collection, id)
	}
	d := &draft{sim: s, call: c, object: o, state: state{doc: maps.Clone(c.body)}}
	carry(d.doc, identity, serverFields...)
	if k.hasLabels {
		d.setLabels(nil) // Labels sent with an insert are silently dropped.
	}
	return d, d.finish()
}

func (s *Simulator) draftChange(c *call, o *object) (*draft, error) {
	d := &draft{sim: s, call: c, object: o, old: o.doc, state: o.state}
	d.doc = runtime.DeepCopyJSON(o.doc)
	if set, ok := setters[c.verb]; ok {
		d.doc[set.to] = c.body[set.from]
		return d, d.finish()
	}
	switch c.verb {
	case "delete":
		return d, d.checkUnused()
	case "update", "patch":
		return d, d.edit()
	case "setLabels":
		return d, d.relabel()
	case "attachNetworkEndpoints", "detachNetworkEndpoints":
		return d, d.changeEndpoints()
	default:
		return nil, notSimulated(c)
	}
}

func (d *draft) on(name string) bool { return d.sim.Switch(name) }

// invalid refuses the value of a top-level field.
func (d *draft) invalid(key, why string) error { return invalid("resource."+key, d.doc[key], why) }

func (d *draft) checkUnused() error {
	for _, path := range d.sim.usersOf(d.object) {
		if user := d.sim.lookup(path); !user.isBeing("delete") || !d.on(ReleaseOnDelete) {
			return inUse(d.object, user)
		}
	}
	return nil
}

func (d *draft) edit() (err error) {
	body, k := d.call.body, d.object.kind
	sent := text(body, "fingerprint")
	if k.hasFingerprint && sent != text(d.old, "fingerprint") && (sent != "" || k.collection != forwardingRules) {
		return conditionNotMet("Invalid fingerprint.")
	}
	if has(body, "name") && body["name"] != d.old["name"] {
		return invalid("resource.name", body["name"], "The name cannot be changed.")
	}
	d.doc = body
	if d.call.verb == "patch" || d.on(PutKeepsOmitted) {
		if d.doc, err = merge(d.old, body); err != nil {
			return err
		}
	}
	carry(d.doc, d.old, serverFields...)
	carry(d.doc, d.old, "labels", "labelFingerprint")
	return d.finish()
}

func (d *draft) relabel() error {
	if text(d.call.body, "labelFingerprint") != text(d.old, "labelFingerprint") {
		return conditionNotMet("Labels fingerprint either invalid or resource labels have changed")
	}
	labels := Object{}
	if d.on(SetLabelsMerges) {
		maps.Copy(labels, child(d.old, "labels"))
	}
	maps.Copy(labels, child(d.call.body, "labels"))
	prune(labels)
	if len(labels) > maxLabels {
		return invalid("labels", len(labels), "A resource can have at most 64 labels.")
	}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if !labelKeyPattern.MatchString(key) || !labelValuePattern.MatchString(text(labels, key)) {
			return invalid("labels", key, "Keys and values hold at most 63 lowercase letters, digits, underscores and dashes, and keys start with a letter.")
		}
	}
	d.setLabels(labels)
	return nil
}

func (d *draft) setLabels(labels Object) {
	if d.doc["labels"] = labels; len(labels) == 0 {
		delete(d.doc, "labels")
	}
	d.doc["labelFingerprint"] = fingerprint(d.doc["labels"])
}

// finish turns what the client asked for into what the server would store.
func (d *draft) finish() error {
	k := d.object.kind
	prune(d.doc)
	if len([]rune(text(d.doc, "description"))) > maxDescriptionLength {
		return d.invalid("description", "Must be at most 2048 characters long.")
	}
	d.needs = nil
	if err := walk(d.doc, "resource", d.resolveLinks); err != nil {
		return err
	}
	if err := k.normalize(d); err != nil {
		return err
	}
	if err := d.checkReferents(); err != nil {
		return err
	}
	if d.on(ReorderSets) {
		_ = walk(d.doc, "", reorderSets) // It cannot fail.
	}
	if k.hasFingerprint {
		content := maps.Clone(d.doc)
		carry(content, nil, "fingerprint", "labels", "labelFingerprint")
		d.doc["fingerprint"] = fingerprint(content)
	}
	return nil
}

// reorderSets puts the lists whose order means nothing in descending order,
// which a client is unlikely to have sent.
func reorderSets(o Object, _ string) error {
	for _, key := range []string{"backends", "customRequestHeaders", "customResponseHeaders", "hostRules", "hosts", "paths"} {
		list, _ := o[key].([]any)
		slices.SortFunc(list, func(a, b any) int { return slices.Compare(encode(b), encode(a)) })
	}
	return nil
}

var linkPattern = regexp.MustCompile(`^(?:https?://[^/]+/compute/\w+/|/)?(?:projects/([^/]+)/)?(global|(?:regions|zones)/[^/]+)/(\w+)/([^/]+)$`)

// expand turns a full or partial link into a path.
func (d *draft) expand(field, link string, collections ...string) (string, error) {
	parts := linkPattern.FindStringSubmatch(link)
	if parts == nil {
		return "", invalid(field, link, "The URL is malformed.")
	}
	project, scope, collection, name := parts[1], parts[2], parts[3], parts[4]
	if project == "" {
		project = d.call.project
	}
	switch {
	case !slices.Contains(collections, collection):
		return "", invalid(field, link, "Unexpected resource collection '"+collection+"'.")
	case scope != "global" && kinds[collection] != nil && collection != endpointGroups:
		return "", invalid(field, link, "A global resource cannot refer to a regional one.")
	}
	return strings.Join([]string{"projects", project, scope, collection, name}, "/"), nil
}

// resolveLinks rewrites the links of one object in their canonical form.
func (d *draft) resolveLinks(o Object, field string) (err error) {
	for _, key := range slices.Sorted(maps.Keys(d.object.kind.links)) {
		if o[key] == "" {
			delete(o, key)
		}
		if has(o, key) {
			if o[key], err = d.resolveLink(o[key], key, field+"."+key); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) resolveLink(value any, key, field string) (_ any, err error) {
	if list, ok := value.([]any); ok {
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = d.resolveLink(list[i], key, field)
		}
		return list, err
	}
	link, _ := value.(string)
	switch {
	case key == "target" && isGoogleAPIs(link), key == "sslCertificates" && strings.Contains(link, "//certificatemanager."):
		return link, nil
	case key == "group" && !strings.HasPrefix(link, "http") && !d.on(PartialGroupLinks):
		return nil, invalid(field, link, "The URL must be fully qualified.")
	}
	path, err := d.expand(field, link, d.object.kind.links[key]...)
	if err != nil {
		return nil, err
	}
	if _, collection, _, global := splitPath(path); global && kinds[collection] != nil {
		if referent := d.sim.find(path); referent != nil {
			path = referent.path // The link may have ended in an id.
		}
		d.needs = append(d.needs, path)
	}
	return linkPrefix + path, nil
}

// checkReferents covers the simulated collections. Links to others, such as
// networks and instance groups, are taken on trust.
func (d *draft) checkReferents() error {
	if d.on(NoReferentChecks) {
		return nil
	}
	for _, path := range d.needs {
		if _, _, _, isObject := splitPath(path); isObject {
			if err := d.checkUsable(d.sim.lookup(path), path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (d *draft) checkUsable(referent *object, path string) error {
	switch {
	case referent == nil || d.sim.hidden(referent):
		return notFound(path)
	case referent.isBeing("insert"), referent.isBeing("delete"), referent.running != nil && d.on(NeighboursNotReady):
		return notReady(path)
	case referent.project.missing:
		return notFound("projects/" + referent.project.name)
	}
	return nil
}
