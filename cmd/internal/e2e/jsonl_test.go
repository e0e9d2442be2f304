//go:build unix

package e2e

import (
	"io"
	"strings"
	"syscall"
	"testing"
)

func TestSessionAnswersEachLine(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("ok", func(r *request) { r.result(`{"content":[]}`) })
	b.on("no", func(r *request) { r.fail("it said no") })
	const fine, usage = `,"exit":0,"result":{"content":[]}}`, `,"error":true,"kind":"usage","exit":64,"message":`
	var input string
	var want []string
	for _, exchange := range [][2]string{
		{"\uFEFF" + `{"id":9007199254740993,"tool":"ok"}`, `{"id":9007199254740993` + fine},
		{"  \r\n\r\n" + `{"id":{"a": [1]},"tool":"ok","arguments":{"x":1.10},"timeout":20.5}`, `{"id":{"a":[1]}` + fine},
		{`{"id":"x","tool":"no"}`, `{"id":"x","error":true,"kind":"tool_error","exit":1,"message":"it said no"}`},
		{`{"id":1,`, `{"id":null` + usage},
		{`[1]`, `{"id":null` + usage},
		{`{"tool":"ok"}`, `{"id":null` + usage},
		{`{"id":2}`, `{"id":2` + usage},
		{`{"id":3,"tool":"ok","arguments":[]}`, `{"id":3` + usage},
		{`{"id":4,"tool":"ok","timeout":0}`, `{"id":4` + usage},
		{`{"id":5,"tool":"ok","timeout":"9"}`, `{"id":5` + usage},
		{strings.Repeat("x", 17<<20), `{"id":null` + usage + `"the input is over the limit of 16 MiB"}`},
		{`{"id":null,"tool":"ok"}`, `{"id":null` + fine},
	} {
		input, want = input+exchange[0]+"\r\n", append(want, exchange[1])
	}
	out := s.runWithInput(strings.TrimSpace(input), "session", "--jsonl").expect(t, 0, "", "")
	records := strings.Split(strings.TrimSpace(out.stdout), "\n")
	same(t, "records", len(records), len(want))
	for i := range min(len(records), len(want)) {
		if !strings.HasPrefix(records[i], want[i]) {
			t.Errorf("record %d is %s, want %s…", i, records[i], want[i])
		}
	}
	same(t, "arguments", strings.Join(b.received("ok"), " "), `{} {"x":1.10} {}`)
	same(t, "connections", len(b.children()), 1)
}

func TestSessionEndsAtAnUnknownOutcome(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("stall", func(*request) {})
	p := s.pipe("session", "--jsonl", "--timeout", "600")
	p.send(`{"id":1,"tool":"stall","timeout":0.1}` + "\n" + `{"id":2,"tool":"next"}` + "\n")
	out := p.end().expect(t, 2, `{"id":1,"error":true,"kind":"unknown_outcome","exit":2,`, "")
	same(t, "records", strings.Count(out.stdout, "\n"), 1)
	same(t, "later calls", len(b.received("next")), 0)
	s.checkReaped(b)
}

func TestSessionWithoutABridgeIsExit3(t *testing.T) {
	s, b := scriptedSandbox(t)
	p := s.pipe("session", "--jsonl")
	p.send(`{"id":1,"tool":"t"}` + "\n")
	p.until(`"exit":0`)
	s.check(syscall.Kill(b.children()[0], syscall.SIGKILL))
	eventually(func() bool { return syscall.Kill(b.children()[0], 0) != nil })
	p.send(`{"id":2,"tool":"t"}` + "\n")
	p.end().expect(t, 3, `{"id":2,"error":true,"kind":"transport"`, "")

	b.on("initialize", (*request).die)
	out := s.pipe("session", "--jsonl").end().expect(t, 3, `{"id":null,"error":true,"kind":"transport","exit":3,`, "")
	same(t, "records", strings.Count(out.stdout, "\n"), 1)
}

func TestSessionDoesNotReadAhead(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("big", func(r *request) { r.text(strings.Repeat("x", 2<<20)) })
	p := s.pipe("session", "--jsonl")
	written := make(chan int)
	go func() {
		n, _ := io.WriteString(p.in, strings.Repeat(`{"id":1,"tool":"big"}`+"\n", 200_000))
		written <- n
	}()
	p.until("\n")
	s.awaitCalls(b, "big", 2)
	s.check(p.stdout.Close())
	p.end()
	same(t, "calls", len(b.received("big")), 2)
	if n := <-written; n > 1<<20 {
		t.Errorf("%d bytes of input were taken for two calls", n)
	}
}

func TestSessionStopsOnASignal(t *testing.T) {
	s, b := scriptedSandbox(t)
	p := s.pipe("session", "--jsonl")
	p.send(`{"id":1,"tool":"t"}` + "\n")
	p.until(`"exit":0`)
	s.check(p.cmd.Process.Signal(syscall.SIGTERM))
	p.end().expect(t, 143, "", "")
	s.checkReaped(b)
}
