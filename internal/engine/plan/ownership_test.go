package plan

import (
	"slices"
	"testing"
	"time"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	"github.com/provider-traffic/provider-traffic/internal/driver"
)

func TestOwnershipOf(t *testing.T) {
	type ownershipCase struct {
		given   setup
		want    Ownership
		refusal xpv2.ConditionReason
	}
	theirs := all(unheld, marked(theirMark))
	ownerLives := func(s *scene) { s.object.Claims = []Claim{{Resource: idOf("shop", "other"), Mark: theirMark}} }
	byID := all(immutableMark, marked(theirMark), adopted("id-1"))
	each(t, map[string]ownershipCase{
		"our mark":                                {nil, Owned, ""},
		"our mark, after a restore":               {setup{unheld}, Owned, ""},
		"our mark outranks another's id":          {setup{heldByOther}, Owned, ""},
		"no mark":                                 {setup{unmarked}, Foreign, notOwned},
		"our mark was removed":                    {setup{marked("")}, Foreign, notOwned},
		"our name with another token":             {setup{marked("shop/web/other")}, Foreign, notOwned},
		"a damaged mark is not none":              {setup{adoptable, marked("damaged")}, Foreign, notOwned},
		"an observer needs allowImport":           {setup{theirs, observeOnly}, Foreign, notAllowed},
		"an observer needs no annotation":         {setup{theirs, observeOnly, allowImport}, Foreign, ""},
		"an unmarked object is adopted with true": {setup{adoptable}, Adoptable, ""},
		"an adoption needs allowImport":           {setup{unmarked, adopt("true")}, Foreign, notAllowed},
		"an adoption needs the annotation":        {setup{unmarked, allowImport}, Foreign, notOwned},
		"true does not take a marked object":      {setup{adoptable, theirs}, Foreign, notOwned},
		"its mark does":                           {setup{theirs, adopt(theirMark), allowImport}, Adoptable, ""},
		"not while the mark's resource lives":     {setup{theirs, adopt(theirMark), allowImport, ownerLives}, Foreign, notOwned},
		"not while another holds its id":          {setup{adoptable, heldByOther}, Foreign, notOwned},
		"without Update the mark is not written":  {setup{adoptable, noUpdate}, Foreign, ""},
		"an adoption by id needs no Update":       {setup{adoptable, noUpdate, immutableMark}, Adoptable, ""},
		"an interrupted adoption goes on":         {setup{adoptable, adopted("id-1")}, Adoptable, ""},
		"a re-created object is not taken":        {setup{adoptable, adopted("id-0")}, Foreign, notOwned},
		"nor one that was marked after we had it": {setup{marked(theirMark), adopt(theirMark), allowImport, adopted("id-1")}, Foreign, notOwned},
		"an id proves an adoption":                {setup{byID}, Owned, ""},
		"and outranks the creator's mark":         {setup{byID, ownerLives}, Owned, ""},
		"so the creator has lost the object":      {setup{immutableMark, heldByOther}, Foreign, notOwned},
		"an id proves nothing beside a mark":      {setup{marked(""), adopted("id-1")}, Foreign, notOwned},
		"an annotated id needs allowImport":       {setup{byID, unheld}, Foreign, notOwned},
		"with which it is enough":                 {setup{byID, unheld, allowImport}, Owned, ""},
		"unless the mark's resource lives":        {setup{byID, unheld, allowImport, ownerLives}, Foreign, notOwned},
		"an empty id proves nothing":              {setup{immutableMark, unmarked, allowImport, func(s *scene) { s.object.ID = "" }}, Foreign, notOwned},
	}, func(t *testing.T, c ownershipCase) {
		s := c.given.build()
		got, err := OwnershipOf(s.Input, s.object)
		equal(t, c.want, got)
		equal(t, c.refusal, reasonOf(err))
	})
}

func TestARefusalSaysWhoHoldsTheObjectAndHowToAdoptIt(t *testing.T) {
	for text, options := range map[string]setup{
		`adopt to "true" and allowImport in ClusterProviderConfig default`: {unmarked},
		"is marked as " + theirMark:                                        {marked(theirMark)},
		"is held by Proxy shop/other":                                      {unmarked, heldByOther},
		"which was used already":                                           {adoptable, adopted("id-0")},
	} {
		says(t, options.build().decide().Err, text)
	}
}

