package timeline

import (
	"testing"
	"time"
)

// Whatever is cut, time never runs backwards, and nothing grows longer.
func FuzzCuts(f *testing.F) {
	f.Add("1.5", "0:08", "2..3s", "sign")
	f.Add("", "pay", "..2", "7..")
	f.Add("", "2562047h", "1e3..", "Sign in..pay")
	landmarks := Landmarks{Length: 10 * time.Second, Captions: []Caption{{3 * time.Second, "Sign in"}, {6 * time.Second, "Pay"}}}
	f.Fuzz(func(t *testing.T, from, to, first, second string) {
		end, gone, err := landmarks.Cuts(from, to, []string{first, second})
		if err != nil {
			return
		}
		line, before := New(gone, 1), time.Duration(0)
		for at := time.Duration(0); at <= min(end, landmarks.Length); at += 250 * time.Millisecond {
			shown, _ := line.Shown(at)
			if shown < before || shown > at {
				t.Fatalf("%v is shown at %v, after %v", at, shown, before)
			}
			before = shown
		}
	})
}
