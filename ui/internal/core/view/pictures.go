package view

import (
	"slices"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/picture"
	"cic/ui/internal/display/terminal"
)

// Pictures lists the images on screen, each with its space on the screen.
func (e Env) Pictures() (all []picture.Placed) {
	for _, p := range e.Panes.Shown() {
		pane, pictured := p.Pane.(Pictured)
		if !pictured {
			continue
		}
		inner := p.Inner()
		for _, placed := range pane.Pictures(inner.W, inner.H) {
			placed.Space.X, placed.Space.Y = placed.Space.X+inner.X, placed.Space.Y+inner.Y
			all = append(all, placed)
		}
	}
	return all
}

// RenderPictures draws, in the background, each image that is not yet drawn as it is wanted.
func (e Env) RenderPictures() {
	pictures, screen := e.Pictures(), e.Display.Terminal
	if len(pictures) > 0 && !e.Display.pictured && screen.Advice != "" {
		e.askTmux() // the advice may have been followed
	}
	e.Display.pictured = len(pictures) > 0
	for _, placed := range pictures {
		image, recorded := placed.Image, e.Display.Recording
		// Half-blocks take decoding, which a live picture can spare as long as nothing shows them.
		wanted := picture.Request{
			Size: picture.Size{W: placed.Space.W, H: placed.Space.H}, Live: image.Live, Recorded: recorded,
			Blocks: !image.Live || recorded || e.Overlays.Covers(),
		}
		if image.Busy || image.Rendering.Serves(screen, wanted) {
			continue
		}
		image.Busy = true
		source := image.Source
		e.Loop.Spawn(func() func() {
			rendering := screen.Render(source, wanted)
			return func() { image.Rendering, image.Busy = rendering, false }
		})
	}
}

// Graphics lists the images that a graphics protocol is to draw over their half-blocks: those that nothing covers.
func (e Env) Graphics(covers ...draw.Rect) (graphics []terminal.Graphic) {
	if e.Display.Terminal.Protocol == picture.Blocks {
		return nil
	}
	for _, placed := range e.Pictures() {
		r, at := placed.Rendering, placed.Space
		if r.Graphic.Virtual {
			graphics = append(graphics, r.Graphic)
			continue
		}
		if r.Graphic.Draw == "" || r.Size != (picture.Size{W: at.W, H: at.H}) || placed.Cut {
			continue
		}
		at.W, at.H = r.Cells.W, r.Cells.H
		if !slices.ContainsFunc(covers, at.Overlaps) {
			r.Graphic.X, r.Graphic.Y = at.X, at.Y
			graphics = append(graphics, r.Graphic)
		}
	}
	return graphics
}
