package tools

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	_ "image/jpeg" // for the size of a capture
	_ "image/png"
	"strings"

	"cic/session/builtin/internal/page"
	"cic/session/internal/tree"
)

func pictureTools() []*tool {
	return []*tool{
		define("screenshot", adjusts, capture,
			"Take a picture of the whole page, beyond the viewport, or of one element. A box that scrolls by itself is shown only as far as it is in sight. For a picture to click on, use computer."),
		define("save_pdf", adjusts, savePDF, "Print the page to a PDF."),
		define("gif_creator", adjusts, recordGIF,
			fmt.Sprintf("Record your group's actions as an animated GIF, one frame for each action or screenshot, up to the last %d.", maxFrames)),
	}
}

func dimensions(picture []byte) string {
	config, _, _ := image.DecodeConfig(bytes.NewReader(picture)) // the browser encoded it
	return fmt.Sprintf("%dx%d", config.Width, config.Height)
}

// present replies with a picture, under an ID that upload_image takes.
func (c *call) present(what, format string, picture []byte, note string) {
	c.say("Successfully captured %s (%s, %s) - ID: %s%s", what, dimensions(picture), format, c.screenshots.add(c.Group, picture), note)
	c.show("image/"+format, picture)
}

func (c *call) screenshot(ctx context.Context, a computerArgs) error {
	scale, url := cmp.Or(a.Scale, 1), c.tab.URL()
	picture, view, err := c.tab.Pictures.Screenshot(ctx, scale)
	if err != nil {
		return fmt.Errorf("error capturing screenshot: %w", err)
	}
	c.addShot(ctx, shot{picture: picture, view: view, url: url})
	note, whole := "", page.Box{Width: view.Width, Height: view.Height}
	if a.Format == "png" {
		picture, err = c.tab.Pictures.Capture(ctx, whole, scale, a.Format)
		if err != nil {
			return err
		}
	}
	if frame := fmt.Sprintf("%.0fx%.0f", view.Width, view.Height); frame != dimensions(picture) {
		config, _, _ := image.DecodeConfig(bytes.NewReader(picture))
		note = fmt.Sprintf(" — %.2g-scale view; coordinate frame: %s.", float64(config.Width)/view.Width, frame)
	}
	if a.Refs {
		var legend string
		picture, legend, err = c.withRefs(ctx, picture, whole)
		if err != nil {
			return err
		}
		note += legend
	}
	return c.presentAndKeep("screenshot", picture, note, a.SaveToDisk)
}

// withRefs draws the refs of the controls on a picture of an area, and lists them.
func (c *call) withRefs(ctx context.Context, picture []byte, area page.Box) (marked []byte, legend string, err error) {
	content, err := c.tab.Reader.Tree(ctx, "", page.TreeOptions{Roles: true, InteractiveOnly: true, Region: &page.Region{Area: &area, Marks: true}})
	if err != nil {
		return nil, "", err
	}
	drawn := map[string]bool{}
	for _, mark := range content.Marks {
		drawn[fmt.Sprint("ref_", mark.Ref)] = true
	}
	lines := []string{"", "A label N stands for ref_N:"}
	for line := range tree.Lines(content.Root) {
		if drawn[line.Ref] {
			lines = append(lines, line.Head())
		}
	}
	marked, err = page.DrawMarks(picture, area, content.Marks)
	return marked, strings.Join(lines, "\n"), err
}

func (c *call) presentAndKeep(what string, picture []byte, note string, keep bool) error {
	_, format, _ := image.DecodeConfig(bytes.NewReader(picture)) // the browser encoded it
	if keep {
		path, err := c.keep("screenshot."+strings.Replace(format, "jpeg", "jpg", 1), picture)
		if err != nil {
			return err
		}
		note += "\nSaved to " + path
	}
	c.present(what, format, picture, note)
	return nil
}

