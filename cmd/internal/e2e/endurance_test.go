//go:build linux

package e2e

import (
	"bytes"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"
)

// soak is three `cic serve` processes on one private browser, and a server that counts each action by its id.
type soak struct {
	*sandbox
	random  *rand.Rand
	url     string
	drivers []*driver
	calls   atomic.Int64

	mu   sync.Mutex
	hits map[string]int
	// denied holds the actions that were said to have failed, or not to have been sent.
	denied   map[string]error
	outcomes map[string]int
	slowest  time.Duration
}

const soakPage = `<!doctype html><title>%[1]s</title><h1>%[1]s</h1>
<input id=field aria-label=Field onchange="hit(value)" onkeydown="event.key == 'Enter' && hit('key-' + value)">
<button onclick="hit('click-' + field.value)">Send</button>
<script>function hit(id) { console.log(id); fetch("/hit?id=" + id, {method: "POST"}); return id }</script>`

func newSoak(t *testing.T, seed uint64) *soak {
	s := &soak{sandbox: newSandbox(t).withChromium(), random: rand.New(rand.NewPCG(seed, 0)), hits: map[string]int{}, denied: map[string]error{}, outcomes: map[string]int{}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if id := r.FormValue("id"); id != "" {
			s.locked(func() { s.hits[id]++ })
			if r.URL.Path == "/page" {
				fmt.Fprintf(w, soakPage, id)
			}
		}
	}))
	t.Cleanup(server.Close)
	s.url = server.URL
	for i, name := range []string{"ann", "bob", "cyd"} {
		d := &driver{soak: s, name: name, random: rand.New(rand.NewPCG(seed, uint64(i+1)))}
		s.drivers = append(s.drivers, d)
		t.Cleanup(d.hangUp)
	}
	return s
}

func (s *soak) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}

// processes are the live ones that run in this sandbox's directory or name it, with their command lines.
func (s *sandbox) processes() map[int]string {
	found := map[int]string{}
	dirs, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range dirs {
		command, _ := os.ReadFile(dir + "/cmdline") // empty once it has ended
		cwd, _ := os.Readlink(dir + "/cwd")
		if len(command) > 0 && strings.Contains(cwd+"/"+string(command), s.home+"/") {
			pid, _ := strconv.Atoi(filepath.Base(dir))
			found[pid] = string(bytes.ReplaceAll(command, []byte{0}, []byte{' '}))
		}
	}
	return found
}

// victim is a pattern for the command line of one of the sandbox's processes.
type victim string

const (
	theBrowser victim = `--silent-debugger-extension-api`
	theHost    victim = `/cic .* chrome-extension://`
	theWorker  victim = `--extension-process`
	clientAnn  victim = `/cic serve --name ann`
	clientBob  victim = `/cic serve --name bob`
	clientCyd  victim = `/cic serve --name cyd`
)

func (s *sandbox) pidOf(v victim) (pid int) {
	pattern := regexp.MustCompile(string(v))
	if !eventually(func() bool {
		for id, command := range s.processes() {
			if pattern.MatchString(command) {
				pid = id
			}
		}
		return pid != 0
	}) {
		s.t.Errorf("no process is like %s: %v", v, s.processes())
	}
	return pid
}

// kill excuses only the clients that depend on the victim, from before the signal until after it.
func (s *soak) kill(v victim, signal syscall.Signal) {
	excuse := func() {
		for _, d := range s.drivers {
			if !strings.Contains(string(v), "serve") || strings.HasSuffix(string(v), d.name) {
				d.harms.Add(1)
			}
		}
	}
	if pid := s.pidOf(v); pid != 0 {
		s.t.Logf("%v to %s, after %d calls", signal, v, s.calls.Load())
		excuse()
		_ = syscall.Kill(pid, signal) // an earlier kill may just have taken it along
		eventually(func() bool { return s.processes()[pid] == "" })
		excuse()
	}
}

