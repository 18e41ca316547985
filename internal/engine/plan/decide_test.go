package plan

import (
	"errors"
	"testing"

	xpv2 "github.com/crossplane/crossplane/apis/v2/core/v2"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
)

func TestDecide(t *testing.T) {
	var (
		nothing  = outcome{Action: ActionNothing}
		create   = outcome{Action: ActionCreate, Write: "create web"}
		replace  = outcome{Action: ActionReplace, Write: "delete web"}
		refused  = outcome{Action: ActionConflict, Synced: needsReplacing}
		update   = func(what string) outcome { return outcome{Action: ActionUpdate, Write: "update web " + what} }
		client   = func(c fakeClient) option { return func(s *scene) { s.Client = c } }
		region   = func(s *scene) { s.Kind.SublocationPath = "region" }
		cedesKey = func(s *scene) { s.Desired.IgnoreFields = []string{"keyRef"} }
		named    = func(s *scene) { s.Record.Successor = "web-2" }
	)
	each(t, map[string]planCase{
		"an absent object is created":                {setup{absent}, create},
		"nothing is created without Create":          {setup{absent, noCreate}, nothing},
		"a new object waits for all its links":       {setup{absent, unheld, pending}, outcome{Action: ActionCreate, Synced: waiting}},
		"a lost object returns with the links ready": {setup{absent, pending}, create},
		"a rotation creates the successor":           {setup{absent, named, retiring("web")}, outcome{Action: ActionCreate, Write: "create web-2"}},

		"an object that is up to date is left":  {nil, nothing},
		"a link that is not Ready is reported":  {setup{pending}, outcome{Action: ActionNothing, Synced: waiting}},
		"drift is repaired":                     {setup{drifted}, update("host")},
		"a field that someone added is drift":   {setup{has("extra", "x")}, update("extra")},
		"drift is only shown without Update":    {setup{drifted, noUpdate}, nothing},
		"an ignored field is not drift":         {setup{drifted, ignores("host")}, nothing},
		"the location is not drift":             {setup{wants("project", "demo")}, nothing},
		"neither is its second level":           {setup{region, wants("project", "demo"), wants("region", "eu")}, nothing},
		"another's label stays":                 {setup{has("labels", fields{"team": "x"})}, nothing},
		"our label leaves with the spec's":      {setup{has("labels", fields{"team": "x", "theirs": "y"}), wrote("labels.team")}, update("labels.team")},
		"a protection that we never set stays":  {setup{has("sslPolicy", "modern")}, nothing},
		"a protection that we set leaves":       {setup{has("sslPolicy", "modern"), wrote("sslPolicy")}, update("sslPolicy")},
		"a comparison that fails plans nothing": {setup{drifted, client(fakeClient{err: errors.New("unreadable")})}, outcome{Synced: xpv2.ReasonReconcileError}},
		"a protection can be switched off": {setup{has("sslPolicy", "modern"), func(s *scene) {
			s.Desired.Spec = &driver.Parameters{Fields: fields{"host": "a", "sslPolicy": ""}}
		}}, update("sslPolicy")},

		"an immutable field is refused by default":      {setup{portChanged, drifted}, refused},
		"so is one that is immutable by its value":      {setup{drifted, client(fakeClient{immutable: []string{"host"}})}, refused},
		"replacePolicy allows a replacement":            {setup{portChanged, allowReplace}, replace},
		"a replacement needs Create":                    {setup{portChanged, allowReplace, noCreate}, refused},
		"a replacement needs Delete":                    {setup{portChanged, allowReplace, noDelete}, refused},
		"a replacement needs Update":                    {setup{portChanged, allowReplace, noUpdate}, nothing},
		"a failed create needs no replacePolicy":        {setup{createFailed}, replace},
		"a failed create stays without Delete":          {setup{createFailed, noDelete}, nothing},
		"another's failed create is only marked":        {setup{createFailed, adoptable}, update("+mark")},
		"a revealed secret that changed is sent":        {setup{newSecret}, update("key")},
		"a revealed secret that is the same is not":     {setup{wantsSecret("old"), holdsSecret("old"), wants("keyRef", "keys")}, nothing},
		"a hidden secret is sent once":                  {setup{wantsSecret("old")}, update("key")},
		"a hidden secret is known by its stamp":         {setup{wantsSecret("old"), sentSecret("old")}, nothing},
		"a hidden secret that changed is sent":          {setup{wantsSecret("new"), sentSecret("old")}, update("key")},
		"a secret that left the spec is removed":        {setup{sentSecret("old")}, update("key")},
		"a secret that we never sent stays":             {setup{holdsSecret("theirs")}, nothing},
		"an ignored secret is not drift":                {setup{newSecret, cedesKey}, nothing},
		"a rotation starts without a request":           {setup{rotates, newSecret}, outcome{Action: ActionRotate}},
		"a rotation needs Create":                       {setup{rotates, newSecret, noCreate}, refused},
		"a rotation needs Delete":                       {setup{rotates, newSecret, noDelete}, refused},
		"a hidden key alone starts no rotation":         {setup{rotates, wantsSecret("new")}, nothing},
		"an object without our mark is refused":         {setup{unmarked, drifted}, outcome{Action: ActionConflict, Synced: notOwned}},
		"an observer writes nothing":                    {setup{unmarked, drifted, observeOnly, allowImport}, nothing},
		"an adoption writes the mark":                   {setup{adoptable}, update("+mark")},
		"an adoption repairs drift in the same write":   {setup{adoptable, drifted}, update("host +mark")},
		"an adoption by id writes nothing":              {setup{adoptable, immutableMark}, nothing},
		"an object is marked before it is replaced":     {setup{adoptable, portChanged, allowReplace}, outcome{Action: ActionReplace, Write: "update web +mark"}},
		"an object is marked before it is rotated away": {setup{adoptable, rotates, newSecret}, outcome{Action: ActionRotate, Write: "update web +mark"}},
	}, checkDecide)
}

