package tools

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// maxRemembered bounds the outlines that are kept for read_page's changed, in number and in bytes.
const maxRemembered, maxRememberedBytes = 256, 32 << 20

// readingKey tells apart the readings that cannot be compared.
type readingKey struct {
	client, group, filter, ref string
	tab, depth                 int
	viewport, brief            bool
}

type reading struct {
	readingKey
	document, outline string
}

// lastReadings holds the outline that each client was last given, oldest first.
type lastReadings struct {
	mu   sync.Mutex
	list []reading
}

// recall returns the client's last outline, unless that was of another document.
func (l *lastReadings) recall(now reading) (outline string, found bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for _, last := range l.list {
		if last.readingKey == now.readingKey && last.document == now.document {
			return last.outline, true
		}
	}
	return "", false
}

func (l *lastReadings) remember(now reading) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.list = append(slices.DeleteFunc(l.list, func(r reading) bool { return r.readingKey == now.readingKey }), now)
	size := 0
	for i, r := range slices.Backward(l.list) {
		size += len(r.outline)
		if size > maxRememberedBytes || len(l.list)-i > maxRemembered {
			l.list = slices.Delete(l.list, 0, i+1)
			return
		}
	}
}

// changesSince writes the lines that differ: + for new, - for gone, and ~ for an element as it is now. The element
// that holds a change stands before it, with no sign.
func changesSince(before, after string) string {
	if before == after {
		return "Nothing has changed since the last reading."
	}
	old, now := slices.Collect(strings.Lines(before+"\n")), slices.Collect(strings.Lines(after+"\n"))
	var out strings.Builder
	out.WriteString("Changes since the last reading:\n")
	written := -1
	for _, change := range lcs.DiffLines(old, now) {
		gone, come := old[change.Start:change.End], now[change.ReplStart:change.ReplEnd]
		depth := indentOf(slices.Concat(come, gone)[0])
		for i := change.ReplStart - 1; i > written; i-- {
			if indentOf(now[i]) < depth {
				out.WriteString("  " + now[i])
				break
			}
		}
		written = change.ReplEnd - 1
		was, is := refsIn(gone), refsIn(come)
		for _, line := range gone {
			if !is[refIn(line)] && line != "\n" {
				out.WriteString("- " + line)
			}
		}
		for _, line := range come {
			if line != "\n" {
				fmt.Fprintf(&out, "%s %s", map[bool]string{true: "~", false: "+"}[was[refIn(line)]], line)
			}
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " ")) }

// refIn can trust what it finds, since an outline escapes page text that looks like a ref.
func refIn(line string) string {
	_, rest, _ := strings.Cut(line, " [ref_")
	number, _, _ := strings.Cut(rest, "]")
	return number
}

func refsIn(lines []string) map[string]bool {
	refs := map[string]bool{}
	for _, line := range lines {
		refs[refIn(line)] = refIn(line) != ""
	}
	return refs
}
