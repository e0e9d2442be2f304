//go:build unix

package e2e

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const scriptedPage = "https://shop.example/cart"

var usersTab = scriptedTab{7, "Inbox", "https://mail.example/inbox?token=secret"}

func TestWithTabUsesOnlyItsOwnTab(t *testing.T) {
	s, b := scriptedSandbox(t)
	same(t, "stdout", s.run("with-tab", scriptedPage, "t", `{"n":1.10}`).stdout, `t got {"n":1.10,"tabId":1001}`+"\n")
	same(t, "with no group", b.methods(),
		"initialize notifications/initialized tabs_context_mcp tabs_context_mcp navigate t tabs_context_mcp tabs_close_mcp")
	same(t, "opening", b.received("tabs_context_mcp")[1], `{"createIfEmpty":true}`)

	b.setTabs(usersTab)
	s.run("with-tab", scriptedPage, "computer", "text=5", "--json").expect(t, 0, `{\"text\":\"5\",\"tabId\":1002}`, "")
	same(t, "the group", fmt.Sprint(b.group()), fmt.Sprint([]scriptedTab{usersTab}))
	s.run("with-tab", scriptedPage, "t", "--keep-tab").expect(t, 0, "t got", "tab 1003 was left open")
	same(t, "tabs", len(b.group()), 2)
}

func TestWithTabFailures(t *testing.T) {
	t.Parallel()
	refuse := func(r *request) { r.fail("no") }
	garble := func(r *request) { r.text("something else") }
	type handlers map[string]func(*request)
	for name, c := range map[string]struct {
		on         handlers
		exit, tabs int
		message    string
	}{
		"create refused":     {handlers{"tabs_create_mcp": refuse}, 1, 1, ""},
		"created without id": {handlers{"tabs_create_mcp": garble}, 2, 1, "no id"},
		"group garbled":      {handlers{"tabs_context_mcp": garble}, 2, 1, "unusable"},
		"navigate refused":   {handlers{"navigate": refuse}, 1, 1, ""},
		"navigate lost":      {handlers{"navigate": (*request).die}, 2, 2, "tab 1001 was left open"},
		"tool error":         {handlers{"t": refuse}, 1, 1, ""},
		"unknown outcome":    {handlers{"t": func(r *request) { r.result("{}") }}, 2, 2, "tab 1001 was left open"},
		"bridge then gone":   {handlers{"navigate": func(r *request) { r.text("Navigated"); r.die() }}, 2, 2, "tab 1001"},
		"close refused":      {handlers{"tabs_close_mcp": refuse}, 0, 2, "cic: tab 1001 may still be open: no"},
		"both refused":       {handlers{"t": refuse, "tabs_close_mcp": refuse}, 1, 2, "error; tab 1001 may still be open: no"},
	} {
		t.Run(name, func(t *testing.T) {
			s, b := scriptedSandbox(t)
			b.setTabs(usersTab)
			for tool, handler := range c.on {
				b.on(tool, handler)
			}
			s.run("with-tab", scriptedPage, "t", "--retries", "2").expect(t, c.exit, "", c.message)
			same(t, "tabs", len(b.group()), c.tabs)
			same(t, "the user's tab", b.group()[0], usersTab)
			same(t, "attempts", len(b.children()), 1)
		})
	}
}

func TestWithTabLeavesATabThatIsUnsafeToClose(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.on("t", func(r *request) { b.setTabs(append(b.group(), usersTab)...); r.text("done") })
	s.run("with-tab", scriptedPage, "t").expect(t, 0, "done", "tab 1001 was left open: it is the first")
	b.on("t", func(r *request) { b.on("tabs_context_mcp", func(r *request) { r.text("?") }); r.text("done") })
	s.run("with-tab", scriptedPage, "t").expect(t, 0, "done", "tab 1002 may still be open: the group could not be read")
	same(t, "closes", len(b.received("tabs_close_mcp")), 0)
}

func TestOutputWritesOnlyAWholeImage(t *testing.T) {
	s, b := scriptedSandbox(t)
	var picture bytes.Buffer
	s.check(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	part := func(data []byte, mediaType string) string {
		return fmt.Sprintf(`{"type":"image","mimeType":%q,"data":%q}`, mediaType, base64.StdEncoding.EncodeToString(data))
	}
	answer := func(parts string) { b.on("t", func(r *request) { r.result(`{"content":[` + parts + `]}`) }) }
	file, whole := s.write("out/shot.jpg", "earlier"), part(picture.Bytes(), "image/png")
	content := func() string { data, _ := os.ReadFile(file); return string(data) }

	for message, parts := range map[string]string{
		"no image":    `{"type":"text","text":"x"}`,
		"2 images":    whole + "," + whole,
		"base64":      `{"type":"image","data":"iVBORw0KG"}`,
		"first bytes": part([]byte("<svg/>"), "image/png"),
		"declared as": part(picture.Bytes(), "image/jpeg"),
		"IEND":        part(picture.Bytes()[:picture.Len()-1], "image/png"),
	} {
		answer(parts)
		s.bothWays(64, message, "call", "t", "--output", file)
	}
	b.on("t", func(r *request) { r.fail("no") })
	s.bothWays(1, "", "call", "t", "--output", file)
	same(t, "the file after failures", content(), "earlier")

	answer(whole)
	report := fmt.Sprintf("%d bytes of image/png to %s, though the name suggests image/jpeg", picture.Len(), file)
	s.run("with-tab", scriptedPage, "t", "--output", file).expect(t, 0, "[image]", report)
	same(t, "the file", content(), picture.String())
	left, _ := filepath.Glob(s.path("out/*"))
	same(t, "files", strings.Join(left, " "), file)
}
