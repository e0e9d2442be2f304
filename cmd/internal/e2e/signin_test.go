//go:build unix

package e2e

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"cic/cmd/internal/fixtures/hosted"
)

// withHosted starts a server that wants a sign-in, as the bridge "shop", and makes $BROWSER a script that notes its URL.
func (s *sandbox) withHosted() *hosted.Server {
	server := hosted.Start(s.t)
	s.write("cic/config.toml", fmt.Sprintf("[bridges.shop]\nurl = %q", server.URL))
	s.setenv("BROWSER=sh " + s.write("browser.sh", `echo "$1" >> "$HOME/opened"`))
	return server
}

// opened waits until $BROWSER has been started that many times, and returns the last URL.
func (s *sandbox) opened(times int) string {
	var lines []string
	if !eventually(func() bool {
		text, _ := os.ReadFile(s.path("opened"))
		lines = strings.Split(string(text), "\n")
		return len(lines) == times+1
	}) {
		s.t.Fatalf("the browser was opened at %q, and not %d times", lines, times)
	}
	return lines[times-1]
}

// keepsTokensIn fails if any other of the sandbox's files holds a token.
func (s *sandbox) keepsTokensIn(folder string, server *hosted.Server) {
	_ = filepath.WalkDir(s.home, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() || filepath.Dir(path) == s.path(folder) {
			return nil //nolint:nilerr // a running browser's files come and go
		}
		text, _ := os.ReadFile(path)
		for _, token := range server.Issued() {
			if bytes.Contains(text, []byte(token[:24])) {
				s.t.Errorf("%s holds a token", path)
			}
		}
		return nil
	})
}

func TestSigningInThroughChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	server := s.withHosted()
	login := func(times int, button string) {
		done := make(chan output)
		go func() { done <- s.run("login", "--bridge", "shop") }()
		address := s.opened(times)
		s.run("open", address).expect(t, 0, "", "")
		s.run("click", button).expect(t, 0, "", "")
		(<-done).expect(t, 0, "Signed in to 127.0.0.1", address)
	}
	s.run("list", "--bridge", "shop").expect(t, 3, "", "run `cic login --bridge shop`")
	login(1, "Allow read")
	s.run("call", "whoami", "--bridge-url", server.URL).expect(t, 0, "you are Bearer [hidden]", "")
	s.run("call", "order", "--bridge", "shop").expect(t, 3, "", `to allow "write"`)
	login(2, "Allow read write")

	server.Expire()
	var all sync.WaitGroup
	for range 4 {
		all.Go(func() { s.run("call", "order", "--bridge", "shop").expect(t, 0, "ordered", "") })
	}
	all.Wait()
	same(t, "orders", server.Count("order"), 4)
	same(t, "refreshes", server.Count("refresh"), 1)
	s.keepsTokensIn("cic/sign-ins", server)

	kept, _ := filepath.Glob(s.path("cic/sign-ins/*.json"))
	s.check(os.Symlink(kept[0], s.path("note.json")))
	s.asAgent("CLAUDECODE=1").run("upload", "File", "note.json").expect(t, 1, "", "keeps sign-ins")

	s.run("logout", "--bridge", "shop").expect(t, 0, "Signed out", "")
	s.keepsTokensIn("nowhere", server)
	s.run("list", "--bridge", "shop").expect(t, 3, "", "cic login")
	s.opened(2)
}

func TestLoginTakesAPastedAddressAndIsContentWithAnOpenServer(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	s.withHosted()
	term := s.terminal(200, 30, "login", "--bridge", "shop")
	term.see("Paste that page's address")
	term.press("nonsense" + enter)
	term.see("that is not the address")
	term.press(hosted.Allow(t, s.opened(1)) + enter)
	term.see("Signed in")
	same(t, "exit", term.wait(), 0)
	s.run("login", "--bridge", "private").expect(t, 0, "needs no sign-in", "")
	s.run("login", "--bridge-url", kitchen(t).url).expect(t, 0, "needs no sign-in", "")
}

func TestTheCockpitOffersToSignIn(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	server := s.withHosted()
	term := s.terminal(120, 40, "--bridge", "shop")
	signIn := func(times int) {
		term.see("Sign in to shop?")
		term.press("y")
		term.see("Finish in your browser")
		term.press("\x1b[200~" + hosted.Allow(t, s.opened(times)) + "\x1b[201~" + enter)
		term.seeGone("Finish in your browser")
	}
	signIn(1)
	term.see("no browser tools")
	term.press("3:whoami" + enter)
	term.see("you are Bearer [hidden]")
	term.press(":order" + enter)
	signIn(2)
	same(t, "orders before the user has sent it again", server.Count("order"), 0)
	term.press(":order" + enter)
	term.see("ordered")
	s.keepsTokensIn("cic/sign-ins", server)
}
