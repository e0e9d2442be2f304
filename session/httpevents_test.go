package session

import (
	"encoding/base64"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

// FuzzEvents sends a text as an event, in the ways that servers write one, behind any other events.
func FuzzEvents(f *testing.F) {
	f.Add("", `{"id":1}`, false, false)
	f.Add("", `{"id":1}`, false, true)
	f.Add(": ping\n\nid: 7\nretry: 50\nevent: message\ndata: x", "{\n \"data: a\":\n\n1}", true, false)
	f.Fuzz(func(t *testing.T, earlier, text string, crlf, byteOrderMark bool) {
		text = strings.TrimSpace(strings.ReplaceAll(text, "\r", ""))
		if text == "" {
			return
		}
		stream := "data: " + strings.ReplaceAll(text, "\n", "\ndata: ") + "\n\n"
		if crlf {
			stream = strings.ReplaceAll(stream, "\n", "\r\n")
		}
		if earlier != "" {
			stream = earlier + "\n\n" + stream
		}
		if byteOrderMark {
			stream = "\ufeff" + stream
		}
		var got []string
		err := new(events).read(iotest.OneByteReader(strings.NewReader(stream)), func(data []byte) bool {
			got = append(got, string(data))
			return true
		})
		if err != nil || len(got) == 0 || got[len(got)-1] != text || slices.Contains(got, "") {
			t.Errorf("%q gave %q (%v)", stream, got, err)
		}
	})
}

func FuzzHeaderValue(f *testing.F) {
	for _, text := range []string{"plain", " é\r\nHost: x", "=?base64?YQ==?=", "=?base64?="} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		value := headerValue(text)
		decoded := value
		if encoded, opens := strings.CutPrefix(value, "=?base64?"); opens && strings.HasSuffix(value, "?=") {
			data, _ := base64.StdEncoding.DecodeString(strings.TrimSuffix(encoded, "?="))
			decoded = string(data)
		}
		if decoded != text || value != strings.TrimSpace(value) || strings.ContainsFunc(value, func(r rune) bool { return r < ' ' || r > '~' }) {
			t.Errorf("%q became %q", text, value)
		}
	})
}
