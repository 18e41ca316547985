package document

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/yaml"
)

func TestItemize(t *testing.T) {
	for _, c := range []struct{ have, want, changes string }{
		{`l: [a, b, c]`, `l: [a, x, b, c]`, `l[1] >x`},
		{`l: [a, b, c]`, `l: [a, c]`, `l[1] b>`},
		{`l: [{k: a, w: 1}]`, `l: [{k: a, w: 2}, {k: b, m: {}}]`, `l[0].w 1>2; l[1].k >b; l[1].m >{}`},
		{`o: {p: {q: 1}, l: [a]}`, `{}`, `o.l[0] a>; o.p.q 1>`},
		{`o: {p: 1}`, `o: text`, `o {"p":1}>text`},
	} {
		var have, want Object
		if yaml.Unmarshal([]byte(c.have), &have) != nil || yaml.Unmarshal([]byte(c.want), &want) != nil {
			t.Fatalf("cannot parse %+v", c)
		}
		var got []string
		for _, change := range Itemize(Diff(want, have)) {
			got = append(got, change.Path+" "+Render(change.Have)+">"+Render(change.Want))
		}
		if strings.Join(got, "; ") != c.changes {
			t.Errorf("from %s to %s: got %q, want %s", c.have, c.want, got, c.changes)
		}
	}
}
