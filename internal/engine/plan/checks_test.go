package plan

import (
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

// A checkCase gives the reason with which a plan is stopped, if it is.
type checkCase struct {
	given setup
	want  xpv2.ConditionReason
}

func checking(check func(*Input, *Plan) error) func(*testing.T, checkCase) {
	return func(t *testing.T, c checkCase) {
		s := c.given.build()
		equal(t, c.want, reasonOf(check(s.Input, new(s.decide()))))
	}
}

var replacing = all(portChanged, allowReplace)

func certificates(have, want []any) option {
	return all(has("certificates", have), wants("certificates", want))
}

func TestRequests(t *testing.T) {
	type requestsCase struct {
		given setup
		want  []string
	}
	each(t, map[string]requestsCase{
		"an update":                         {setup{drifted}, []string{"update web"}},
		"the create after a replace":        {setup{replacing}, []string{"create web"}},
		"the mark and then that create":     {setup{replacing, adoptable}, []string{"update web", "create web"}},
		"a successor, under its later name": {setup{rotates, newSecret}, []string{"create web-01234567"}},
	}, func(t *testing.T, c requestsCase) {
		s := c.given.build()
		p, successor := s.decide(), s.Desired.Spec
		if p.Action == ActionUpdate {
			successor = nil
		}
		var got []string
		for _, w := range Requests(s.Input, &p, successor) {
			got = append(got, string(w.Verb)+" "+w.Name)
			equal(t, s.Desired.Secrets, w.Secrets)
		}
		equal(t, c.want, got)
	})
}

func TestCheckValid(t *testing.T) {
	s := given(absent)
	equal(t, nil, CheckValid(s.Input, s.decide().Write))
	s.Client = fakeClient{err: fault.Invalid.Errorf("too long")}
	says(t, CheckValid(s.Input, s.decide().Write), "too long")
}

func TestCheckProtections(t *testing.T) {
	protected := has("sslPolicy", "modern")
	each(t, map[string]checkCase{
		"a replacement would lose another's protection": {setup{replacing, protected}, needsReplacing},
		"the spec keeps it":                             {setup{replacing, protected, wants("sslPolicy", "modern")}, ""},
		"the spec switches it off":                      {setup{replacing, protected, wants("sslPolicy", "")}, ""},
		"it was ours, and has left the spec":            {setup{replacing, protected, wrote("sslPolicy")}, ""},
		"there is none":                                 {setup{replacing}, ""},
		"an update keeps it":                            {setup{drifted, protected}, ""},
	}, checking(CheckProtections))
}

func TestChecksThatWaitForOtherResources(t *testing.T) {
	others, link := []ResourceID{idOf("shop", "b"), idOf("shop", "a")}, LinkValue{Field: "urlMap", Value: "maps/main"}
	for text, err := range map[string]error{
		"in use by Proxy a, Proxy b":                                   CheckReplaceable(others),
		"forProvider.urlMap: waiting for Proxy a, Proxy b to be Ready": CheckCreated(link, others),
		"urlMap has maps/main, for which there is no resource yet":     CheckRestored(link, []string{"maps/other"}),
	} {
		says(t, err, text)
		equal(t, waiting, reasonOf(err))
	}
	equal(t, nil, CheckReplaceable(nil))
	equal(t, nil, CheckCreated(link, nil))
	equal(t, nil, CheckRestored(link, []string{"maps/main"}))
}

func TestFirstFew(t *testing.T) {
	equal(t, "a, b, c, d, e", FirstFew([]string{"e", "d", "c", "b", "a"}))
	equal(t, "a, b, c, d, e, and others", FirstFew([]string{"f", "e", "d", "c", "b", "a"}))
}

func TestLinksOnlyIn(t *testing.T) {
	type linksCase struct {
		these, others *driver.Parameters
		want          []LinkValue
	}
	of := func(f fields) *driver.Parameters { return &driver.Parameters{Fields: f} }
	each(t, map[string]linksCase{
		"nothing has no links": {nil, of(fields{"urlMap": "m"}), nil},
		"sorted, and each once": {
			of(fields{"host": "h", "urlMap": "m", "certificates": []any{"b", "a", "b"}}), nil,
			[]LinkValue{{"certificates", "a"}, {"certificates", "b"}, {"urlMap", "m"}},
		},
		"at any depth":              {of(fields{"rules": []any{fields{"to": fields{"urlMap": "m"}}}}), of(fields{"urlMap": "n"}), []LinkValue{{"urlMap", "m"}}},
		"one that moved is no news": {of(fields{"to": fields{"urlMap": "m"}}), of(fields{"urlMap": "m"}), nil},
	}, func(t *testing.T, c linksCase) { equal(t, c.want, LinksOnlyIn(given().Kind, c.these, c.others)) })
}

func TestCheckPending(t *testing.T) {
	each(t, map[string]checkCase{
		"a replacement with all its links": {setup{replacing}, ""},
		"a replacement that lacks one":     {setup{pending, replacing}, waiting},
		"an update":                        {setup{pending, drifted}, ""},
	}, checking(CheckPending))
}

func TestUnrestoredLinks(t *testing.T) {
	type restoreCase struct {
		given setup
		want  []LinkValue
	}
	selected := func(s *scene) { s.Desired.Open = []string{"certificates"} }
	each(t, map[string]restoreCase{
		"a selector finds fewer after a restore": {setup{restored, selected}, []LinkValue{{"certificates", "b"}}},
		"the spec names its links":               {setup{restored}, nil},
		"there was no restore":                   {setup{selected}, nil},
		"the spec was edited since":              {setup{restored, selected, func(s *scene) { s.Desired.Generation = 2 }}, nil},
	}, func(t *testing.T, c restoreCase) {
		s := given(certificates([]any{"a", "b"}, []any{"a"}), all(c.given...))
		equal(t, c.want, UnrestoredLinks(s.Input, new(s.decide())))
	})
}

func TestUnsharedReferents(t *testing.T) {
	named := func(names ...string) driver.Referent { return driver.Referent{Names: names} }
	s := given()
	s.Desired.SharedObjects = []string{"shared-*"}
	want := []driver.Referent{named("had"), named("shared-1"), named("id-7", "shared-2"), named("private")}
	equal(t, []driver.Referent{named("private")}, UnsharedReferents(s.Input, want, []driver.Referent{named("had")}))
	equal(t, false, s.Desired.SharesAll())
	equal(t, true, (&Access{SharedObjects: []string{"shared-*", "*"}}).SharesAll())
}

func TestCheckReferent(t *testing.T) {
	type referentCase struct {
		mark   string
		claims []Claim
		want   xpv2.ConditionReason
	}
	heldIn := func(namespace string, immutable bool) []Claim {
		return []Claim{{Resource: idOf(namespace, "holder"), Mark: namespace + "/holder/1", ByID: true, ImmutableMark: immutable}}
	}
	each(t, map[string]referentCase{
		"marked by our namespace":            {"shop/map/1", nil, ""},
		"marked by another":                  {"bank/map/1", nil, notAllowed},
		"unmarked":                           {"", nil, notAllowed},
		"unmarked, and held by ours":         {"", heldIn("shop", false), ""},
		"adopted by id from another":         {"bank/map/1", heldIn("shop", true), ""},
		"adopted by id from us":              {"shop/map/1", heldIn("bank", true), notAllowed},
		"marked by another since we held it": {"bank/map/1", heldIn("shop", false), notAllowed},
	}, func(t *testing.T, c referentCase) {
		equal(t, c.want, reasonOf(CheckReferent(given().Input, driver.Referent{Path: "urlMap", Names: []string{"map"}}, driver.ParseMark(c.mark), c.claims)))
	})
}

func TestMatches(t *testing.T) {
	for glob, want := range map[string]bool{"*": true, "projects/*/web": true, "projects/demo/global/we?": true, "projects/demo": false, "web": false, "[": false, "": false} {
		if got := Matches([]string{glob}, "other", "projects/demo/global/web"); got != want {
			t.Errorf("%q: got %t", glob, got)
		}
	}
	equal(t, false, Matches(nil, "web"))
}
