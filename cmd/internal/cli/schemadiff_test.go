package cli

import (
	"fmt"
	"strings"
	"testing"

	"cic/session"
	"cic/session/schema/sample"
)

func versions(tools int, shape string, properties int) (before, after []session.Tool) {
	before, _ = savedTools(sample.Tools(tools, sample.Schema(shape, properties, "old")))
	after, _ = savedTools(sample.Tools(tools, sample.Schema(shape, properties, "new")))
	return before, after
}

func TestTheLastOfManyPropertiesIsStillCompared(t *testing.T) {
	t.Parallel()
	schema := string(sample.Schema("refs", 5000, "note"))
	changed := strings.Replace(schema, `"string","description":"note 4996"`, `"number","description":"note 4996"`, 1)
	report := compareTools([]session.Tool{{Name: "t", InputSchema: []byte(schema)}}, []session.Tool{{Name: "t", InputSchema: []byte(changed)}})
	if len(report.Changes) != 1 || report.Changes[0].Path != "p4996.inner" || !report.Breaks {
		t.Errorf("%.300s", report)
	}
}

func BenchmarkScaleCompare(b *testing.B) {
	run := func(name string, tools int, shape string, properties int) {
		b.Run(name, func(b *testing.B) {
			before, after := versions(tools, shape, properties)
			for b.Loop() {
				compareTools(before, after)
			}
		})
	}
	for _, shape := range sample.Shapes() {
		for _, count := range []int{500, 5000} {
			run(fmt.Sprint(shape, "/", count), 1, shape, count)
		}
	}
	for _, count := range []int{200, 2000} {
		run(fmt.Sprint("tools/", count), count, "flat", 2)
	}
}