func TestWhatAWriteAsksFor(t *testing.T) {
	type writeCase struct {
		given setup
		want  fields
	}
	each(t, map[string]writeCase{
		"a create sets ignored fields": {setup{absent, ignores("host")}, fields{"host": "a"}},
		"an update keeps what is ignored or another's": {
			setup{drifted, ignores("host"), wants("path", "/"), has("labels", fields{"team": "x"}), has("sslPolicy", "modern")},
			fields{"host": "b", "path": "/", "labels": fields{"team": "x"}, "sslPolicy": "modern"},
		},
		"the mark before a replacement changes no field": {setup{adoptable, portChanged, allowReplace}, fields{"host": "a", "port": "80"}},
		"a finishing step changes no other field":        {setup{unfinished, lacksArmor, drifted}, fields{"host": "b", "armor": "strict"}},
	}, func(t *testing.T, c writeCase) {
		w := c.given.build().decide().Write
		equal(t, c.want, w.Want.Fields)
		equal(t, ourMark, w.Mark.String())
		equal(t, driver.Key{Location: "demo", Name: "web", Resource: "web"}, w.Key)
	})
}

func TestReady(t *testing.T) {
	type readyCase struct {
		given setup
		// want is empty if Ready stays as it was.
		want xpv2.ConditionReason
	}
	each(t, map[string]readyCase{
		"a usable object": {nil, xpv2.ReasonAvailable},
		"an object that the backend calls unusable": {setup{func(s *scene) { s.object.NotReady = "not admitted" }}, xpv2.ReasonUnavailable},
		"an object that is about to be created":     {setup{absent}, xpv2.ReasonCreating},
		"an object that may not be created":         {setup{absent, noCreate}, xpv2.ReasonUnavailable},
		"another's object":                          {setup{unmarked}, xpv2.ReasonUnavailable},
		"a predecessor goes on serving":             {setup{absent, retiring("old")}, ""},
		"a change that the backend is busy with":    {setup{busy, drifted}, ""},
		"a busy object that is as the spec says":    {setup{busy}, xpv2.ReasonAvailable},
		"a create with a step left":                 {setup{unfinished, lacksArmor}, xpv2.ReasonCreating},
		"a step left, and Create taken away":        {setup{unfinished, lacksArmor, noCreate}, xpv2.ReasonCreating},
		"a step that the backend keeps dropping":    {setup{unfinished, lacksArmor, written(3)}, xpv2.ReasonCreating},
		"a step that the backend rewrites":          {setup{unfinished, lacksArmor, has("armor", "STRICT"), noUpdate, written(2)}, xpv2.ReasonAvailable},
		"a backup from the middle of a create":      {setup{restored, lacksArmor}, xpv2.ReasonCreating},
	}, func(t *testing.T, c readyCase) {
		var got xpv2.ConditionReason
		if ready := c.given.build().decide().Ready; ready != nil {
			got = ready.Reason
		}
		equal(t, c.want, got)
	})
}

