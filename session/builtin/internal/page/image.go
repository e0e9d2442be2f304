package page

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"

	"golang.org/x/image/draw"

	"cic/session/browser"
	"cic/session/internal/privacy"
)

var errImageHidden = errors.New("BLOCKED_BY_POLICY: a rule covers the site of this image")

func formatOf(o browser.ImageOptions) string {
	if o.PNG {
		return "png"
	}
	return "jpeg"
}

// ElementImage returns an element's pixels, and leaves the page where it is. An image, a canvas or a video is copied
// wherever it lies. Anything else is cut out of a screenshot, and so must be in sight.
func (p *Pictures) ElementImage(ctx context.Context, ref string, options browser.ImageOptions) ([]byte, error) {
	e, err := p.frames.resolve(ref)
	if err != nil {
		return nil, err
	}
	var source string
	if err := p.frames.askAbout(ctx, e, &source, "imageSource"); err != nil {
		return nil, err
	}
	if privacy.From(ctx).Hides(source) {
		return nil, errImageHidden
	}
	var drawn struct {
		Data     []byte
		URL      string
		IsCanvas bool
	}
	err = p.frames.askAbout(ctx, e, &drawn, "drawImage", options, "")
	if drawn.IsCanvas && privacy.From(ctx).Seeks() {
		if _, now, err := p.scanForCover(ctx, Box{}); err != nil || now.holdsSecret {
			return nil, leftOut("the page holds a secret, and a canvas has no text to search")
		}
	}
	if privacy.From(ctx).Hides(drawn.URL) {
		return nil, errImageHidden
	}
	// No script may copy an image from another origin, but the debugger can get the file that the page has loaded.
	var file struct {
		Content       string
		Base64Encoded bool
	}
	if drawn.URL != "" && p.call(ctx, e.doc.session, "Page.getResourceContent", object{"frameId": e.doc.frameID, "url": drawn.URL}, &file) == nil && file.Base64Encoded {
		err = p.frames.askAbout(ctx, e, &drawn, "drawImage", options, file.Content)
	}
	if err != nil || drawn.Data != nil {
		return drawn.Data, err
	}
	return p.cutOut(ctx, ref, options)
}

func (p *Pictures) cutOut(ctx context.Context, ref string, options browser.ImageOptions) ([]byte, error) {
	box, err := p.frames.Box(ctx, ref)
	if err != nil {
		return nil, err
	}
	view, err := p.frames.View(ctx)
	if err != nil {
		return nil, err
	}
	if min(box.Width, box.Height) < 1 || !view.Holds(box.Point) || !view.Holds(Point{box.X + box.Width - 1, box.Y + box.Height - 1}) {
		return nil, fmt.Errorf("element %s has no pixels that can be copied, and is not in sight", ref)
	}
	screenshot, view, err := p.Screenshot(ctx, 1)
	if err != nil {
		return nil, err
	}
	return cropped(screenshot, view, box, options)
}

// cropped cuts a box out of a picture of the view.
func cropped(picture []byte, view View, box Box, options browser.ImageOptions) ([]byte, error) {
	whole, _, err := image.Decode(bytes.NewReader(picture))
	if err != nil {
		return nil, err
	}
	pixels := func(length float64) int { return int(length * float64(whole.Bounds().Dx()) / view.Width) }
	scale := min(1, float64(options.MaxWidth)/box.Width, float64(options.MaxHeight)/box.Height)
	part := image.NewRGBA(image.Rect(0, 0, max(1, int(box.Width*scale+0.5)), max(1, int(box.Height*scale+0.5))))
	draw.BiLinear.Scale(part, part.Bounds(), whole, image.Rect(pixels(box.X), pixels(box.Y), pixels(box.X+box.Width), pixels(box.Y+box.Height)), draw.Src, nil)
	return encodeImage(part, options.PNG)
}
