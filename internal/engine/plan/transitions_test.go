package plan

import (
	"testing"

	traffic "github.com/provider-traffic/provider-traffic/apis/v1alpha1"
	"github.com/provider-traffic/provider-traffic/internal/driver"
	"github.com/provider-traffic/provider-traffic/internal/fault"
)

func TestWhatIsRecordedBeforeAWrite(t *testing.T) {
	link := reference("a", "1")
	each(t, map[string]recordCase{
		"the keys, links and steps of a create": {
			setup{absent, wants("labels", fields{"team": "x"}), wantsSecret("new"), resolved(link), lacksArmor},
			setup{wrote("labels.team", "secret:key"), linked(link), unfinished},
		},
		"no steps if the spec has none":   {setup{absent, unfinished}, setup{finished}},
		"no stamp that may become untrue": {setup{sentSecret("old"), wantsSecret("new")}, setup{noStamps}},
		"a stamp that stays true":         {setup{sentSecret("old"), wantsSecret("old"), drifted}, nil},
		"that any key may find nothing":   {setup{deleted, knowsKeys("k1")}, setup{knowsKeys()}},
		"nothing else for a delete":       {setup{replacing, sentSecret("old"), wantsSecret("new")}, nil},
	}, func(t *testing.T, c recordCase) {
		c.check(t, func(s *scene) Record {
			s.BeforeWrite(s.plan().Write)
			return s.Record
		})
	})
}

func TestWhatAnAcceptedWriteRecords(t *testing.T) {
	secret := all(wantsSecret("new"), wrote("secret:key"))
	each(t, map[string]recordCase{
		"the secrets of a create":                {setup{secret, absent}, setup{sentSecret("new")}},
		"the secrets of an update of only those": {setup{secret}, setup{sentSecret("new")}},
		"no secrets while other steps are left":  {setup{secret, drifted}, nil},
		"the secrets of a whole object":          {setup{secret, drifted, conditional}, setup{sentSecret("new")}},
		"an assigned name":                       {setup{absent, assignsNames}, setup{boundTo("assigned")}},
	}, func(t *testing.T, c recordCase) {
		c.check(t, func(s *scene) Record {
			s.WriteAccepted(s.plan().Write, driver.Result[driver.Object]{Object: &driver.Object{Name: "assigned"}})
			return s.Record
		})
	})
}

func TestOnlyARefusedDeleteTiesTheObjectToItsKeyAgain(t *testing.T) {
	for class, want := range map[fault.Class][]string{fault.Denied: {"k1"}, fault.Unknown: nil} {
		s := given(deleted, key("k1"), knowsKeys("k1"))
		write := s.plan().Write
		s.BeforeWrite(write)
		s.WriteFailed(write, class.Errorf("no"))
		equal(t, want, s.Record.Credentials)
	}
}

func TestAFailedUpdateOperationVoidsTheStamps(t *testing.T) {
	equal(t, nil, given(sentSecret("new"), failed(traffic.VerbUpdate, fault.Invalid)).Record.SecretStamps)
}

func TestAFailureStandsUntilAnOperationSucceeds(t *testing.T) {
	s := given(failed(traffic.VerbUpdate, fault.Invalid), running(traffic.VerbUpdate))
	says(t, s.History.Failure(), "update failed: refused")
	s.OperationEnded(nil)
	equal(t, nil, s.History.Failure())
}
