package guard

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"cic/session/browser"
	"cic/session/internal/privacy"
	"cic/session/internal/site"
)

// The built-in bridge's host remembers what was typed through it. For any other bridge, a note in the state directory tells
// cic's other processes that something was, and where. It never holds the value.

const typingVersion = 1

// typing is a secret that was typed on a site or, without a name, a password that was typed into a page.
type typing struct {
	Version int    `json:"version"`
	Secret  string `json:"secret,omitempty"`
	Tab     int64  `json:"tab"`
	Host    string `json:"host"`
	// Page is a hash of the address.
	Page string `json:"page"`
}

func shortHash(text string) string { return fmt.Sprintf("%.8x", sha256.Sum256([]byte(text))) }

func typingIn(tab browser.Tab, secret string) typing {
	address, _ := site.Parse(tab.URL) // a tab without a host is known by its id
	return typing{typingVersion, secret, tab.ID, address.Host, shortHash(tab.URL)}
}

// mayShowIn is true of the page that a password was typed into, and of a secret's tab and site.
func (t typing) mayShowIn(tab browser.Tab) bool {
	now := typingIn(tab, t.Secret)
	nearby := now.Tab == t.Tab || now.Host == t.Host
	return now.Page == t.Page || t.Secret != "" && nearby
}

// typings holds the notes that a guard has made or read, by file.
type typings struct {
	dir   string
	mu    sync.Mutex
	known map[string]typing
}

func (t *typings) all() (all []typing) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, note := range t.known {
		all = append(all, note)
	}
	return all
}

func (t *typings) add(file string, note typing) {
	if t.known == nil {
		t.known = map[string]typing{}
	}
	t.known[file] = note
}

func (g *Guard) hostRemembers() bool { return slices.Contains(g.Abilities(), privacy.Ability) }

// noteTyping is called before a secret or a password is sent.
func (g *Guard) noteTyping(ctx context.Context, r *request) error {
	var names []string
	for _, typed := range r.typed {
		names = append(names, typed.Name)
	}
	if names == nil && r.call.Private && r.Types {
		names = []string{""}
	}
	if names == nil {
		return nil
	}
	b, err := g.bridge(ctx)
	var tabs []browser.Tab
	if err == nil {
		tabs, err = b.Touched(ctx, r.Subject)
	}
	if err == nil {
		err = os.MkdirAll(g.typings.dir, 0o700)
	}
	g.typings.mu.Lock()
	defer g.typings.mu.Unlock()
	for _, tab := range tabs {
		for _, name := range names {
			note := typingIn(tab, name)
			data, _ := json.Marshal(note) // strings and numbers always encode
			file := shortHash(string(data))
			if g.typings.add(file, note); err == nil {
				err = os.WriteFile(filepath.Join(g.typings.dir, file), data, 0o600)
			}
		}
	}
	if err != nil && r.typed != nil {
		return refuse("a secret is typed only once cic has noted where, and that failed: %v", err)
	}
	return nil
}

// recallTyped takes in the notes of other processes, and fetches their secrets to hide them. A note ends with the last tab
// that could show its secret.
func (g *Guard) recallTyped(ctx context.Context) error {
	if g.hostRemembers() {
		return nil
	}
	entries, _ := os.ReadDir(g.typings.dir) // mostly there is none
	if len(entries) == 0 {
		return nil
	}
	g.typings.mu.Lock()
	defer g.typings.mu.Unlock()
	listTabs := sync.OnceValues(func() (browser.Group, error) {
		tools, err := g.Tools(ctx)
		if err != nil {
			return nil, err
		}
		return browser.New(g.next, tools).Group(ctx)
	})
	for _, entry := range entries {
		var note typing
		path := filepath.Join(g.typings.dir, entry.Name())
		if _, known := g.typings.known[entry.Name()]; known || g.Home.Paused() {
			continue
		}
		if data, err := os.ReadFile(path); err != nil || json.Unmarshal(data, &note) != nil || note.Version != typingVersion {
			continue // it is still being written, and its secret has not been sent
		}
		if group, err := listTabs(); err == nil && !slices.ContainsFunc(group, note.mayShowIn) {
			_ = os.Remove(path) // the next process tries again
			continue
		}
		if secret, configured := g.latest.Load().Secrets[note.Secret]; configured && !g.secrets.knows(note.Secret) {
			value, err := secret.fetch(ctx)
			if err != nil {
				return refuse("secret %s was typed on %s, and cannot be read to hide it: %v. Closing that site's tabs ends this", note.Secret, note.Host, err)
			}
			g.secrets.learn(note.Secret, value)
		}
		g.typings.add(entry.Name(), note)
	}
	return nil
}
