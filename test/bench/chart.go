package main

import (
	"bytes"
	"html/template"
	"math"
	"os"
)

// A bar's width is its share of the largest in its panel.
type bar struct {
	Label, Value, Colour string
	Y, Width             int
}

type panel struct {
	Title string
	X, Y  int
	Bars  []bar
}

var chart = template.Must(template.New("").Parse(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 840 230" font-family="sans-serif" font-size="13">
<rect width="840" height="230" fill="white"/>
{{- range .}}
<g transform="translate({{.X}} {{.Y}})">
  <text font-weight="bold">{{.Title}}</text>
  {{- range .Bars}}
  <g transform="translate(135 {{.Y}})"><text x="-135" y="13">{{.Label}}</text><rect width="{{.Width}}" height="17" fill="{{.Colour}}"/><text x="{{.Width}}" dx="5" y="13">{{.Value}}</text></g>
  {{- end}}
</g>
{{- end}}
</svg>
`))

func (b *bench) drawChart() error {
	const widest = 215
	contenders := []struct{ name, label, colour string }{
		{"floor", "bare client", "#9aa0a6"}, {"provider", "provider-traffic", "#1a73e8"}, {"peer", "provider-kubernetes", "#e8710a"},
	}
	var panels []panel
	for i, figure := range []struct{ title, name string }{
		{"Create 1,000 DestinationRules, s", "create/seconds"}, {"Tear them down, s", "teardown/seconds"},
		{"CPU for the creates, s", "create/cpu-seconds"}, {"Peak memory over 50 namespaces, MiB", "namespaces/peak-mib"},
	} {
		p, largest := panel{Title: figure.title, X: 15 + i%2*415, Y: 25 + i/2*110}, 0.0
		for _, c := range contenders {
			if value := b.samples.median(c.name + "/" + figure.name); value > largest {
				largest = value
			}
		}
		for _, c := range contenders {
			if value := b.samples.median(c.name + "/" + figure.name); !math.IsNaN(value) {
				p.Bars = append(p.Bars, bar{Label: c.label, Value: format(value), Colour: c.colour, Y: 10 + 22*len(p.Bars), Width: int(widest * value / largest)})
			}
		}
		panels = append(panels, p)
	}
	var svg bytes.Buffer
	if err := chart.Execute(&svg, panels); err != nil {
		return err
	}
	return os.WriteFile(b.Chart, svg.Bytes(), 0o600)
}
