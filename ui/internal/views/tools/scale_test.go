package tools

import (
	"fmt"
	"strings"
	"testing"

	"cic/session"
	"cic/session/browser"
	"cic/session/schema/sample"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/form"
	"cic/ui/internal/widgets/form/assist"
	"cic/ui/internal/widgets/pager"
)

func TestTheLastOfManyPropertiesIsStillDescribed(t *testing.T) {
	t.Parallel()
	lines := Describe(session.Tool{Name: "t", InputSchema: sample.Schema("refs", 5000, "note")})
	last := func(line pager.Line) bool { return strings.TrimSpace(line.Text) == "note 4999" }
	if !last(lines[len(lines)-3]) {
		t.Errorf("it ends with %v", lines[len(lines)-5:])
	}
}

func BenchmarkScale(b *testing.B) {
	frame := draw.Frame{Theme: theme.New(true, theme.Choices{}), W: 120, H: 40, Focused: true}
	for _, count := range []int{200, 2000} {
		b.Run(fmt.Sprint("list/", count), func(b *testing.B) {
			listed := sample.Tools(count, sample.Schema("flat", 4, "note"))
			for b.Loop() {
				tools, _, _ := session.ParseTools(listed)
				entries := make([]entry, len(tools))
				for i, tool := range tools {
					entries[i].Tool = tool
				}
				var pane listPane
				pane.Set(entries)
				pane.View(frame)
			}
		})
	}
	for _, shape := range sample.Shapes() {
		for _, count := range []int{500, 5000} {
			tool := session.Tool{Name: "t", InputSchema: sample.Schema(shape, count, "note")}
			b.Run(fmt.Sprint("describe/", shape, "/", count), func(b *testing.B) {
				for b.Loop() {
					Describe(tool)
				}
			})
			b.Run(fmt.Sprint("form/", shape, "/", count), func(b *testing.B) {
				others, _, _ := session.ParseTools(sample.Tools(count*2/5, []byte("{}")))
				around := assist.Surroundings{Browser: browser.New(nil, others), Tools: others}
				for b.Loop() {
					opened := form.New(tool, nil, assist.New(tool.Name, func() assist.Surroundings { return around }))
					opened.Fit(frame.W, frame.H)
					opened.View(frame)
				}
			})
		}
	}
}
