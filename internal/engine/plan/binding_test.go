package plan

import (
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

func externalName(name string) option { return func(s *scene) { s.Desired.ExternalName = name } }
func boundTo(name string) option      { return func(s *scene) { s.Record.Name = name } }
func locatedIn(place string) option   { return func(s *scene) { s.Desired.Location = place } }
func servedAt(url string) option      { return func(s *scene) { s.Desired.Endpoint = url } }

// bind reads the object only if the planner asks for it.
func (s *scene) bind() (Record, error) {
	var former *driver.Observed
	if ReadBeforeBind(s.Input) {
		former = s.object.Observed
	}
	return Bind(s.Input, former)
}

func TestTheFirstBinding(t *testing.T) {
	type firstCase struct {
		given setup
		name  string
		keys  []string
	}
	each(t, map[string]firstCase{
		"takes the resource's name":    {given: setup{externalName("")}, name: "web"},
		"prefers the external name":    {given: setup{externalName("legacy")}, name: "legacy"},
		"leaves a name to the backend": {given: setup{externalName(""), assignsNames, key("k1")}, keys: []string{"k1"}},
	}, func(t *testing.T, c firstCase) {
		got, err := given(unbound, all(c.given...)).bind()
		equal(t, nil, err)
		equal(t, Record{Binding: traffic.Binding{Mark: freshMark, Endpoint: endpoint, Location: "demo", Name: c.name, Credentials: c.keys}}, got)
	})
}

func TestABindingMovesOnlyIfThatLeavesNothingBehind(t *testing.T) {
	const elsewhere = "https://other.example.com"
	type result struct {
		Read, Refused bool
		Place         string
	}
	type moveCase struct {
		given setup
		want  result
	}
	var (
		stays, refused = result{Place: endpoint + " demo web"}, result{Refused: true, Place: endpoint + " demo web"}
		moves          = result{Read: true, Place: endpoint + " demo next"}
		renamed, free  = externalName("next"), all(unheld, absent)
		annotated      = func(s *scene) { s.Record.onlyAnnotated = true }
	)
	each(t, map[string]moveCase{
		"nothing changed":                        {nil, stays},
		"the external name was stripped":         {setup{externalName("")}, stays},
		"a crash left the annotation behind":     {setup{externalName("old"), func(s *scene) { s.Record.annotatedName = "old" }}, stays},
		"the endpoint is spelt differently":      {setup{servedAt("https://API.example.com:443/")}, stays},
		"an object is held":                      {setup{renamed}, refused},
		"an object is held in another location":  {setup{locatedIn("other")}, refused},
		"an object was adopted":                  {setup{renamed, free, adopted("id-1")}, refused},
		"a successor is named":                   {setup{renamed, free, func(s *scene) { s.Record.Successor = "web-2" }}, refused},
		"a create is running":                    {setup{renamed, free, running(traffic.VerbCreate)}, refused},
		"a create may yet take effect":           {setup{renamed, free, lostCreate}, refused},
		"a lost create never took effect":        {setup{renamed, free, lostCreate, after(grace)}, moves},
		"only a search can find a lost create":   {setup{renamed, free, assignsNames, boundTo(""), lostCreate, after(grace)}, result{Refused: true, Place: endpoint + " demo "}},
		"the old name is free":                   {setup{renamed, free}, moves},
		"the old name is another's":              {setup{renamed, unheld, marked(theirMark)}, moves},
		"the old name has our mark":              {setup{renamed, unheld}, result{Read: true, Refused: true, Place: stays.Place}},
		"the old location holds nothing":         {setup{locatedIn("other"), free}, result{Read: true, Place: endpoint + " other web"}},
		"only an annotation names that location": {setup{locatedIn("other"), free, annotated}, refused},
		"the old endpoint cannot be asked":       {setup{servedAt(elsewhere), free}, refused},
		"an observer follows the endpoint":       {setup{servedAt(elsewhere), free, observeOnly}, result{Place: elsewhere + " demo web"}},
	}, func(t *testing.T, c moveCase) {
		s := c.given.build()
		r, err := s.bind()
		equal(t, c.want, result{Read: ReadBeforeBind(s.Input), Refused: reasonOf(err) == identityChanged, Place: r.Endpoint + " " + r.Location + " " + r.Name})
		equal(t, ourMark, r.Mark)
	})
}

func TestAChangedIdentityNamesWhatChanged(t *testing.T) {
	inRegion := func(s *scene) { s.Kind.SublocationPath, s.Record.Location = "region", "demo/eu" }
	for what, options := range map[string]setup{
		"crossplane.io/external-name": {externalName("next")},
		"project":                     {locatedIn("other")},
		"region":                      {inRegion, locatedIn("demo/us")},
		"endpoint":                    {servedAt("https://other.example.com")},
	} {
		_, err := options.build().bind()
		says(t, err, what)
	}
}

func TestNewCredentials(t *testing.T) {
	changed := all(knowsKeys("k1"), key("k2"))
	each(t, map[string]boolCase{
		"a key that never found the object": {setup{changed}, true},
		"a key that did":                    {setup{knowsKeys("k2", "k1"), key("k2")}, false},
		"no key on record":                  {setup{key("k2")}, false},
		"no object yet":                     {setup{changed, boundTo("")}, false},
		"an object that may exist":          {setup{changed, boundTo(""), lostCreate}, true},
		"an observer has nothing to lose":   {setup{changed, observeOnly}, false},
	}, func(t *testing.T, c boolCase) { equal(t, c.want, NewCredentials(c.given.build().Input)) })
}

func TestCheckAccount(t *testing.T) {
	type accountCase struct {
		others  [][]string
		refused bool
	}
	each(t, map[string]accountCase{
		"nobody vouches":                 {nil, true},
		"another has seen both keys":     {[][]string{{"x", "new"}, {"old", "new"}}, false},
		"another knows only the new key": {[][]string{{"x", "new"}}, true},
		"two others know one key each":   {[][]string{{"x", "new"}, {"old", "x"}}, true},
	}, func(t *testing.T, c accountCase) {
		equal(t, c.refused, reasonOf(CheckAccount(given(knowsKeys("old"), key("new")).Input, c.others)) == identityChanged)
	})
}
