package tools

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cic/session/builtin/internal/page"
	"cic/session/internal/privacy"
)

const maxFrames = 100

type shot struct {
	picture []byte
	view    page.View
	label   string
	// url is the tab's, from before the picture was taken.
	url  string
	path []page.Point
}

type recording struct {
	running bool
	frames  []recorded
	// leftOut counts the frames in which something could not be covered.
	leftOut int
}

// recorded is a frame, the addresses of what it shows, and what was covered in it. Whoever exports it may be under other
// rules.
type recorded struct {
	gifFrame
	addresses, covered []string
}

// recordings holds each group's GIF in the making.
type recordings struct {
	mu      sync.Mutex
	byGroup map[string]recording
}

// change applies an edit, if there is one, and returns the result.
func (r *recordings) change(group string, edit func(*recording)) recording {
	r.mu.Lock()
	defer r.mu.Unlock()
	current := r.byGroup[group]
	if edit != nil {
		edit(&current)
	}
	r.byGroup[group] = current
	if !current.running && current.frames == nil {
		delete(r.byGroup, group)
	}
	return current
}

// addShot puts a picture of the call's tab in the group's recording, if one runs and the picture's sites can be told.
func (c *call) addShot(ctx context.Context, s shot) {
	if !c.recordings.change(c.Group, nil).running {
		return
	}
	addresses, err := c.tab.Pictures.Pictured(ctx)
	if err != nil {
		return
	}
	frame := recorded{gifFrame{JPEG: s.picture, Label: s.label}, append(addresses, s.url), privacy.From(ctx).Sought()}
	for _, p := range s.path {
		frame.Path = append(frame.Path, [2]float64{p.X / s.view.Width, p.Y / s.view.Height})
	}
	c.recordings.change(c.Group, func(current *recording) {
		if current.running {
			current.frames = append(current.frames[max(0, len(current.frames)+1-maxFrames):], frame)
		}
	})
}

// record adds the tab as it is now to the group's recording, if one runs. A page that cannot be drawn adds nothing.
func (c *call) record(ctx context.Context, text string) {
	if !c.recordings.change(c.Group, nil).running {
		return
	}
	// A label stops short of typed text and of a URL's query.
	text = privacy.From(ctx).Mask(text)
	label := page.Clip(text[:strings.IndexAny(text+"\n", "\"?\n")], 80)
	_ = c.tab.Do(ctx, func(ctx context.Context) error {
		url := c.tab.URL()
		picture, view, err := c.tab.Pictures.Screenshot(ctx, 1)
		if err == nil {
			c.addShot(ctx, shot{picture, view, label, url, c.path})
		} else if errors.Is(err, page.ErrLeftOut) {
			c.recordings.change(c.Group, func(r *recording) { r.leftOut++ })
		}
		return err
	})
}

type gifArgs struct {
	Action string `json:"action" required:"true" enum:"start_recording stop_recording export clear" doc:"Starting discards earlier frames. Exporting keeps them."`
	onTab
	Download bool   `json:"download" doc:"Save the GIF in cic's state directory, in place of returning it."`
	Filename string `json:"filename" doc:"The saved file's name, or an absolute path for a new file."`
	Options  struct {
		Clicks    bool    `json:"showClickIndicators" default:"true" doc:"Ring each click."`
		Drags     bool    `json:"showDragPaths" default:"true" doc:"Trace each drag."`
		Labels    bool    `json:"showActionLabels" default:"true" doc:"Name each action."`
		Progress  bool    `json:"showProgressBar" default:"true" doc:"Draw a progress bar."`
		Watermark bool    `json:"showWatermark" default:"false" doc:"Write cic in a corner."`
		Quality   float64 `json:"quality" default:"10" range:"1 30" doc:"Lower is better: 1 is up to 1280 pixels wide, and 30 up to 410."`
	} `json:"options" doc:"What export draws over the frames."`
}

func recordGIF(ctx context.Context, c *call, a gifArgs) error {
	switch a.Action {
	case "start_recording":
		c.recordings.change(c.Group, func(r *recording) { *r = recording{running: true} })
		c.record(ctx, "")
		c.say("Started recording browser actions for this tab group.")
	case "stop_recording":
		stopped := c.recordings.change(c.Group, func(r *recording) { r.running = false })
		c.say("Stopped recording. Captured %s.", count(len(stopped.frames), "frame"))
	case "clear":
		c.recordings.change(c.Group, func(r *recording) { *r = recording{} })
		c.say("Cleared the recording.")
	default:
		return c.exportGIF(ctx, a)
	}
	return nil
}

func (c *call) exportGIF(ctx context.Context, a gifArgs) error {
	var frames []gifFrame
	s, taken := privacy.From(ctx), c.recordings.change(c.Group, nil)
	for _, frame := range taken.frames {
		if slices.ContainsFunc(s.Sought(), func(name string) bool { return !slices.Contains(frame.covered, name) }) {
			taken.leftOut++
		} else if !s.Hides(frame.addresses...) {
			frame.Label = s.Mask(frame.Label)
			frames = append(frames, frame.gifFrame)
		}
	}
	if taken.leftOut > 0 {
		defer c.say("Left out: %s, in which something that must be hidden was moving, or had not been covered.", count(taken.leftOut, "frame"))
	}
	o := a.Options
	if len(frames) == 0 && taken.leftOut > 0 {
		return errors.New("no frame is left to export")
	} else if len(frames) == 0 {
		return errors.New("nothing has been recorded; use start_recording first")
	}
	gif, err := encodeGIF(ctx, frames, gifOptions{
		Clicks: o.Clicks, Drags: o.Drags, Labels: o.Labels, Progress: o.Progress, Watermark: o.Watermark, MaxWidth: int(1310 - 30*o.Quality),
	})
	what := "a GIF of " + count(len(frames), "frame")
	switch {
	case err != nil:
		return err
	case filepath.IsAbs(a.Filename):
		return c.deliver(saved{a.Filename}, what, "", "", gif)
	case a.Download:
		path, err := c.keep(cmp.Or(a.Filename, "recording.gif"), gif)
		if err == nil {
			c.say("Saved %s to %s", what, path)
		}
		return err
	}
	c.say("Exported %s", what)
	c.show("image/gif", gif)
	return nil
}