func TestWhatStatusShows(t *testing.T) {
	type shown struct{ Object, Drift, Cleared bool }
	type showCase struct {
		given setup
		want  shown
	}
	each(t, map[string]showCase{
		"our object":                        {nil, shown{Object: true}},
		"drift that may not be repaired":    {setup{drifted, noUpdate}, shown{Object: true, Drift: true}},
		"nothing of another's object":       {setup{unmarked, drifted}, shown{Cleared: true}},
		"nothing of an absent one":          {setup{absent}, shown{Cleared: true}},
		"the predecessor during a rotation": {setup{absent, retiring("old")}, shown{}},
	}, func(t *testing.T, c showCase) {
		p := c.given.build().decide()
		equal(t, c.want, shown{Object: p.Observed != nil, Drift: p.Differs(), Cleared: p.ClearObservation})
	})
}

func reference(name, value string) traffic.ResolvedReference {
	return traffic.ResolvedReference{Kind: "Certificate", Name: name, Value: value}
}

func linked(references ...traffic.ResolvedReference) option {
	return func(s *scene) { s.Record.References = references }
}

func resolved(references ...traffic.ResolvedReference) option {
	return func(s *scene) { s.Desired.References = references }
}

func TestWhatDecideRecords(t *testing.T) {
	old, next := reference("old", "1"), reference("next", "2")
	settled := func(s *scene) { s.Record.Restored = false }
	labelled := wants("labels", fields{"team": "x"})
	each(t, map[string]recordCase{
		"nothing in the steady state":               {},
		"the id of an object of ours":               {setup{unheld}, setup{holds("id-1")}},
		"that a lost create took effect":            {setup{lostCreate}, setup{holds("id-1"), noOperation}},
		"nothing of an object that is observed":     {setup{unmarked, observeOnly, allowImport}, nil},
		"an adoption, but no id before the mark":    {setup{adoptable}, setup{adopted("id-1")}},
		"an adoption by id at once":                 {setup{adoptable, immutableMark}, setup{adopted("id-1"), holds("id-1")}},
		"a needless permission as spent":            {setup{adopt("true")}, setup{adopted("id-1")}},
		"no adoption that may not write the mark":   {setup{adoptable, noUpdate}, nil},
		"old and new links while they differ":       {setup{linked(old), resolved(next), drifted}, setup{linked(old, next)}},
		"only the new links once they have landed":  {setup{linked(old), resolved(next)}, setup{linked(next)}},
		"no links of an absent object":              {setup{linked(old), restored, absent}, setup{linked(), settled}},
		"the predecessor's links in a rotation":     {setup{linked(old), retiring("old"), absent}, nil},
		"the shared keys of the spec":               {setup{labelled}, setup{wrote("labels.team")}},
		"no keys that may not be written":           {setup{labelled, noUpdate}, nil},
		"a key until it has left the object":        {setup{wrote("labels.team"), has("labels", fields{"team": "x"})}, nil},
		"no key that has left":                      {setup{wrote("labels.team")}, setup{wrote()}},
		"no stamp of a secret that is revealed":     {setup{wantsSecret("old"), sentSecret("old"), holdsSecret("old")}, setup{noStamps}},
		"the end of a restore":                      {setup{restored}, setup{settled}},
		"no end of a restore while there is drift":  {setup{restored, drifted, noUpdate}, nil},
		"a key that found the object":               {setup{knowsKeys("k1"), key("k2")}, setup{knowsKeys("k1", "k2")}},
		"only the last few keys":                    {setup{knowsKeys("1", "2", "3", "4", "5", "6", "7", "8"), key("9")}, setup{knowsKeys("2", "3", "4", "5", "6", "7", "8", "9")}},
		"only the key of a create":                  {setup{assignsNames, absent, knowsKeys("k1"), key("k2")}, setup{knowsKeys("k2")}},
		"the key of a create, though an older one":  {setup{assignsNames, absent, knowsKeys("k1", "k2"), key("k1")}, setup{knowsKeys("k1")}},
		"the end of a create whose steps landed":    {setup{unfinished, lacksArmor, has("armor", "strict")}, setup{finished}},
		"no end of a create while a step is left":   {setup{unfinished, lacksArmor}, nil},
		"no end of a create while the object works": {setup{unfinished, busy}, nil},
	}, func(t *testing.T, c recordCase) { c.check(t, decidedRecord) })
}

