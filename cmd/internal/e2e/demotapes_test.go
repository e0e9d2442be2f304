//go:build unix

package e2e

import (
	"bytes"
	"encoding/json"
	"fmt"
	"image/gif"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	demosDir = "../../../docs/demos"
	// demoPort is the shop's port in the tapes.
	demoPort = "8421"
)

// sameTapes reports whether a demo's tape, and those that it may source, are the same in two directories.
func sameTapes(name, dir, other string) bool {
	return !slices.ContainsFunc([]string{name, "setup", "open-tabs"}, func(tape string) bool {
		one, _ := os.ReadFile(filepath.Join(dir, tape+".tape"))
		two, _ := os.ReadFile(filepath.Join(other, tape+".tape"))
		return hurried(string(one)) != hurried(string(two))
	})
}

// copyTapes puts a directory's tapes into the sandbox, edited and pointed at its shop.
func (s shop) copyTapes(dir string, edit func(string) string) {
	s.t.Helper()
	tapes, _ := filepath.Glob(filepath.Join(dir, "*.tape"))
	for _, path := range tapes {
		text, err := os.ReadFile(path)
		s.check(err)
		s.write(filepath.Base(path), edit(strings.ReplaceAll(string(text), demoPort, s.port)))
	}
}

// hurried takes out the pauses that are only there for a viewer, so that a tape rests on its Waits.
func hurried(tape string) string {
	return regexp.MustCompile(`(?m)^Sleep .*|^Set TypingSpeed .*|@\d+ms`).ReplaceAllString(tape, "") + "\nSet TypingSpeed 5ms\n"
}

// With UPDATE_DEMOS=1 the tapes run at their own pace, one at a time, and their GIFs replace those in the docs.
func TestDemoTapesInChromium(t *testing.T) {
	t.Parallel()
	updating := os.Getenv("UPDATE_DEMOS") == "1"
	for name, want := range map[string]struct{ request, ending string }{
		"adopting": {"GET shop.localhost/order", "Released Order form"},
		"forms":    {"GET shop.localhost/", `"action": "screenshot"`},
		"browsing": {"POST shop.localhost/account password=hunter2 user=ada", "checking assam"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSandbox(t).withChromium()
			shop := s.shop()
			if updating {
				shop.copyTapes(demosDir, func(tape string) string { return tape })
			} else {
				t.Parallel()
				shop.copyTapes(demosDir, hurried)
			}
			s.demo("run", name+".tape", "-o", "out.gif", "-o", "out.cast", "-o", "out.txt")
			shop.receives(want.request)
			if ending := s.read("out.txt"); !strings.Contains(ending, want.ending) {
				t.Errorf("the last screen lacks %q:\n%s", want.ending, ending)
			}
			s.neverShows("out.cast", "hunter2", s.home, binDir, "with-tab")
			animation := s.read("out.gif")
			if decoded, err := gif.DecodeAll(strings.NewReader(animation)); err != nil || len(decoded.Image) < 4 {
				t.Fatalf("the GIF is no animation: %v", err)
			}
			if updating && !t.Failed() {
				s.check(os.WriteFile(filepath.Join(demosDir, name+".gif"), []byte(animation), 0o644))
			}
		})
	}
}

// The released tapes show that keys keep their meaning. One that is still today's demo has been played above.
func TestReleasedTapesInChromium(t *testing.T) {
	t.Parallel()
	dir := filepath.Join(releaseDir, "tapes")
	for name, request := range map[string]string{
		"cockpit":  "POST shop.localhost/thanks artwork= blend=ool label=For Ada wrap=on",
		"adopting": "GET shop.localhost/order",
		"forms":    "GET shop.localhost/",
		"browsing": "POST shop.localhost/account password=hunter2 user=ada",
	} {
		if sameTapes(name, dir, demosDir) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newSandbox(t).withChromium()
			shop := s.shop()
			shop.copyTapes(dir, hurried)
			s.demo("run", name+".tape", "-o", "out.txt")
			shop.receives(request)
		})
	}
}

// looped repeats the lines of a cast, or of the file beside it, every so many seconds, until they last for length.
func looped(file string, every, length float64) string {
	header, events, _ := strings.Cut(file, "\n")
	out, timed := bytes.NewBufferString(header+"\n"), regexp.MustCompile(`^(\[|\{"t":)([^,]*)`)
	for start := 0.0; start < length; start += every {
		for line := range strings.Lines(events) {
			parts := timed.FindStringSubmatch(line)
			if offset, _ := json.Number(parts[2]).Float64(); start+offset < length {
				fmt.Fprintf(out, "%s%f%s", parts[1], start+offset, line[len(parts[0]):])
			}
		}
	}
	return out.String()
}

// BenchmarkDemoGIF renders a real recording of the cockpit at 120×36, in a process of its own.
func BenchmarkDemoGIF(b *testing.B) {
	s := newSandbox(b).withChromium()
	s.shop().copyTapes(demosDir, func(tape string) string { return tape + "\nSet Columns 120\nSet Rows 36\n" })
	s.demo("run", "browsing.tape", "-o", "real.cast")
	s.run("browser", "stop")
	s.benchmarkGIF(b, "real")
}

func (s *sandbox) benchmarkGIF(b *testing.B, name string) {
	cast := s.read(name + ".cast")
	recorded, _ := json.Number(firstGroup(`\[([\d.]+),"o",""\]\n$`, cast)).Float64()
	for _, seconds := range []float64{30, 300} {
		s.write("long.cast", fmt.Sprintf("%s[%f,\"o\",\"\"]\n", looped(cast, recorded, seconds), seconds))
		if pictures, err := os.ReadFile(s.path(name + ".pictures.jsonl")); err == nil {
			s.write("long.pictures.jsonl", looped(string(pictures), recorded, seconds))
		}
		b.Run(fmt.Sprint(seconds, "s"), func(b *testing.B) {
			var peak float64
			for b.Loop() {
				cmd := s.command("demo", "render", "long.cast", "-o", "long.gif")
				s.check(cmd.Start())
				// It is sampled, because the peak that wait reports includes this process's own from before the exec.
				for tick := time.Tick(2 * time.Millisecond); ; <-tick {
					now := peakMegabytes(cmd.Process.Pid)
					if now == 0 {
						break
					}
					peak = max(peak, now)
				}
				s.check(cmd.Wait())
			}
			b.ReportMetric(peak, "peak-MB")
			b.ReportMetric(float64(len(s.read("long.gif")))/1e6, "gif-MB")
			size, _ := gif.DecodeConfig(strings.NewReader(s.read("long.gif")))
			b.ReportMetric(float64(size.Width), "wide")
			b.ReportMetric(float64(size.Height), "high")
		})
	}
}
