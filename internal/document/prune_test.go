package document

import (
	"testing"

	utiljson "k8s.io/apimachinery/pkg/util/json"
)

func TestPrune(t *testing.T) {
	type Port struct {
		Port *int32 `json:"port,omitempty"`
	}
	type item struct {
		Port   `json:",inline"`
		Weight *float64 `json:"weight,omitempty"`
	}
	type spec struct {
		Items []item `json:"items"`
		Block *item  `json:"block,omitempty"`
	}
	for _, test := range []struct{ reason, tree, want string }{
		{"what is set to nil goes", `{"block":{"port":1},"items":[{"port":1,"weight":0}]}`, `{"items":[{"weight":0}]}`},
		{"unknown fields stay", `{"items":[{"other":1,"port":1}],"other":{}}`, `{"items":[{"other":1}],"other":{}}`},
		{"nothing is added", `{}`, `{}`},
		{"a tree that does not fit is left alone", `{"block":{},"items":"text"}`, `{"block":{},"items":"text"}`},
	} {
		var tree Object
		if err := utiljson.Unmarshal([]byte(test.tree), &tree); err != nil {
			t.Fatal(err)
		}
		Prune(tree, func(s *spec) {
			s.Block = nil
			for i := range s.Items {
				s.Items[i].Port.Port = nil
			}
		})
		if got := Render(tree); got != test.want {
			t.Errorf("%s: got %s, want %s", test.reason, got, test.want)
		}
	}
}
