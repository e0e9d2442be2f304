package browser

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"image"
	_ "image/jpeg" // the formats that screenshots come in
	_ "image/png"
	"strings"

	"cic/session"
	"cic/session/internal/password"
)

// Page is the outline of a tab's document.
type Page struct {
	// Tab is the tab as it was just before the outline was read.
	Tab      Tab
	Elements []Element
	// Truncated is set when the bridge cut the outline short.
	Truncated bool
}

// Element is one line of an outline.
type Element struct {
	Depth int
	Role  string
	Name  string
	// Ref is empty for something that cannot be acted on.
	Ref string
	// Type is an input's type, where the bridge shows it.
	Type        string
	Value       string
	Placeholder string
	Href        string
	// States holds words such as checked, unchecked, disabled, focused, expanded and multiline.
	// A checkbox has neither of the first two if the bridge does not tell.
	States  []string
	Options []Option
}

// IsPassword reports whether the element is a field whose value must not be seen.
func (e Element) IsPassword() bool {
	isRedacted := e.Value == "[redacted]" || e.Name == "[value redacted]"
	takesText := e.Type == "password" || e.Role == "textbox"
	return isRedacted || takesText && password.Field(e.Type, "", e.Name, e.Placeholder)
}

// NamesPassword reports whether words are what a password field is called.
func NamesPassword(words string) bool { return password.Name(words) }

// Option is one choice of a drop-down list.
type Option struct {
	Label string
	// Value is what Choose takes.
	Value    string
	Selected bool
}

// Outline reads the page of the action's tab, whatever its verb. The report tells of a dialog that is in the way.
func (b *Browser) Outline(ctx context.Context, action Action) (Page, Report, error) {
	// The address is read first: if the tab moves on in between, actions on these refs are refused, which is safe.
	group, err := b.Group(ctx)
	if err != nil {
		return Page{}, Report{}, session.NotSent.Errorf("cannot read the group: %w", err)
	}
	tab, found := group.Find(action.Tab)
	if !found {
		return Page{}, Report{}, session.NotSent.Errorf("the tab is no longer in the group")
	}
	if tab.Blank() {
		return Page{Tab: tab}, Report{}, nil
	}
	action.Verb = ReadOutline
	report, err := b.Do(ctx, action)
	if err != nil {
		return Page{Tab: tab}, report, err
	}
	return Page{tab, b.dialect.outline(report.Text), strings.Contains(report.Text, "\n[output truncated")}, report, nil
}

// Picture is a screenshot. Its pixels are the frame for ClickAt.
type Picture struct {
	image.Image
	Data []byte // as the bridge encoded it
}

const maxPixels = 100 << 20

// DecodePicture decodes an image part of a result.
func DecodePicture(part session.Part) (Picture, error) {
	data, err := base64.StdEncoding.DecodeString(part.Data)
	if err != nil {
		return Picture{}, fmt.Errorf("the image's base64 is damaged: %w", err)
	}
	if size, _, err := image.DecodeConfig(bytes.NewReader(data)); err == nil && size.Width*size.Height > maxPixels {
		return Picture{}, fmt.Errorf("the image, %d×%d, is over the limit of 100 megapixels", size.Width, size.Height)
	}
	decoded, _, err := image.Decode(bytes.NewReader(withoutPNGMetadata(data)))
	if err != nil {
		return Picture{}, fmt.Errorf("the image cannot be decoded: %w", err)
	}
	return Picture{decoded, data}, nil
}

// withoutPNGMetadata drops the chunks that do not affect the pixels. Browsers overlook a wrong checksum in those, so
// such files are in use, and Go refuses them.
func withoutPNGMetadata(data []byte) []byte {
	const signature = "\x89PNG\r\n\x1a\n"
	rest, isPNG := bytes.CutPrefix(data, []byte(signature))
	if !isPNG {
		return data
	}
	kept := []byte(signature)
	for len(rest) >= 12 {
		chunk := rest[:min(12+int64(binary.BigEndian.Uint32(rest)), int64(len(rest)))]
		if chunk[4] <= 'Z' || string(chunk[4:8]) == "tRNS" {
			kept = append(kept, chunk...)
		}
		rest = rest[len(chunk):]
	}
	return kept
}

// Picture takes a screenshot of a tab, as a poll.
func (b *Browser) Picture(ctx context.Context, id int64) (Picture, error) {
	report, err := b.Do(ctx, Action{Verb: Screenshot, Tab: id, Poll: true})
	if err != nil {
		return Picture{}, err
	}
	for _, part := range report.Result.Content {
		if part.Type == "image" {
			return DecodePicture(part)
		}
	}
	return Picture{}, session.ToolError.Errorf("the bridge sent no image")
}

// Entry is one console message or one network request.
type Entry struct {
	// ID is set for a request that ReadRequest can tell more about.
	ID     string
	Text   string
	Failed bool
}

// Entries reads a tab's console or network log, by ReadConsole or ReadNetwork.
func (b *Browser) Entries(ctx context.Context, verb Verb, id int64) ([]Entry, error) {
	report, err := b.Do(ctx, Action{Verb: verb, Tab: id})
	if err != nil {
		return nil, err
	}
	return b.dialect.entries(verb, report.Text), nil
}

// Elements reads the refs out of the result of a call that was made by hand. It returns nil unless the call read a page.
func (b *Browser) Elements(call session.Call, result *session.Result) []Element {
	action := Action{Verb: ReadOutline}
	calls, _ := b.spell(action)
	if len(calls) == 0 || calls[len(calls)-1].Tool != call.Tool || result == nil {
		return nil
	}
	report, _ := b.dialect.report(action, result)
	return b.dialect.outline(report.Text)
}
