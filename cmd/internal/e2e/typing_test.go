//go:build unix

package e2e

import (
	"os"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

const ctrlZ, shiftLeft = "\x1a", "\x1b[1;2D"

func typingOn(t *testing.T, page, text string) (*sandbox, browsing) {
	s := browserSandbox(t)
	b := browsing{url: s.site("testdata/byhand/typing.html"), terminal: s.terminal(100, 36)}
	b.see("No tabs in the group")
	b.openPage(b.url+"/"+page, "")
	b.press("2")
	b.see(text)
	return s, b
}

// exported is what a key of the Log view writes.
func (b browsing) exported(s *sandbox, key, file string) string {
	b.press("4" + key + ctrlU + file + enter)
	b.see("Saved " + file)
	script, err := os.ReadFile(s.path(file))
	s.check(err)
	return string(script)
}

func TestEachKeyReachesTheFieldInChromium(t *testing.T) {
	t.Parallel()
	s, b := typingOn(t, "form", "Nick")
	b.actOn("nick")
	for i, letter := range "abel" {
		b.press(string(letter))
		b.see(" EDIT ", string(rune('4'+i))+" letters")
	}
	b.forget()
	b.press(shiftLeft + shiftLeft)
	if selected := regexp.MustCompile(`\x1b\[7;[\d;]+ml\x1b`); !eventually(func() bool { return selected.MatchString(b.written()) }) {
		t.Errorf("the selection is not shown:\n%s", b.screen())
	}
	b.press("t")
	b.see("[annabt_")
	b.press(ctrlZ)
	b.see("[ann_", "3 letters")
	b.press(ctrlZ + ctrlA + "J" + tab + "5551234")
	b.see("changed to Jannabt", "[555-1234_")
	b.press(tab + "tiger-lily")
	b.see("strength 10", "[•••••••••• ")
	b.press(tab + "-1.")
	b.see("[-1. ")
	b.press("5")
	b.see("twice is -3")
	b.press(tab + "sen")
	b.see("Sencha", "Senna")
	b.press(down + down + enter + "/tusday" + enter + "X")
	b.see("tea is Senna", "We deploy on XTusday.")
	b.press("\n\x1b[13;5u")
	b.see("Enter, ctrl true")
	b.escape(" EDIT ")
	b.press("/nick" + enter + ctrlU + "bo" + ctrlO)
	b.see("sent bo", "✓ Set and submitted “Nick”")

	script, audit := b.exported(s, "X", "steps.sh"), s.run("log", "--json").stdout
	for _, want := range []string{"Jannabt", "555-1234", "$PASSWORD", "-1.5", "Senna", "deploy on X", " bo"} {
		if !strings.Contains(script, want) {
			t.Errorf("the script lacks %q", want)
		}
	}
	if fills := strings.Count(script, "cic fill"); fills != 7 || strings.Contains(script+audit+b.written(), "tiger") {
		t.Errorf("%d steps fill a field, or the password shows:\n%s", fills, script)
	}
	if entries := strings.Count(audit, `"tool":"form_input"`); entries != 7 || strings.Contains(audit, "cic/type") {
		t.Errorf("%d entries fill a field:\n%s", entries, audit)
	}
}

func TestArrowsAndEnterWorkThePagesSuggestionsInChromium(t *testing.T) {
	t.Parallel()
	s, b := typingOn(t, "lists", "Fruit")
	b.press("/city" + enter + "ber")
	b.see("Bergen", "Berlin", "names for ber.") // the list for "b" looks the same, and the next one undoes a choice
	b.press(down + down)
	b.see("take “Berlin”")
	b.press(enter)
	b.see("took Berlin", " EDIT ")
	b.press(tab + "pe")
	b.see("Peach", "Pear", "names for pe.")
	b.press(down + down)
	b.see("take “Pear”")
	b.press(enter + tab + "x")
	b.see("took Pear", "Letters only")
	b.press(enter)
	b.see("✓ Set “Slug”", "took Pear")

	script := b.exported(s, "X", "steps.sh")
	if !regexp.MustCompile(`(?s)fill .*City.* ber\b.*click .*Berlin.*fill .*Fruit.* pe\b.*Pear`).MatchString(script) {
		t.Errorf("the script does not choose as was done:\n%s", script)
	}
}

func TestKeysFollowTheFocusAndOutlastTheTerminalInChromium(t *testing.T) {
	t.Parallel()
	s, b := typingOn(t, "code", "Long")
	b.press("/digit" + enter + "481" + enter + "/long" + enter + strings.Repeat("0123456789", 20))
	b.see("code 481", "200 keys in order")
	b.press(ctrlU + "my draft")
	b.see("[my draft")
	b.check(b.cmd.Process.Signal(syscall.SIGHUP))
	b.wait()
	s.run("read").expect(t, 0, "[my draft", "")
	if audit := s.run("log", "--json").stdout; strings.Count(audit, `"tool":"form_input"`) != 2 {
		t.Errorf("each field should have one entry:\n%s", audit)
	}
}