func permutations[T any](items []T) [][]T {
	if len(items) <= 1 {
		return [][]T{items}
	}
	var orders [][]T
	for i, first := range items {
		for _, rest := range permutations(slices.Concat(items[:i], items[i+1:])) {
			orders = append(orders, append([]T{first}, rest...))
		}
	}
	return orders
}

func TestHolderInEveryOrderOfClaims(t *testing.T) {
	claim := func(name string, age time.Duration, byID, immutable bool) Claim {
		return Claim{Resource: idOf("shop", name), Created: start.Add(-age), Mark: "shop/" + name + "/1", ByID: byID, ImmutableMark: immutable}
	}
	type holderCase struct {
		claims []Claim
		want   string
	}
	bystander := claim("bystander", 0, false, true)
	each(t, map[string]holderCase{
		"no claim":                          {nil, ""},
		"a claim without the mark or an id": {[]Claim{bystander}, ""},
		"the mark alone":                    {[]Claim{claim("creator", 1, false, false), bystander}, "creator"},
		"an id alone":                       {[]Claim{claim("adopter", 1, true, false), bystander}, "adopter"},
		"a mark that can change beats ids":  {[]Claim{claim("creator", 2, true, false), claim("adopter", 1, true, false), bystander}, "creator"},
		"an id beats a mark that cannot":    {[]Claim{claim("creator", 1, true, true), claim("adopter", 2, true, true), bystander}, "adopter"},
		"the younger of two adopters":       {[]Claim{claim("creator", 3, true, true), claim("older", 2, true, true), claim("newer", 1, true, true), bystander}, "newer"},
		"the name breaks a tie":             {[]Claim{claim("a", 1, true, true), claim("b", 1, true, true), bystander}, "b"},
	}, func(t *testing.T, c holderCase) {
		for _, claims := range permutations(c.claims) {
			var got string
			if holder := Holder(driver.ParseMark("shop/creator/1"), claims); holder != nil {
				got = holder.Resource.Name
			}
			equal(t, c.want, got)
		}
	})
}

func TestWhatALoserRecords(t *testing.T) {
	remarked := func(s *scene) { s.Record.Mark = freshMark }
	outranked := all(immutableMark, heldByOther)
	each(t, map[string]recordCase{
		"it gives up the id of an object that another marked": {setup{marked(theirMark)}, setup{unheld}},
		"it keeps the id while the mark is only missing":      {setup{marked("")}, nil},
		"it sheds a mark that the object cannot":              {setup{outranked}, setup{unheld, remarked}},
		"also while it only observes":                         {setup{outranked, observeOnly, allowImport}, setup{unheld, remarked}},
		"but not one that predecessors carry":                 {setup{outranked, retiring("old")}, setup{unheld}},
		"a permission stays spent while it stands":            {setup{adoptable, adopted("id-0")}, nil},
		"and is forgotten once it is removed":                 {setup{unmarked, adopted("id-0")}, setup{adopted("")}},
		"a taken name ends an unknown create":                 {setup{lostCreate, unfinished, unmarked}, setup{noOperation, finished}},
		"a namesake does not, where names are assigned":       {setup{lostCreate, unfinished, unmarked, assignsNames}, nil},
	}, func(t *testing.T, c recordCase) { c.check(t, decidedRecord) })
}

func TestAnObjectDoesNotReturnToItsFormerOwner(t *testing.T) {
	s := given(immutableMark, heldByOther, written(1))
	s.object.Claims = nil
	equal(t, outcome{Action: ActionConflict, Synced: notOwned}, s.outcomeOf(s.decide()))
	deleted(s)
	equal(t, outcome{Action: ActionRelease}, s.outcomeOf(s.plan()))
}

func TestNeedsClaims(t *testing.T) {
	each(t, map[string]boolCase{
		"our mark settles it":     {nil, false},
		"unless it cannot change": {setup{immutableMark}, true},
		"no mark":                 {setup{unmarked}, true},
	}, func(t *testing.T, c boolCase) {
		s := c.given.build()
		equal(t, c.want, NeedsClaims(s.Input, s.object.Observed))
	})
}
