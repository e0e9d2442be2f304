//go:build unix

package e2e

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	"unicode/utf16"
)

// peakMegabytes is the most memory that a live process has held. It needs Linux.
// A parent's rusage would not do: it starts from the parent's own size.
func peakMegabytes(pid int) (megabytes float64) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	_, _ = fmt.Sscan(peak, &megabytes)
	return megabytes / 1024
}

func (s *sandbox) timed(cmd *exec.Cmd) time.Duration {
	start := time.Now()
	s.check(cmd.Run())
	return time.Since(start)
}

// writeLargeSession stores 10 KB of history for each tab, and returns the file's path.
func (s *sandbox) writeLargeSession(tabs uint32) string {
	path := s.write("data/Default/Sessions/Session_1", "")
	file, err := os.Create(path)
	s.check(err)
	defer file.Close()
	out := bufio.NewWriter(file)
	record := func(id byte, text []byte, numbers ...uint32) {
		head, _ := binary.Append([]byte{0, 0, id}, binary.LittleEndian, numbers)
		binary.LittleEndian.PutUint16(head, uint16(len(head)-2+len(text)))
		_, _ = out.Write(append(head, text...))
	}
	_, _ = out.WriteString("SNSS\x03\x00\x00\x00")
	record(9, nil, 1, 0)
	title, _ := binary.Append([]byte{20, 0, 0, 0}, binary.LittleEndian, utf16.Encode([]rune("The title of a page.")))
	for id := uint32(2); id < tabs+2; id++ {
		record(0, nil, 1, id)
		record(2, nil, id, id)
		for index := range uint32(10) {
			text := make([]byte, 984)
			copy(text, fmt.Appendf(nil, "https://site%06d.example/page/%d?q=1234%s", id, index, title))
			record(6, text, 996, id, index, 40)
		}
	}
	record(255, nil)
	s.check(out.Flush())
	return path
}

// BenchmarkTabs times the whole process, beside cat on the same file.
func BenchmarkTabs(b *testing.B) {
	for _, tabs := range []uint32{500, 5000, 50000} {
		b.Run(fmt.Sprint(tabs), func(b *testing.B) {
			s := newSandbox(b)
			file, args := s.writeLargeSession(tabs), []string{"tabs", "--json", "--user-data-dir", s.path("data")}
			var ours, cats time.Duration
			for b.Loop() {
				ours += s.timed(s.command(args...))
				cats += s.timed(exec.Command("cat", file))
			}
			b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
			b.ReportMetric(float64(ours)/float64(cats), "x-cat")

			// All the work is done by the first byte of output, and a full pipe keeps the process there.
			p := s.pipe(args...)
			_, _ = p.lines.Peek(1)
			b.ReportMetric(peakMegabytes(p.cmd.Process.Pid), "peak-MB")
			same(b, "tabs", strings.Count(p.end().stdout, `"title":"The title of a page."`), int(tabs))
		})
	}
}

// BenchmarkOneShotCall times the whole process, on a built-in bridge that is already running.
func BenchmarkOneShotCall(b *testing.B) {
	s := newSandbox(b).withChromium()
	s.run("call", "tabs_context_mcp", "createIfEmpty=true").expect(b, 0, "availableTabs", "")
	for b.Loop() {
		s.check(s.command("call", "tabs_context_mcp").Run())
	}
}

// BenchmarkSessionCall gives a call's round trip through cic, how much of it cic adds to the bridge's own, and
// cic's memory after a tenth of the calls and after all. Run it with -benchtime 100000x.
func BenchmarkSessionCall(b *testing.B) {
	s := newSandbox(b)
	s.withScriptedBridge()
	roundTrip := func(p *piped, line string) time.Duration {
		start := time.Now()
		p.send(line + "\n")
		p.until("t got")
		return time.Since(start)
	}
	through := s.pipe("session", "--jsonl")
	direct := s.pipeFrom(exec.Command(filepath.Join(binDir, "relay"), s.path("scripted.sock")))
	var ours, bare time.Duration
	var peaks []float64
	for i := 0; b.Loop(); i++ {
		ours += roundTrip(through, `{"id":1,"tool":"t","arguments":{"a":1}}`)
		bare += roundTrip(direct, `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"t","arguments":{"a":1}}}`)
		if i%1000 == 0 {
			peaks = append(peaks, peakMegabytes(through.cmd.Process.Pid))
		}
	}
	b.ReportMetric(float64(ours)/float64(b.N), "ns/op")
	b.ReportMetric(float64(ours-bare)/float64(b.N), "added-ns/op")
	b.ReportMetric(peaks[len(peaks)/10], "early-MB")
	b.ReportMetric(peakMegabytes(through.cmd.Process.Pid), "final-MB")
	for _, p := range []*piped{through, direct} {
		s.check(p.in.Close())
		p.end()
	}
}
