//go:build linux && soak

package e2e

import (
	"cmp"
	"os"
	"slices"
	"strconv"
	"testing"
)

// fillLogs brings the tab's logs to their limit of 1,000 entries, up to which the host is meant to grow.
func (d *driver) fillLogs() {
	for range 10 {
		_, err := d.call("javascript_tool", script(`(await Promise.all(Array.from({length: 100}, () => (console.log("filler"), fetch("/hit", {method: "POST"}))))).length`), "100")
		d.check(err)
	}
}

// TestSoak makes 10,000 calls. CIC_SOAK_SEED chooses other calls and other moments.
func TestSoak(t *testing.T) {
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("CIC_SOAK_SEED"), "1"), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	s := newSoak(t, seed)
	s.endure(func() {
		s.stretch(5000, slices.Repeat([]victim{theBrowser, theHost, theWorker, clientAnn, clientBob}, 6)...)

		// Memory shows only in a process that lives on, so in this half only one client is killed.
		const mostGrowth = 4 // MB
		for _, d := range s.drivers {
			d.fillLogs()
		}
		sizes := map[victim][]float64{}
		for range 10 {
			s.stretch(500, clientAnn)
			for _, v := range []victim{theHost, clientBob, clientCyd} {
				sizes[v] = append(sizes[v], residentMegabytes(s.pidOf(v)))
			}
		}
		for v, megabytes := range sizes {
			t.Logf("%s: %.1f MB", v, megabytes)
			// The first thousand calls warm up, and the least of three leaves out garbage not yet collected.
			if early, late := slices.Min(megabytes[1:4]), slices.Min(megabytes[7:]); early == 0 || late > early+mostGrowth {
				t.Errorf("%s grew from %.1f MB to %.1f MB", v, early, late)
			}
		}
	})
}
