package gcp

import (
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Everything in this file needs Simulator.mu.

// linkPrefix starts every link in an answer, whichever host was asked.
const linkPrefix = "https://www.googleapis.com" + BasePath + "/"

func objectPath(project, collection, name string) string {
	return "projects/" + project + "/global/" + collection + "/" + name
}

// splitPath also takes a link. It fails for anything that is not global.
func splitPath(path string) (project, collection, name string, ok bool) {
	parts := strings.Split(strings.TrimPrefix(path, linkPrefix), "/")
	if len(parts) != 5 || parts[0] != "projects" || parts[2] != "global" {
		return "", "", "", false
	}
	return parts[1], parts[3], parts[4], true
}

type project struct {
	name        string
	missing     bool
	collections map[string]*collection
	// reserved maps an ipKey to its address.
	reserved map[string]*object
	// stocked holds the stock objects that have appeared, so that a deleted one stays deleted.
	stocked map[string]bool
	// serviceDirectories holds the registration that a network's Private Service Connect rules share.
	serviceDirectories map[string]Object
	operations         operationLog
}

func (p *project) number() string {
	return strconv.FormatUint(100_000_000_000+uint64(crc32.ChecksumIEEE([]byte(p.name))), 10)
}

type collection struct {
	names  []string // sorted
	byName map[string]*object
	byID   map[string]*object
	// listed holds what the last honest list saw of each object that has
	// changed since; nil for one that it did not see.
	listed map[string]Object
}

type object struct {
	project *project
	kind    *kind
	path    string
	state
	// holds are the keys of Simulator.users under which this object is listed.
	holds []string
	// running is the operation at work on the object, if any.
	running *operation
}

// A state is replaced, never edited, so answers are encoded without the lock.
type state struct {
	doc Object
	// needs are the paths and ipKeys that doc refers to.
	needs     []string
	endpoints []Object
}

func (o *object) name() string { return text(o.doc, "name") }

func (o *object) isBeing(verb string) bool { return o.running != nil && o.running.verb == verb }

func (s *Simulator) project(name string) *project {
	p := s.projects[name]
	if p == nil {
		p = &project{
			name: name, collections: map[string]*collection{}, reserved: map[string]*object{},
			stocked: map[string]bool{}, serviceDirectories: map[string]Object{}, operations: newOperationLog(),
		}
		for name := range kinds {
			p.collections[name] = &collection{byName: map[string]*object{}, byID: map[string]*object{}, listed: map[string]Object{}}
		}
		s.projects[name] = p
	}
	return p
}

// lookup returns the object at a path or link, which may end in a name or an id.
func (s *Simulator) lookup(path string) *object {
	project, collection, name, ok := splitPath(path)
	if !ok || kinds[collection] == nil || s.projects[project] == nil {
		return nil
	}
	c := s.projects[project].collections[collection]
	if o := c.byName[name]; o != nil {
		return o
	}
	return c.byID[name]
}

// find is lookup for a client's request, which may call a stock object into being.
func (s *Simulator) find(path string) *object {
	if o := s.lookup(path); o != nil {
		return o
	}
	return s.stock(path)
}

func (s *Simulator) hidden(o *object) bool { return o.isBeing("insert") && s.Switch(HideUntilInserted) }

// newID returns ids that differ in every digit, as real ones do.
func (s *Simulator) newID() string {
	s.serial++
	return strconv.FormatUint(s.serial*0x9E3779B97F4A7C15&(1<<63-1), 10)
}

func (s *Simulator) add(o *object, next state) {
	c := o.project.collections[o.kind.collection]
	name := text(next.doc, "name")
	at, _ := slices.BinarySearch(c.names, name)
	c.names = slices.Insert(c.names, at, name)
	c.byName[name], c.byID[text(next.doc, "id")] = o, o
	if o.kind.collection == addresses {
		o.project.reserved[addressKey(o.project, next.doc)] = o
	}
	s.replace(o, next)
}

func (s *Simulator) replace(o *object, next state) {
	s.rememberListed(o)
	o.state = next
	s.hold(o, next.needs)
	s.announce(o.path, next.doc)
}

func (s *Simulator) remove(o *object) {
	s.rememberListed(o)
	c := o.project.collections[o.kind.collection]
	at, _ := slices.BinarySearch(c.names, o.name())
	c.names = slices.Delete(c.names, at, at+1)
	delete(c.byName, o.name())
	delete(c.byID, text(o.doc, "id"))
	if o.kind.collection == addresses {
		delete(o.project.reserved, addressKey(o.project, o.doc))
	}
	s.hold(o, nil)
	s.announce(o.path, nil)
}

func (s *Simulator) rememberListed(o *object) {
	_, _, name, _ := splitPath(o.path)
	listed := o.project.collections[o.kind.collection].listed
	if _, changed := listed[name]; !changed {
		listed[name] = o.doc
	}
}

// hold makes o a user of exactly these keys.
func (s *Simulator) hold(o *object, keys []string) {
	for _, key := range o.holds {
		if delete(s.users[key], o.path); len(s.users[key]) == 0 {
			delete(s.users, key)
		}
	}
	for _, key := range keys {
		if s.users[key] == nil {
			s.users[key] = map[string]struct{}{}
		}
		s.users[key][o.path] = struct{}{}
	}
	o.holds = keys
}

// usersOf returns the sorted paths of the objects that refer to o.
func (s *Simulator) usersOf(o *object) []string {
	key := o.path
	if o.kind.collection == addresses {
		key = addressKey(o.project, o.doc)
	}
	return slices.Sorted(maps.Keys(s.users[key]))
}

// render adds the fields that depend on other objects.
func (s *Simulator) render(o *object) Object {
	doc := maps.Clone(o.doc)
	switch o.kind.collection {
	case addresses:
		var users []any
		for _, user := range s.usersOf(o) {
			users = append(users, linkPrefix+user)
		}
		if users != nil {
			doc["users"], doc["status"] = users, "IN_USE"
		}
	case backendServices, backendBuckets:
		var usedBy []any
		for _, user := range s.usersOf(o) {
			if strings.Contains(user, "/global/"+urlMaps+"/") {
				usedBy = append(usedBy, Object{"reference": linkPrefix + user})
			}
		}
		if usedBy != nil {
			doc["usedBy"] = usedBy
		}
	case urlMaps:
		rules := 0
		for proxy := range s.users[o.path] {
			rules += len(s.users[proxy])
		}
		// How Google counts units is not documented; they only have to vary with the map.
		units := fmt.Sprint(1 + len(o.needs))
		doc["status"] = Object{"quotaUsage": Object{"forwardingRules": float64(rules), "units": units}}
	}
	return doc
}
