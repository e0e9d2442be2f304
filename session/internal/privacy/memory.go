package privacy

import (
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"cic/session/internal/spelling"
)

// Hidden stands for a password, which has no name.
const Hidden = "[hidden]"

// A few keys would match in every page, and a whole document is no password.
const shortestPassword, longestPassword = 4, 16 << 10

// commonWords are the passwords of test accounts. Pages are full of them, and the gaps would tell the word anyway.
const commonWords = "password pass admin administrator test root user guest demo login default example email name"

// Memory holds every secret and password that has been typed through a host, for as long as the host runs. A nil one is
// empty.
type Memory struct {
	mu sync.Mutex
	// drafts holds what is being typed, by field, so that a password's every start is not kept too.
	drafts map[string]draft
	known  map[string]bool
	// all is kept and the drafts. It is made when it is next asked for.
	kept, all spelling.Set
	revision  int
}

type draft struct {
	value     string
	shrinking bool
}

// AddSecret takes in one of the config's secrets.
func (m *Memory) AddSecret(secret Secret) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keep(secret.Value, secret.Placeholder())
}

// AddPassword takes in all of a password.
func (m *Memory) AddPassword(value string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.keepPassword(value)
}

// AddAnswer takes in what a person has typed into any field. It may be as short as a card's security code.
func (m *Memory) AddAnswer(value string) {
	const shortest = 3
	m.mu.Lock()
	defer m.mu.Unlock()
	if value = strings.TrimSpace(value); worthHiding(value) || utf8.RuneCountInString(value) == shortest && strings.ContainsAny(value, "0123456789") {
		m.keep(value, Hidden)
	}
}

// Typing takes in what a password field holds after a key. With done, it may have been sent.
func (m *Memory) Typing(field, value string, done bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	last := m.drafts[field]
	grows, shrinks := strings.HasPrefix(value, last.value), strings.HasPrefix(last.value, value)
	if goesOn := grows || shrinks && last.shrinking; !goesOn {
		m.keepPassword(last.value)
	}
	delete(m.drafts, field)
	if done {
		m.keepPassword(value)
	} else {
		if m.drafts == nil {
			m.drafts = map[string]draft{}
		}
		m.drafts[field] = draft{value, !grows && shrinks}
	}
	m.all, m.revision = spelling.Set{}, m.revision+1
}

// Revision grows whenever Values may have changed.
func (m *Memory) Revision() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.revision
}

// Kept counts the values that are known for good, and so grows with each new one.
func (m *Memory) Kept() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	return len(m.known)
}

func worthHiding(password string) bool {
	isDots := strings.Trim(password, "•●*") == ""
	fits := utf8.RuneCountInString(password) >= shortestPassword && len(password) <= longestPassword
	return fits && !isDots && !slices.Contains(strings.Fields(commonWords), strings.ToLower(password))
}

func (m *Memory) keepPassword(value string) {
	if worthHiding(value) {
		m.keep(value, Hidden)
	}
}

func (m *Memory) keep(value, standIn string) {
	if m.known == nil {
		m.known = map[string]bool{}
	}
	if !m.known[value] {
		m.known[value], m.kept, m.all = true, m.kept.With(value, standIn), spelling.Set{}
		m.revision++
	}
}

// Values returns all that must be hidden now.
func (m *Memory) Values() spelling.Set {
	if m == nil {
		return spelling.Set{}
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.all.Empty() {
		m.all = m.kept
		for _, d := range m.drafts {
			if worthHiding(d.value) {
				m.all = m.all.With(d.value, Hidden)
			}
		}
	}
	return m.all
}
