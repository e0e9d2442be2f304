package browser

import (
	"bytes"
	"context"
	"encoding/base64"
	"encoding/json"
	"image"
	"strings"

	"cic/session"
)

// Value is all the text of a field or an editor.
type Value struct {
	Text string `json:"text"`
	// Rich is set when the text has formatting that Text does not show. An Edit keeps it.
	Rich bool `json:"rich"`
}

// Value reads the whole of a field or an editor, also where the page draws only a part. A password is refused.
func (b *Browser) Value(ctx context.Context, tab int64, ref string) (Value, error) {
	return readJSON[Value](ctx, b, Action{Verb: ReadValue, Tab: tab, Ref: ref})
}

// Prompt tells, as a poll, what a tab waits for: the report has a Dialog, or WantsFile, or neither.
func (b *Browser) Prompt(ctx context.Context, tab int64) (Report, error) {
	return b.Do(ctx, Action{Verb: ReadPrompt, Tab: tab, Poll: true})
}

// Download is a file that one of the group's tabs has downloaded, or is downloading.
type Download struct {
	ID   int64  `json:"id"`
	Tab  int64  `json:"tabId"`
	Name string `json:"name"`
	// Path is on the browser's machine. It is empty until the browser has chosen one.
	Path string `json:"path"`
	// State is in_progress, complete or interrupted.
	State string `json:"state"`
	// Received and Total count bytes. Total is 0 if the server has not told.
	Received int64 `json:"received"`
	Total    int64 `json:"total"`
}

// Downloads lists the group's downloads, oldest first, as a poll.
func (b *Browser) Downloads(ctx context.Context) ([]Download, error) {
	return readJSON[[]Download](ctx, b, Action{Verb: ReadDownloads, Poll: true})
}

// ImageOptions ask for an image's format and size. It is never enlarged, and zero means no limit.
type ImageOptions struct {
	// PNG asks for that format in place of JPEG.
	PNG       bool `json:"png"`
	MaxWidth  int  `json:"maxWidth"`
	MaxHeight int  `json:"maxHeight"`
}

// Image is a picture as the bridge encoded it.
type Image struct {
	// Data is a PNG or a JPEG.
	Data []byte
	// Width and Height count the image's pixels.
	Width, Height int
	// PageWidth and PageHeight are the size of what it shows, in the units of an Action's X and Y.
	PageWidth, PageHeight int
}

// Frame returns what a tab shows now, as a poll. On the built-in bridge, a watched tab then streams for as long as its
// frames are read. Other bridges take a screenshot, in a format and size of their own.
func (b *Browser) Frame(ctx context.Context, tab int64, options ImageOptions) (Image, error) {
	action := Action{Verb: ReadFrame, Tab: tab, Poll: true, image: options}
	if b.Lacks(ReadFrame) == "" {
		return imageIn(b.Do(ctx, action))
	}
	finished := b.watcher.Load().begin(action)
	action.Verb = Screenshot
	picture, err := imageIn(b.do(ctx, action))
	finished(err)
	return picture, err
}

// ElementImage returns the pixels of an image element, as a poll. The page is neither scrolled nor resized.
func (b *Browser) ElementImage(ctx context.Context, tab int64, ref string, options ImageOptions) (Image, error) {
	return imageIn(b.Do(ctx, Action{Verb: ReadImage, Tab: tab, Ref: ref, Poll: true, image: options}))
}

func imageIn(report Report, err error) (Image, error) {
	if err != nil {
		return Image{}, err
	}
	for _, part := range report.Result.Content {
		if part.Type != "image" {
			continue
		}
		data, err := base64.StdEncoding.DecodeString(part.Data)
		if err != nil {
			return Image{}, session.ToolError.Errorf("the image's base64 is damaged: %w", err)
		}
		size, _, err := image.DecodeConfig(bytes.NewReader(data))
		if err != nil {
			return Image{}, session.ToolError.Errorf("the image cannot be decoded: %w", err)
		}
		shown := struct{ Width, Height int }{size.Width, size.Height}
		_ = json.Unmarshal(report.Result.Meta["cic/shown"], &shown) // other bridges take a picture's own pixels
		return Image{data, size.Width, size.Height, shown.Width, shown.Height}, nil
	}
	return Image{}, session.ToolError.Errorf("the bridge sent no image")
}

func readJSON[T any](ctx context.Context, b *Browser, action Action) (value T, err error) {
	report, err := b.Do(ctx, action)
	if err != nil {
		return value, err
	}
	// A decoder stops after the value, and so passes over a sentence that may follow it.
	if err := json.NewDecoder(strings.NewReader(report.Text)).Decode(&value); err != nil {
		return value, session.Unknown.Errorf("%w: %w", session.ErrUnusable, err)
	}
	return value, nil
}

// Still is a host's answer to cic/film, beside the picture.
type Still struct {
	// Used is when the group last used a tab, in Unix milliseconds, and TabID is that tab.
	Used  int64
	TabID int
	// Missing says why there is no picture.
	URL, Missing string
	// Sum tells one picture from the next.
	Sum uint32
	// Clicks counts those in the tab, and Click is the place of the last.
	Clicks int
	Click  [2]float64
}
