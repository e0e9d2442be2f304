//go:build unix

// Package e2e tests the built binary: under a pty, against real Chromium, and against scripted bridges for faults.
package e2e

import (
	"bytes"
	"context"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"
)

// patience bounds every wait. It is long because it only matters when a test is failing or the machine is busy.
const patience = 40 * time.Second

// binDir holds the cic and relay programs, built once.
var binDir string

func TestMain(m *testing.M) {
	var err error
	binDir, err = os.MkdirTemp("", "cic-bin")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(binDir)
	build := exec.Command("go", "build", "-ldflags=-w", "-o", binDir+"/", "cic/cmd/cic", "./relay")
	build.Env = append(os.Environ(), "CGO_ENABLED=0") // as `make build` and the releases are
	if out, err := build.CombinedOutput(); err != nil {
		log.Panicf("%v\n%s", err, out)
	}
	defer discardSpareHomes()
	// Under nohup the programs would ignore a hang-up too, unless it is caught here.
	if signal.Ignored(syscall.SIGHUP) {
		signal.Notify(make(chan os.Signal, 1), syscall.SIGHUP)
	}
	m.Run()
}

// sandbox is a user of its own, whose PATH holds no claude and whose home holds no profile.
type sandbox struct {
	t    testing.TB
	home string
	env  []string
}

func newHome(t testing.TB) string {
	home, err := os.MkdirTemp("", "cic") // t.TempDir is too long a place for sockets
	if err != nil {
		t.Fatal(err)
	}
	return home
}

func newSandbox(t testing.TB) *sandbox {
	t.Helper()
	home := newHome(t)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	return sandboxIn(t, home)
}

func sandboxIn(t testing.TB, home string) *sandbox {
	t.Helper()
	s := &sandbox{t: t, home: home}
	tools := s.path("bin")
	s.check(os.Mkdir(tools, 0o700))
	// Debian starts Chromium through a shell script, which needs most of these.
	for _, name := range strings.Fields("sh bash cat sleep env grep sed awk cut tr uname id ls stat dirname basename readlink getconf expr find date rm mkdir head stty") {
		if path, err := exec.LookPath(name); err == nil {
			s.check(os.Symlink(path, filepath.Join(tools, name)))
		}
	}
	s.setenv("HOME="+home, "CIC_HOME="+s.path("cic"), "USER="+filepath.Base(home), "PATH="+binDir+":"+tools,
		"TMPDIR="+home, "TERM=xterm-256color", "LANG=C.UTF-8", "CIC_HEADLESS=1", "CIC_KEYRING=off")
	return s
}

func (s *sandbox) check(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *sandbox) setenv(pairs ...string) { s.env = append(s.env, pairs...) }

func (s *sandbox) path(name string) string { return filepath.Join(s.home, name) }

// write creates a file under the sandbox's home and returns its path.
func (s *sandbox) write(name, content string) string {
	s.t.Helper()
	s.check(os.MkdirAll(filepath.Dir(s.path(name)), 0o700))
	s.check(os.WriteFile(s.path(name), []byte(content), 0o600))
	return s.path(name)
}

// needsBrowser leaves a test out of `make quick`. Anywhere else, one that finds no browser fails.
func needsBrowser(t testing.TB) {
	if testing.Short() {
		t.Skip("it needs a browser")
	}
}

// withChromium makes the private bridge, on real Chromium, the sandbox's bridge.
func (s *sandbox) withChromium() *sandbox {
	s.t.Helper()
	needsBrowser(s.t)
	s.t.Cleanup(func() { s.run("browser", "stop") })
	return s.findChromium()
}

func (s *sandbox) findChromium() *sandbox {
	s.t.Helper()
	for _, name := range []string{os.Getenv("CIC_BROWSER"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			s.setenv("CIC_BRIDGE=private", "CIC_BROWSER="+path)
			return s
		}
	}
	s.t.Fatal("this test needs Chromium: run `make test`, which installs it, or set CIC_BROWSER")
	return nil
}

// command prepares cic, which is killed if it outlasts three times the patience. A benchmark may take much longer.
func (s *sandbox) command(args ...string) *exec.Cmd {
	limit := 3 * patience
	if _, measuring := s.t.(*testing.B); measuring {
		limit = time.Hour
	}
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, filepath.Join(binDir, "cic"), args...)
	cmd.Env, cmd.Dir = s.env, s.home
	return cmd
}

type output struct {
	stdout, stderr string
	exit           int
}

func (s *sandbox) run(args ...string) output {
	s.t.Helper()
	return s.runWithInput("", args...)
}

func (s *sandbox) runWithInput(input string, args ...string) output {
	s.t.Helper()
	var stdout, stderr bytes.Buffer
	cmd := s.command(args...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(input), &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		s.t.Fatal(err)
	}
	return output{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

func firstGroup(pattern, text string) string {
	return append(regexp.MustCompile(pattern).FindStringSubmatch(text), "", "")[1]
}

// eventually reports whether the condition came true within the patience.
func eventually(condition func() bool) bool {
	deadline := time.After(patience)
	for {
		began := time.Now()
		if condition() {
			return true
		}
		// A costly check must leave the processor to what it waits for.
		select {
		case <-deadline:
			return false
		case <-time.After(min(10*time.Millisecond+time.Since(began), time.Second)):
		}
	}
}
