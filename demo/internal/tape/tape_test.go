package tape

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"cic/demo/internal/redact"
)

func load(t *testing.T, text string) (*Tape, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"main.tape": text, "part.tape": "Output part.gif\nType 'p'", "bad.tape": "\nNope"} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return Load("main.tape")
}

func keysOf(t *testing.T, text string) string {
	t.Helper()
	script, err := load(t, text)
	if err != nil {
		t.Fatalf("%v in\n%s", err, text)
	}
	var sent strings.Builder
	for _, step := range script.Steps {
		sent.WriteString(strings.Repeat(strings.Join(step.Keys, ""), step.Repeat))
	}
	return sent.String()
}

func TestKeys(t *testing.T) {
	for text, want := range map[string]string{
		"\ufeffType \"a # b\" # note\r\n\r\nEnter 2\r\n": "a # b\r\r",
		"Type@1ms `\"it's\"` 'x' Backspace@0.1 2 Space":  "\"it's\" x\x7f\x7f ",
		`Type "a\n"`: `a\n`,
		"Ctrl+C Ctrl+u 2 Ctrl+@ Ctrl+[ Ctrl+Space":     "\x03\x15\x15\x00\x1b\x00",
		"Alt+b Alt+Enter Ctrl+Alt+X Shift+Tab Shift+a": "\x1bb\x1b\r\x1b\x18\x1b[ZA",
		"Up Ctrl+Shift+Left PageDown Alt+Delete F5":    "\x1b[A\x1b[1;6D\x1b[6~\x1b[3;3~\x1b[15~",
		"Source part.tape Source \"part.tape\" Tab":    "pp\t",
		"Copy 'two words' Paste Paste":                 "two wordstwo words",
	} {
		if got := keysOf(t, text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
}

func TestTokensAreTakenAsVHSTakesThem(t *testing.T) {
	for text, want := range map[string]string{
		"Ctrl + a Ctrl +e Ctrl+ Alt + x Ctrl + @ Ctrl++ Shift\n+\nTab":                                          "\x01\x05\x1b\x18\x00\x1b[43;5u\x1b[Z",
		"Right @20ms 2 Left@ 1 ms Up @ .1 s 2 Type @10ms 's' Type @ 0\"t\"":                                     "\x1b[C\x1b[C\x1b[D\x1b[A\x1b[Ast",
		"Type\n'a'\n  \"b\"\nEnter\n2\nSleep\n1\nType\nword":                                                    "a b\r\rword",
		"Type \"open\r\nEnter\rType 'c":                                                                         "open\rc",
		"Enter#note\nSleep 1s# note\nTab 2#note\nSpace 2Enter":                                                  "\r\t\t  \r",
		`Alt+"1" Ctrl+'c' Alt+bf Shift+ab Ctrl+x+e Ctrl+Shift Alt+" Alt+#`:                                      "\x1b1\x03\x1bb\x1bfAB\x18\x05\x1b\"\x1b#",
		"Shift+Enter Ctrl+Shift+P Ctrl+1":                                                                       "\x1b[13;2u\x1b[112;6u\x1b[49;5u",
		`Set Theme{"background":"#000"} Set LoopOffset 50 % Set TypingSpeed "1" Set MarginFill "" Type a+b@c#d`: "a+b@c#d",
	} {
		if got := keysOf(t, text); got != want {
			t.Errorf("%q: got %q", text, got)
		}
	}
	for _, text := range []string{
		`Set WaitPattern "ked$" Wait`, "Set WaitPattern `ked$`\nWait", "Set WaitPattern ked Wait", "Set WaitPattern /ked$/ Wait",
		"Wait + Screen @ 5 s /ked/", "Wait +Line@5/ked/", "Wait\n/ked/", "Wait /ked",
	} {
		if script, err := load(t, text); err != nil || len(script.Steps) != 1 || !script.Steps[0].Pattern.MatchString("baked") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestATranscriptReadsTheNewerKeyboardProtocols(t *testing.T) {
	text := transcribe(redact.New(nil, nil), func(transcript *Transcript) {
		transcript.Add(0, []byte("\x1b[27u\x1b[112;5u\x1b[27;2;65~\x1b[13;2u\x1b[27;6;80~\x1b[I\x1b]11;rgb:ff"), false)
		transcript.Add(0, []byte("/ff/ff\a\x1b[27;2;33~\r"), true)
	})
	if !strings.Contains(text, "Escape\nCtrl+P\nType \"A\"\nShift+Enter\nCtrl+Shift+P\n"+hiddenNote+"\nEnter\n") {
		t.Errorf("got\n%s", text)
	}
	if got := SplitAt("a\x1b[92;5ub\x1cc", "\x1c"); !slices.Equal(got, []string{"a", "b", "c"}) || OnOldTerminal("\x1b[13;2u") != "\r" {
		t.Errorf("got %q", got)
	}
}

func TestSettingsAndTimes(t *testing.T) {
	script, err := load(t, `Output /tmp/a.gif
Source part.tape
Set Width 940 Set Rows 7 Set Padding 20
Set Theme { "name": "x",
  "background": "#102030", "brightPurple": "#fff" }
Set Theme "Whimsy" Set FontFamily "Menlo" Set LetterSpacing 2
Set WaitTimeout 1m Set TypingSpeed 0.2
Sleep .5 Sleep 20 ms Wait Wait+Screen@3s /a\/b #/ Enter`)
	if err != nil {
		t.Fatal(err)
	}
	var times []time.Duration
	for _, step := range script.Steps {
		times = append(times, step.Time/time.Millisecond)
	}
	if !slices.Equal(times, []time.Duration{50, 500, 20, 60_000, 3000, 200}) || !script.Steps[4].Pattern.MatchString("a/b #") || script.Steps[4].Line != 8 {
		t.Errorf("steps: %+v", script.Steps)
	}
	script.Settings, _ = script.Sized(1, 1)
	if script.Columns != 100 || script.Rows != 7 || script.Theme.Background.G != 0x20 || script.Theme.Palette[13].G != 255 {
		t.Errorf("settings: %+v", script.Settings)
	}
	if len(script.Outputs) != 1 || script.Outputs[0].Name != "/tmp/a.gif" || len(script.Warnings) != 3 {
		t.Errorf("outputs %v, warnings %q", script.Outputs, script.Warnings)
	}
}

func TestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"Type\nEnter":        "main.tape: line 2: Type needs a string",
		"Type 'a'\nEntr":     `line 3: unknown command "Entr"`,
		"Sleep soon":         `line 2: expected a time like 500ms or 2s, up to 24h, but got "soon"`,
		"Sleep -1s":          "line 2: expected a time",
		"Wait /(/":           "line 2: error parsing regexp",
		"Redact":             "line 2: expected a pattern",
		"Enter 1.5":          "line 2: the count 1.5",
		"Ctrl+Nope":          "line 2: Ctrl+Nope names no key",
		"Set Colums 3":       `line 2: unknown setting "Colums"`,
		"Set Rows 9999":      "line 2: Rows must be a number from 1 to 200",
		"Set Width 19000":    "line 2: 2108×30 cells are over the limit",
		"Set MarginFill .":   "line 2: MarginFill is a colour like #1a2b3c, or a picture: . is no file of at most 64 MiB",
		"Env A":              "line 2: expected Env",
		"Screenshot a.gif":   "line 2: a screenshot is",
		"Source main.tape":   "line 2: main.tape sources itself",
		"Source absent.tape": "main.tape: line 2: open absent.tape",
		"Source bad.tape":    `bad.tape: line 2: unknown command "Nope"`,

		strings.Repeat("#", maxSize): "over the limit of 1 MiB",
	} {
		if _, err := load(t, "# first\n"+text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.30q: got %v", text, err)
		}
	}
}

func transcribe(redactor *redact.Redactor, typing func(*Transcript)) string {
	transcript := &Transcript{Columns: 80, Rows: 24, Command: []string{"run", "it's"}}
	typing(transcript)
	return transcript.Text(time.Second, redactor)
}

func TestATranscriptRepeatsWhatWasTyped(t *testing.T) {
	const typed = "a\"b'c`d\\ 日本\r\r\x7f\b\n\t\x1b[Z\x1b[A\x1b[1;5C\x1b[3~\x1bOP\x1bx\x1b\x18\x03\x1c#"
	text := transcribe(redact.New(nil, nil), func(transcript *Transcript) {
		cut := strings.Index(typed, "本") + 1
		transcript.Add(0, []byte(typed[:cut]), false)
		transcript.Add(2*time.Second, []byte(typed[cut:]+"\x1b[<0;1;1M\x1b[5;1R\x1b]11;rgb:0/0/0\a\x1b[200~pasted\x1b[201~"), false)
	})
	if got := keysOf(t, text); got != `run 'it'\''s'`+"\r"+typed+"pasted" || !strings.Contains(text, "Sleep 2s\n") || !strings.Contains(text, mouseNote) {
		t.Errorf("got %q from\n%s", got, text)
	}
}

func TestATranscriptLeavesSecretsOut(t *testing.T) {
	patterns := []*regexp.Regexp{regexp.MustCompile(`/key-\d\d`), regexp.MustCompile(`acme\.corp`)}
	text := transcribe(redact.New(patterns, []string{"kettle"}), func(transcript *Transcript) {
		transcript.Redact = patterns
		transcript.Add(0, []byte("a ketx\x7f"), false)
		transcript.Add(time.Second, []byte("tle /key-12 b\r"), false)
		transcript.Add(time.Second, []byte("hunx\x7fter\r"), true)
		transcript.Answered()
		transcript.Add(time.Second, []byte("\rpasted ahead\r"), false)
		transcript.HideTypedAhead()
	})
	if got := keysOf(t, text); !strings.HasSuffix(got, "\ra   b\r\r\r\r") || strings.Count(text, hiddenNote) != 4 {
		t.Errorf("got %q from\n%s", got, text)
	}
	if !strings.Contains(text, `Redact /\/key-\d\d/`) || strings.Contains(text, "acme") {
		t.Errorf("the patterns in\n%s", text)
	}
}