func (c *call) zoom(ctx context.Context, a computerArgs) error {
	if a.Region == nil {
		return errors.New("zoom needs a region")
	}
	view, err := c.tab.Frames.View(ctx)
	if err != nil {
		return err
	}
	box := page.Box{Point: page.Point{X: a.Region[0], Y: a.Region[1]}, Width: a.Region[2] - a.Region[0], Height: a.Region[3] - a.Region[1]}
	if min(box.X, box.Y, box.Width-1, box.Height-1) < 0 || a.Region[2] > view.Width || a.Region[3] > view.Height {
		return fmt.Errorf("the region %v is no rectangle within the viewport of %.0fx%.0f", a.Region, view.Width, view.Height)
	}
	const maxZoom = 4
	picture, err := c.tab.Pictures.Capture(ctx, box, min(maxZoom, view.Width/box.Width, view.Height/box.Height)*cmp.Or(a.Scale, 1), "jpeg")
	if err != nil {
		return err
	}
	return c.presentAndKeep(fmt.Sprintf("zoomed screenshot of region %v", a.Region), picture, "", a.SaveToDisk)
}

// picked names an element in one of three ways.
type picked struct {
	Ref      string `json:"ref" doc:"An element, from read_page or find."`
	Selector string `json:"selector" doc:"A CSS selector, in place of ref. The first match in any frame or shadow root counts."`
	targeted
}

func (c *call) pick(ctx context.Context, p picked) (ref string, err error) {
	if p.Ref != "" || p.Selector == "" {
		return p.Ref, nil
	}
	return c.tab.Reader.Match(ctx, p.Selector)
}

type captureArgs struct {
	onTab
	picked
	Format string `json:"format" enum:"jpeg png" default:"\"jpeg\"" doc:"The picture's format."`
	saved
	Refs bool `json:"refs" doc:"Frame each control, label it with the number of its ref, and list them."`
}

func capture(ctx context.Context, c *call, a captureArgs) error {
	return c.tab.Do(ctx, func(ctx context.Context) error {
		what, note := "the whole page", ""
		ref, err := c.pick(ctx, a.picked)
		if err == nil && ref != "" {
			what, err = c.element(ref), c.tab.Input.Reveal(ctx, ref)
		}
		if err != nil {
			return err
		}
		box, err := c.tab.Frames.Box(ctx, ref)
		if err != nil {
			return err
		}
		if ref != "" {
			part, by, err := c.tab.Frames.Unclipped(ctx, ref)
			if err != nil {
				return err
			}
			if by != "" {
				note = fmt.Sprintf(" — cut from %.0fx%.0f: element %s, which it lies in, hides the rest. Scroll that to see more.", box.Width, box.Height, by)
				box = part
			}
		}
		if max(box.Width, box.Height) > page.MaxPictureSide {
			note += fmt.Sprintf(" — cut from %.0fx%.0f.", box.Width, box.Height)
			box.Width, box.Height = min(box.Width, page.MaxPictureSide), min(box.Height, page.MaxPictureSide)
		}
		scroller, hidden, err := c.tab.Pictures.HiddenByScroller(ctx, ref)
		if err != nil {
			return err
		}
		if scroller != "" {
			note += fmt.Sprintf(" — cut: element %s scrolls by itself, and %d pixels of it are not shown. Scroll it for the rest.", scroller, hidden)
		}
		picture, err := c.tab.Pictures.Capture(ctx, box, 1, a.Format)
		if err == nil && a.Refs {
			var legend string
			picture, legend, err = c.withRefs(ctx, picture, box)
			note += legend
		}
		if err != nil {
			return err
		}
		if a.Path != "" {
			return c.deliver(a.saved, fmt.Sprintf("a picture of %s (%s)%s", what, dimensions(picture), note), "", "", picture)
		}
		c.present(what, a.Format, picture, note)
		return nil
	})
}

type pdfArgs struct {
	onTab
	Paper     string `json:"paper" enum:"a4 a3 letter legal" default:"\"a4\"" doc:"The size of a sheet."`
	Landscape bool   `json:"landscape" doc:"Turn the sheet on its side."`
	saved
}

func savePDF(ctx context.Context, c *call, a pdfArgs) error {
	inches := map[string][2]float64{"a4": {8.27, 11.69}, "a3": {11.69, 16.54}, "letter": {8.5, 11}, "legal": {8.5, 14}}[a.Paper]
	return c.tab.Do(ctx, func(ctx context.Context) error {
		pdf, err := c.tab.PDF(ctx, page.Paper{Width: inches[0], Height: inches[1], Landscape: a.Landscape})
		if err != nil {
			return err
		}
		return c.deliver(a.saved, "the page as a PDF", "page.pdf", "application/pdf", pdf)
	})
}