// postMortem lists the processes, and ends any host, whose stacks then close the browser's log.
func (s *soak) postMortem() string {
	running := s.processes()
	for pid, command := range running {
		if regexp.MustCompile(string(theHost)).MatchString(command) && syscall.Kill(pid, syscall.SIGQUIT) == nil {
			eventually(func() bool { return s.processes()[pid] == "" })
		}
	}
	log, _ := os.ReadFile(s.path("cic/private/browser.log")) // the browser may never have started
	return fmt.Sprintf("%.200v\n%s", running, log)
}

// stretch makes that many more calls, kills each victim at a random moment among them, and ends with all clients well.
func (s *soak) stretch(calls int, victims ...victim) {
	first := s.calls.Load()
	var over atomic.Bool
	var drivers sync.WaitGroup
	for _, d := range s.drivers {
		drivers.Go(func() {
			for !s.t.Failed() && (!over.Load() || !d.well()) {
				d.step()
			}
		})
	}
	reach := func(call int) {
		for tick := time.Tick(time.Millisecond); s.calls.Load() < first+int64(call) && !s.t.Failed(); {
			<-tick
		}
	}
	s.random.Shuffle(len(victims), func(i, j int) { victims[i], victims[j] = victims[j], victims[i] })
	for i, v := range victims {
		reach((i*calls + s.random.IntN(calls)) / len(victims))
		s.kill(v, syscall.SIGKILL)
	}
	reach(calls)
	over.Store(true)
	drivers.Wait()
	if s.t.Failed() {
		s.t.FailNow()
	}
}

// goroutines ends the host and the client that is never killed, and counts the waiting goroutines in their last words.
func (s *soak) goroutines() map[victim]int {
	counts := map[victim]int{}
	for _, process := range []struct {
		victim
		log string
	}{{clientCyd, "cyd.log"}, {theHost, "cic/private/browser.log"}} {
		s.kill(process.victim, syscall.SIGQUIT)
		log, err := os.ReadFile(s.path(process.log))
		s.check(err)
		stacks := string(log[max(0, bytes.LastIndex(log, []byte("SIGQUIT"))):])
		// Whichever client happened to start the running browser has one goroutine more, which waits to reap it.
		if strings.Contains(stacks, "supervisor.Spawn") {
			counts[process.victim]--
		}
		for stack := range strings.SplitSeq(stacks, "\n\n") {
			if strings.Contains(stack, "\ncic/") && !strings.Contains(stack, " [runn") {
				counts[process.victim]++
			}
		}
		if counts[process.victim] == 0 {
			s.t.Fatalf("%s holds no stacks:\n%s", process.log, log)
		}
	}
	return counts
}

// endure runs the soak's middle between two counts of goroutines, and then checks what must hold at the end.
func (s *soak) endure(middle func()) {
	s.stretch(30)
	before := s.goroutines()
	middle()
	s.withTabsAtOnce(s.url, 4)
	after := s.goroutines()
	for process, count := range after {
		if count > before[process] {
			s.t.Errorf("%s had %d goroutines, and has %d", process, before[process], count)
		}
	}
	for _, d := range s.drivers {
		d.hangUp()
	}
	s.run("browser", "stop")
	if !eventually(func() bool { return len(s.processes()) == 0 }) {
		s.t.Errorf("processes are left: %v", s.processes())
	}
	s.locked(func() {
		s.t.Logf("%d calls %v, the slowest %v; %d actions; goroutines %v, then %v", s.calls.Load(), s.outcomes, s.slowest, len(s.hits), before, after)
		for id, err := range s.denied {
			if s.hits[id] > 0 {
				s.t.Errorf("%s happened, and its client was told: %v", id, err)
			}
		}
		maps.DeleteFunc(s.hits, func(_ string, count int) bool { return count == 1 })
		if len(s.hits) > 0 {
			s.t.Errorf("actions happened more than once: %v", s.hits)
		}
	})
}

func TestCallsSurviveOneKillOfEachKind(t *testing.T) {
	s := newSoak(t, 1)
	s.endure(func() {
		s.stretch(200, theBrowser, theHost, theWorker)
		s.stretch(60, clientAnn)
	})
}
