//go:build unix

package builtin

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func (s *site) servePDF(path string, file []byte) string {
	s.HandleFunc(path, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Security-Policy", "default-src 'none'")
		_, _ = w.Write(file)
	})
	return s.url + path
}

// readPDF opens one, and asks for its text for as long as the host is reading it.
func (c *client) readPDF(url string) string {
	c.Helper()
	c.do("navigate", args{"url": url})
	for {
		if text := c.try("get_page_text", nil).text(); !strings.Contains(text, "still being read") {
			return text
		}
	}
}

func TestAPDFIsRead(t *testing.T) {
	t.Parallel()
	prose := strings.Repeat("The kettle boils, and its lid rattles. ", 5)
	s := serve(t, map[string]string{"/": `<meta charset=utf-8><title>Manual</title><body style="font:16px serif"><h1>Kettles</h1><p>` + prose +
		`<p>It holds 10<sup>12</sup> drops of H<sub>2</sub>O.<pre style="position:relative">if hot:` + "\n" + `    pour(tea)</pre>
		<div style="columns:2"><p style="margin:0;break-after:column">Left one<br>Left two<p style="margin:0">Right one<br>Right two</div>
		<div style="break-before:page;height:99px;background:red;print-color-adjust:exact"><input aria-label=Note></div>`,
		"/framed": `<p>Around</p><iframe src="/a.pdf"></iframe>`})
	c := open(t, s.url)
	file := c.try("save_pdf", nil).Content[1].Resource.Blob
	cfg := shared
	cfg.Group = t.Name()
	a := c.guardedAgent(cfg, nil, "LID=its lid rattles")
	a.on("form_input", args{"ref": c.ref("Note"), "value": "{{secret:LID}}"}, "Set text value")
	text := c.readPDF(s.servePDF("/a.pdf", file))
	c.holds(text, "Title: Manual", "Page 1 of 2\n\nKettles\n\n"+strings.Repeat("The kettle boils, and {{secret:LID}}. ", 4))
	c.holds(text, "10^12 drops of H_2O.\nif hot:\n    pour(tea)\nLeft one\nLeft two\nRight one\nRight two", "Page 2 of 2\n\nThis page holds no text")
	c.do("read_page", args{"filter": "all"}, `"It holds 10^12 drops of H_2O."`)
	c.lacks(text, "rattles")
	c.do("navigate", args{"url": s.url + "/framed"})
	eventually(t, "the frame's text", func() bool { return strings.Contains(c.try("get_page_text", nil).text(), "Right two") })
}

// blankPDF has one page with nothing on it, and more entries for its trailer.
func blankPDF(trailer string) []byte {
	return fmt.Appendf(nil, "%%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj\n"+
		"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R%s>>", trailer)
}

func TestAPDFSaysWhyItHasNoText(t *testing.T) {
	t.Parallel()
	s, sent := serve(t, map[string]string{"/": ""}), make(chan bool, 1)
	s.HandleFunc("/once.pdf", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		select {
		case sent <- true:
			_, _ = w.Write(blankPDF(""))
		default:
			fmt.Fprint(w, "Sign in")
		}
	})
	scan, key := filepath.Join(t.TempDir(), "a scan.pdf"), strings.Repeat("ab", 32)
	check(t, os.WriteFile(scan, blankPDF(""), 0o600))
	locked := blankPDF(fmt.Sprintf("/ID[<01><01>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O<%s>/U<%[1]s>>>", key))
	c := open(t, s.url)
	for url, want := range map[string]string{
		"file://" + scan:                  "Its pages are pictures",
		s.servePDF("/locked.pdf", locked): "locked with a password",
		s.url + "/once.pdf":               "the site sends something else",
	} {
		c.holds(c.readPDF(url), want)
	}
}