func TestFinishingACreate(t *testing.T) {
	nothing, step := outcome{Action: ActionNothing}, outcome{Action: ActionUpdate, Write: "update web armor"}
	left, rewritten := all(unfinished, lacksArmor), has("armor", "STRICT")
	each(t, map[string]planCase{
		"a step comes before other drift":            {setup{left, drifted}, step},
		"a step needs no Update":                     {setup{left, noUpdate}, step},
		"a step sets an ignored field":               {setup{left, ignores("armor")}, step},
		"a step needs Create or Update":              {setup{left, noCreate, noUpdate}, nothing},
		"other drift is no step":                     {setup{unfinished, drifted, noUpdate}, nothing},
		"a removal is no step":                       {setup{unfinished, has("armor", "theirs"), noUpdate}, nothing},
		"an empty list is no step":                   {setup{unfinished, wants("armor", []any{}), has("armor", []any{"theirs"}), noUpdate}, nothing},
		"a finished create has no steps":             {setup{lacksArmor, noUpdate}, nothing},
		"another's object has no steps":              {setup{left, unmarked, observeOnly, allowImport}, nothing},
		"a failed create is replaced, not finished":  {setup{left, createFailed}, outcome{Action: ActionReplace, Write: "delete web"}},
		"so is one whose immutable field was edited": {setup{left, portChanged, allowReplace}, outcome{Action: ActionReplace, Write: "delete web"}},
		"unless it may not be updated":               {setup{left, portChanged, noUpdate}, step},
		"a rewritten step is sent a second time":     {setup{left, rewritten, noUpdate, written(1)}, step},
		"then it yields to the policy":               {setup{left, rewritten, noUpdate, written(2)}, nothing},
		"and to ignoreFields":                        {setup{left, rewritten, ignores("armor"), written(2)}, nothing},
		"a dropped step is still sent":               {setup{left, noUpdate, written(2)}, step},
	}, checkDecide)
}

func TestSafeFromCache(t *testing.T) {
	each(t, map[string]boolCase{
		"present, ours and up to date":       {nil, true},
		"drift that is only shown":           {setup{drifted, noUpdate}, false},
		"an update":                          {setup{drifted}, false},
		"a conditional update":               {setup{drifted, conditional}, true},
		"a create":                           {setup{absent}, false},
		"a conditional create":               {setup{absent, conditional}, true},
		"absence without a create":           {setup{absent, conditional, noCreate}, false},
		"a replacement":                      {setup{portChanged, allowReplace, conditional}, false},
		"a rotation":                         {setup{rotates, newSecret, conditional}, false},
		"a refusal":                          {setup{unmarked, conditional}, false},
		"an adoption":                        {setup{adoptable, conditional}, false},
		"an adoption by id":                  {setup{adoptable, immutableMark}, false},
		"the end of an unknown create":       {setup{lostCreate}, false},
		"a predecessor to retire":            {setup{retiring("old")}, false},
		"a key that would leave the record":  {setup{wrote("labels.team")}, false},
		"an object that is first seen busy":  {setup{busy}, false},
		"a busy object before its next read": {setup{busy, written(1)}, true},
		"a busy object when its read is due": {setup{busy, written(1), after(grace)}, false},
		"a delete":                           {setup{deleted}, false},
		"a conditional delete":               {setup{deleted, conditional}, true},
		"a release":                          {setup{deleted, absent, conditional}, false},
		"a plan that could not be made":      {setup{drifted, conditional, func(s *scene) { s.Client = fakeClient{err: errors.New("unreadable")} }}, false},
	}, func(t *testing.T, c boolCase) {
		s := c.given.build()
		equal(t, c.want, SafeFromCache(s.Input, new(s.plan())))
	})
}

func TestOnlyIdentifies(t *testing.T) {
	located := func(s *scene) {
		s.Kind.SublocationPath, s.Desired.Spec.Fields = "region", fields{"project": "demo", "region": "eu"}
	}
	each(t, map[string]boolCase{
		"an observer with both levels of a location": {setup{observeOnly, located}, true},
		"an observer with another field":             {setup{observeOnly}, false},
		"a resource that may write":                  {setup{located}, false},
	}, func(t *testing.T, c boolCase) { equal(t, c.want, c.given.build().OnlyIdentifies()) })
}
