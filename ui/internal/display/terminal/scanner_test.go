package terminal

import (
	"fmt"
	"strings"
	"testing"

	tea "github.com/charmbracelet/bubbletea"
)

// spell scans the reads, as if nothing came after them.
func spell(reads ...string) string {
	var keys scanner
	var names []string
	for i, read := range append(reads, "") {
		messages, _ := keys.scan([]byte(read), i == len(reads))
		for _, message := range messages {
			switch message := message.(type) {
			case tea.KeyMsg:
				for _, key := range SplitKeys(message, func(string) bool { return false }) {
					names = append(names, KeyName(key))
				}
			case AltKey:
				names = append(names, KeyName(tea.KeyMsg(message)))
			case tea.MouseMsg:
				names = append(names, fmt.Sprintf("(%s %d,%d)", tea.MouseEvent(message), message.X, message.Y))
			case Answer:
				names = append(names, strings.TrimPrefix(fmt.Sprintf("%T", message.Event), "uv."))
			}
		}
	}
	return strings.Join(names, " ")
}

func TestBothProtocolsGiveTheKeysOfAPlainTerminalAndTheChordsItLacks(t *testing.T) {
	for sent, want := range map[string]string{
		"13;2u": "shift+enter", "13;5u": "ctrl+enter", "27;2;13~": "shift+enter", "112;6u": "ctrl+shift+p", "112:80;6u": "ctrl+shift+p",
		"27;6;80~": "ctrl+shift+p", "13;7u": "alt+ctrl+enter", "105;5u": "ctrl+i", "1089::99;5u": "ctrl+c", "47:63;4u": "alt+?",
		"27u": "esc", "118;5u": "ctrl+v", "27;5;99~": "ctrl+c", "9;2u": "shift+tab", "97;3u": "alt+a", "27;2;65~": "A", "27;2;33~": "!",
		"27;2;32~": " ", "57414u": "enter", "57400u": "1", "57417u": "left", "99;69u": "ctrl+c", "127;2u": "backspace", "32;5u": "ctrl+@",
		"1;6C": "ctrl+shift+right", "3;5~": "ctrl+delete", "1;2R": "shift+f3", "97;9u": "super+a", "1;129A": "up",
	} {
		if got := spell("\x1b[" + sent); got != want {
			t.Errorf("%s is %q, want %q", sent, got, want)
		}
	}
}

func TestInputMeansTheSameWhereverItIsCut(t *testing.T) {
	for sent, want := range map[string]string{
		"a\x1b]11;rgb:ffff/ffff/ffff\x1b\\b\x1b]11;rgb:00/00/00\ac": "a BackgroundColorEvent b BackgroundColorEvent c",
		"\x1bP>|kitty(0.26.5)\x1b\\q\x1b_Gi=31;OK\x1b\\":            "TerminalVersionEvent q KittyGraphicsEvent",
		"\x1b[6;20;10t\x1b\x1b[?62;4cx":                             "CellSizeEvent esc PrimaryDeviceAttributesEvent x",
		"é🍵\r\t\x7f\x03\n \x00\x1f":                                 "é 🍵 enter tab backspace ctrl+c ctrl+j   ctrl+@ ctrl+_",
		"\x1b[200~one\r\x1b[Aq\x1b[201~x\x1b[200~\x1b[201~":         "[one\r\x1b[Aq] x",
		"\x1bPq\x1bXy\x1b]z\x1b_a\x1b^b\x1bé\x1b\x1b":               "esc P q esc X y esc ] z esc _ a esc ^ b esc é esc esc",
		"\x1bOA\x1b\x1b[B\x1bOz\x1b[":                               "up esc down esc O z esc [",
		"\x1b[<0;3;4M\x1b[<32;4;4M\x1b[<0;4;4m\x1b[<65;1;1M\x1b[M !!": "(left press 2,3) (left motion 3,3) (left release 3,3) " +
			"(wheel down 0,0) (left press 0,0)",
		"a\xffb\x9bc": "a b c",
	} {
		var bytes []string
		for cut := range len(sent) {
			bytes = append(bytes, sent[cut:cut+1])
			if got := spell(sent[:cut], sent[cut:]); got != want {
				t.Errorf("%q cut at %d is %q, want %q", sent, cut, got, want)
			}
		}
		if got := spell(bytes...); got != want {
			t.Errorf("%q byte by byte is %q, want %q", sent, got, want)
		}
	}
}

func TestAChordIsNamedAsItArrives(t *testing.T) {
	for written, want := range map[string]string{
		"shift+ctrl+p": "ctrl+shift+p", "ctrl+alt+enter": "alt+ctrl+enter", "shift+f5": "shift+f5", "ctrl+space": "ctrl+@", "ctrl++": "ctrl++",
		"ctrl+nothing": "", "ctrl+": "", "hyper+a": "",
	} {
		if got, known := ParseChord(written); known != (want != "") || known && got != want {
			t.Errorf("%s is %q, %v", written, got, known)
		}
	}
}

func FuzzScanner(f *testing.F) {
	f.Add("\x1b[200~a\x1b[201~\x1b]11;x\a\x1b[1$", 3)
	f.Fuzz(func(t *testing.T, sent string, cut int) {
		cut = max(0, min(cut, len(sent)))
		var keys scanner
		keys.scan([]byte(sent[:cut]), false)
		if _, left := keys.scan([]byte(sent[cut:]), true); left != paste && len(keys.pending) > 0 {
			t.Errorf("%q is left", keys.pending)
		}
	})
}
