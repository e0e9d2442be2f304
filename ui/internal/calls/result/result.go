// Package result shows what a call returned.
package result

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"strings"
	"unicode/utf8"

	"cic/session"
	"cic/session/browser"
	"cic/ui/internal/calls/history"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/pager"
)

// Content is a result, prepared for the screen.
type Content struct {
	lines  []pager.Line
	images []*picture.Image
	folded int
}

// Prepare lays a record out. It decodes images and indents JSON, so call it outside Update, on a copy.
func Prepare(record history.Record, raw, fullURLs bool) Content {
	var c Content
	add := func(role theme.Role, text string) { c.lines = append(c.lines, pager.Pretty(role, text, fullURLs)...) }
	if raw || record.Client != "" {
		add(theme.Heading, "Arguments")
		add(theme.Plain, string(record.Call.Args))
		add(theme.Heading, "\nResult")
	}
	switch {
	case record.Result != nil && raw:
		add(theme.Plain, string(record.Result.Raw))
	case record.Result != nil:
		// What these two return is data, though it comes as text.
		isData := record.Call.Tool == browser.CallPageTool || record.Call.Method == "resources/read"
		c.addParts(record.Result, isData, fullURLs)
	case record.Err != nil:
		add(theme.Bad, record.Err.Error())
	case record.Client != "":
		add(theme.Muted, "Another client made this call. Its result is not kept.")
	case record.Call.Private || record.Withheld:
		add(theme.Muted, "Done. The reply is not kept, since it may echo a password or a private URL.")
	case record.Dropped:
		add(theme.Muted, "This result has been let go, to bound memory.")
	}
	switch session.OutcomeOf(record.Err) {
	case session.Unknown:
		add(theme.Warning, "The request was sent and no usable reply came. The browser may have acted: look before you repeat it.")
	case session.NotSent:
		add(theme.Muted, "Nothing was sent, so it is safe to try again.")
	default:
		if hint := browser.Hint(record.Err); hint != "" {
			add(theme.Warning, hint)
		}
	}
	return c
}

func (c *Content) addParts(result *session.Result, isData, fullURLs bool) {
	layOut := pager.Pretty
	if isData {
		layOut = pager.Foldable
	}
	add := func(role theme.Role, text string) { c.lines = append(c.lines, layOut(role, text, fullURLs)...) }
	answer, trailers := browser.Fold(result)
	c.folded = len(trailers)
	role := theme.Plain
	if result.IsError {
		role = theme.Bad
	}
	for _, part := range answer {
		if part.Role != "" {
			add(theme.Heading, part.Role)
		}
		switch {
		case part.Type == "text" && sameJSON(part.Text, result.Structured): // a copy, for clients that know only text
		case part.Type == "text":
			add(role, part.Text)
		case part.Type == "image" || part.Data != "" && strings.HasPrefix(part.MIMEType, "image/"):
			if decoded, err := browser.DecodePicture(part); err != nil {
				add(theme.Bad, err.Error())
			} else {
				c.images = append(c.images, picture.FromPicture(decoded))
			}
		case part.Type == "resource_link" || part.Type == "resource":
			add(theme.Link, strings.Join(strings.Fields("→ "+part.Name+" "+part.URI+" "+part.MIMEType), " "))
			if part.Text != "" {
				add(role, part.Text)
			} else if part.Data != "" {
				addBlob(part, add)
			}
		default:
			add(theme.Muted, fmt.Sprintf("[%s %s]", part.Type, part.MIMEType))
		}
	}
	if result.Structured != nil {
		add(theme.Heading, "Structured content")
		c.lines = append(c.lines, pager.Foldable(theme.Plain, string(result.Structured), fullURLs)...)
	}
	if c.lines == nil && c.images == nil {
		add(theme.Muted, "The result is empty.")
	}
}

func sameJSON(text string, value json.RawMessage) bool {
	var a, b bytes.Buffer
	valid := value != nil && json.Compact(&a, []byte(text)) == nil && json.Compact(&b, value) == nil
	return valid && a.String() == b.String()
}

// addBlob shows a resource's bytes if they are text, and otherwise says how many there are.
func addBlob(part session.Part, add func(theme.Role, string)) {
	data, err := base64.StdEncoding.DecodeString(part.Data)
	switch {
	case err != nil:
		add(theme.Bad, "Its base64 is damaged.")
	case utf8.Valid(data) && bytes.IndexByte(data, 0) < 0:
		add(theme.Plain, string(data))
	default:
		add(theme.Muted, fmt.Sprintf("[%d bytes that are not text]", len(data)))
	}
}
