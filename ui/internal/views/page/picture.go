package page

import (
	"cmp"
	"context"
	"errors"
	"image"
	"time"

	tea "github.com/charmbracelet/bubbletea"

	"cic/session/browser"
	"cic/session/guard"
	"cic/ui/internal/core/status"
	"cic/ui/internal/core/view"
	"cic/ui/internal/desktop/clip"
	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/document/words"
)

// recordedSide bounds the real picture that a recording shows. A film of the browser has the same, and shares the stream.
const recordedSide = 1600

// These space the frames of a stream that the cockpit has to decode and draw itself.
const blocksInterval, sixelInterval = time.Second / 15, time.Second / 20

// picturePane shows a page's picture, live, and passes the mouse on to the page. It also fetches the images in the laid-out page.
type picturePane struct {
	env   view.Env
	panes *panes
	actor *actor
	// tab is the tab as it was when the button went down. size is that of what the picture shows, in the page's own units.
	tab   browser.Tab
	size  image.Point
	image *picture.Image
	// advice stands in for the picture when there is none.
	advice string
	// space is the size of the pane, and asked what the last frame was asked for with.
	space picture.Size
	asked browser.ImageOptions
	// failed stops the asking after a screenshot has failed. Another try would hold up the bridge again, so it waits for a key.
	failed   bool
	reading  bool
	throttle throttle
	// pictured is how many actions there had been when a picture was last asked for.
	pictured int
	// pressed is where the mouse's button went down, while it is.
	pressed *image.Point
	// recorded says that the pictures were asked for with what must be hidden covered.
	recorded bool
}

// uncovered marks a call for a picture as one for the person's own eyes, unless the screen is being recorded.
func uncovered(ctx context.Context, recorded bool) context.Context {
	if recorded {
		return ctx
	}
	return guard.LiveView(ctx)
}

// followRecording drops the pictures at hand when a recording starts or stops.
func (s *picturePane) followRecording() {
	if now := s.env.Display.Recording; now != s.recorded {
		s.recorded = now
		s.clear()
		clear(s.panes.reader.Images)
	}
}

func (s *picturePane) restart() { s.reading, s.failed, s.asked = false, false, browser.ImageOptions{} }

func (s *picturePane) clear() {
	s.image, s.advice, s.size = nil, "", image.Point{}
	s.retry()
}

func (s *picturePane) retry() { s.failed, s.asked = false, browser.ImageOptions{} }

func (s *picturePane) streams() bool { return s.env.Link.Browser().Lacks(browser.ReadFrame) == "" }

// pageChanged has the picture follow at once, on a bridge that sends no frames of its own accord.
func (s *picturePane) pageChanged(actions int) {
	if !s.streams() && actions != s.pictured {
		s.pictured, s.asked = actions, browser.ImageOptions{}
	}
}

// optionsFor asks for no more pixels than so many cells can show.
func (s *picturePane) optionsFor(cells picture.Size) browser.ImageOptions {
	terminal := s.env.Display.Terminal
	most := terminal.Pixels(cells)
	return browser.ImageOptions{PNG: terminal.Protocol == picture.Kitty, MaxWidth: most.X, MaxHeight: most.Y}
}

func (s *picturePane) update() {
	env, l := s.env, s.env.Link
	s.followRecording()
	if s.reading || !l.CanPollPage() {
		return
	}
	if !env.Panes.OnScreen(view.PicturePane) {
		s.asked = browser.ImageOptions{}
		s.fetchImage()
		return
	}
	env.Panes.Fit()
	options := s.optionsFor(s.space)
	if env.Display.Recording {
		options = browser.ImageOptions{MaxWidth: recordedSide, MaxHeight: recordedSide}
	}
	rendering := s.image != nil && (s.image.Busy || s.image.Rendering.Outdated)
	switch {
	case s.failed || rendering:
	case options != s.asked, l.Notices().Pending(browser.FrameChanged) && s.throttle.allows(env.Loop):
		s.fetchFrame(options)
	default:
		s.fetchImage()
	}
}

func (s *picturePane) fetchFrame(options browser.ImageOptions) {
	l := s.env.Link
	b, notices, tab, started := l.Browser(), l.Notices(), l.Current(), time.Now()
	recorded := s.recorded
	s.reading, s.asked = true, options
	l.Spawn(func(ctx context.Context) func() {
		notices.Clear(browser.FrameChanged)
		frame, err := b.Frame(uncovered(ctx, recorded), tab.ID, options)
		return func() {
			s.reading = false
			switch protocol := s.env.Display.Terminal.Protocol; {
			case protocol == picture.Kitty || protocol == picture.ITerm2: // which take the browser's own encoding
			case s.streams():
				s.throttle.owe(map[string]time.Duration{picture.Blocks: blocksInterval, picture.Sixel: sixelInterval}[protocol])
			default:
				s.throttle.spend(time.Since(started))
			}
			if tab.ID == l.Current().ID && recorded == s.env.Display.Recording {
				s.show(frame, err)
			}
		}
	})
}

func (s *picturePane) show(frame browser.Image, err error) {
	if errors.Is(err, guard.ErrPaused) && s.image != nil {
		return
	}
	if err != nil {
		s.image, s.failed = nil, !s.streams()
		s.advice = "No picture. " + status.Explain(err) + s.env.Say("\n\n{read} tries again.")
		return
	}
	taken := picture.New(picture.Source{Data: frame.Data, Pixels: image.Pt(frame.Width, frame.Height)})
	taken.Live = true
	if s.image != nil {
		taken.Replace(s.image)
	}
	s.image, s.size = taken, image.Pt(frame.PageWidth, frame.PageHeight)
}

// fetchImage gets the pixels of one image that the laid-out page has in sight.
func (s *picturePane) fetchImage() {
	l := s.env.Link
	if s.panes.asOutline || !s.env.Panes.OnScreen(view.PagePane) {
		return
	}
	s.env.Panes.Fit()
	n, cells := s.panes.reader.MissingImage()
	if n == nil {
		return
	}
	b, tab, options, images := l.Browser(), s.panes.tab().ID, s.optionsFor(cells), s.panes.reader.Images
	recorded := s.recorded
	s.reading, images[n.ID] = true, nil
	l.Spawn(func(ctx context.Context) func() {
		pixels, err := b.ElementImage(uncovered(ctx, recorded), tab, n.Ref, options)
		return func() {
			s.reading = false
			if err == nil && recorded == s.env.Display.Recording { // or else its text will do
				images[n.ID] = picture.New(picture.Source{Data: pixels.Data, Pixels: image.Pt(pixels.Width, pixels.Height)})
			}
		}
	})
}

// save takes a screenshot of its own, since a frame is only as large as the pane.
func (s *picturePane) save() {
	env := s.env
	b, tab := env.Link.Browser(), env.Link.Current().ID
	env.Link.Jobs().Do("Taking a picture", func(ctx context.Context) func() {
		taken, err := b.Picture(ctx, tab)
		if err != nil {
			return func() { env.Link.Fail(err) }
		}
		return func() { clip.SaveImage(env, taken.Data) }
	})
}

// Fit implements view.Pane.
func (s *picturePane) Fit(width, height int) {
	s.space = picture.Size{W: width, H: height}
	content, display := s.panes.reader.Content(), s.env.Display
	// A recording has the real picture in the place of the half-blocks.
	blurred := s.image != nil && s.image.Rendering.OnlyBlocks() && !display.Recording
	hasBoxes := content != nil && !content.Lifted()
	if !blurred || !hasBoxes || s.size.X*s.size.Y == 0 {
		s.panes.words.clear()
		return
	}
	cells := s.image.Rendering.Cells
	s.panes.words.lay(content, words.Options{Window: s.size, Cells: image.Pt(cells.W, cells.H), ShortURLs: !display.FullURLs})
}

// searchablePicture is the picture as a pane that can be searched.
type searchablePicture struct {
	*picturePane
	*pictureWords
}

// Move scrolls the page itself, since a picture has nothing more to show.
func (s *picturePane) Move(rows int) { s.actor.scroll(max(-1, min(rows, 1)), s.size) }

// Pictures implements view.Pictured.
func (s *picturePane) Pictures(width, height int) []picture.Placed {
	if s.image == nil {
		return nil
	}
	return []picture.Placed{{Image: s.image, Space: draw.Rect{W: width, H: height}}}
}

// View implements view.Pane.
func (s *picturePane) View(f draw.Frame) (title, note string, lines []string) {
	title = f.Paint(theme.Strong, "Picture")
	if s.image == nil {
		return title, "", f.Paragraph(theme.Muted, guard.Text(guard.ShortURLs(s.advice)))
	}
	lines, note = s.image.View(f.H), cmp.Or(s.env.Display.Terminal.Advice, "a click here clicks the page")
	if w := &s.panes.words; w.sheet != nil {
		lines = w.sheet.Paint(f.Theme, s.image.Rendering, w.marks())[:len(lines)]
		if w.query != "" {
			note = draw.Count(w.Len(), "place") + " in sight"
		}
	}
	return title + f.Paint(theme.Muted, " · "+f.Address(s.panes.tab().URL)), notes(s.panes.reader.Remark, note), lines
}

// Mouse implements view.Pointed.
func (s *picturePane) Mouse(event tea.MouseMsg) {
	if s.image == nil {
		return
	}
	at, inside := s.image.Point(event.X, event.Y, s.size)
	switch from := s.pressed; {
	case view.Wheel(event) != 0:
		s.wheel(at, view.Wheel(event))
	case event.Action == tea.MouseActionPress && event.Button == tea.MouseButtonRight:
		if s.panes.onWords() && s.panes.words.rest(image.Pt(event.X, event.Y)) {
			s.env.Run(s.env.Actions.Get("right-click"))
		}
	case event.Action == tea.MouseActionPress && inside:
		s.pressed, s.tab = &at, s.panes.tab()
	case event.Action != tea.MouseActionRelease || from == nil:
	case at == *from:
		if cell := image.Pt(event.X, event.Y); s.panes.words.rest(cell) {
			at = s.panes.words.sheet.Aim(cell, at)
		}
		s.point(browser.Action{Verb: browser.ClickAt, X: at.X, Y: at.Y}, "Clicked in the picture")
	default:
		by := at.Sub(*from)
		s.point(browser.Action{Verb: browser.Drag, X: from.X, Y: from.Y, DX: by.X, DY: by.Y}, "Dragged in the picture")
	}
}

func (s *picturePane) point(action browser.Action, done string) {
	s.pressed = nil
	if reason := s.env.Link.NeedsTab(action.Verb)(); reason != "" {
		s.env.Status.Warn("the mouse in the picture: " + reason)
		return
	}
	action.Tab, action.PageURL = s.tab.ID, s.tab.URL
	s.actor.do(operation{Action: action, done: done})
}

func (s *picturePane) wheel(at image.Point, direction int) {
	const notch = 120
	l := s.env.Link
	switch {
	case l.NeedsTab(browser.Wheel)() != "":
		s.actor.scroll(direction, s.size)
	case !l.Jobs().Backlog():
		s.actor.quietly("Scrolling", browser.Action{Verb: browser.Wheel, Tab: l.Current().ID, X: at.X, Y: at.Y, DY: direction * notch})
	}
}
