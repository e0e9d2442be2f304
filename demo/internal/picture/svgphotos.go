package picture

import (
	"encoding/base64"
	"fmt"
	"image"
	"maps"
	"slices"
	"strings"
	"time"

	"cic/demo/internal/look"
	"cic/demo/internal/screen"
)

// svgPhotos is the part of an SVG's state that is no text.
type svgPhotos struct {
	// ids names the pictures that are showing. Each is written once, and then used by its name.
	ids    map[*screen.Picture]int
	lastID int
	// layers are the pictures and then the pointer, each as markup, and when that began to show.
	layers [2]struct {
		markup string
		since  time.Duration
	}
	// pointers waits for the end, to lie over every picture.
	pointers strings.Builder
}

func dataURI(p *screen.Picture) string {
	_, format := measure(p)
	return "data:image/" + format + ";base64," + base64.StdEncoding.EncodeToString(p.Data)
}

func (s *SVG) addPhotos(at time.Duration, frame *screen.Frame, photos []photo) {
	page, pointer := s.window.page(), ""
	if place := fitted(frame.Page.Picture, page); !place.Empty() {
		photos = append(photos, photo{frame.Page.Picture, page, []image.Rectangle{page}})
		pointer = s.pointer(frame.Pointer, place)
	}
	maps.DeleteFunc(s.ids, func(p *screen.Picture, _ int) bool {
		return !slices.ContainsFunc(photos, func(shown photo) bool { return shown.picture == p })
	})
	var markup strings.Builder
	for _, p := range photos {
		if s.ids[p.picture] == 0 {
			s.lastID++
			s.ids[p.picture] = s.lastID
			s.printf("\n"+`<defs><image id="p%d" width="1" height="1" preserveAspectRatio="none" href="%s"/></defs>`, s.lastID, dataURI(p.picture))
		}
		place := fitted(p.picture, p.area)
		fmt.Fprintf(&markup, `<g style="clip-path:path('%s') view-box"><use href="#p%d" transform="translate(%d %d) scale(%d %d)"/></g>`,
			pathOf(p.parts), s.ids[p.picture], place.Min.X, place.Min.Y, place.Dx(), place.Dy())
	}
	s.changeLayer(0, markup.String(), at)
	s.changeLayer(1, pointer, at)
}

func (s *SVG) pointer(pointer screen.Pointer, page image.Rectangle) (markup string) {
	if !pointer.Shown {
		return ""
	}
	tip := tipOf(pointer, page)
	if pointer.Ripple > 0 {
		markup = fmt.Sprintf(`<circle cx="%d" cy="%d" r="%.1f" fill="none" stroke="%s" stroke-width="3"/>`, tip.X, tip.Y, rippleRadius(pointer), look.Hex(s.window.rippleColour()))
	}
	markup += `<polygon stroke="#fff" stroke-width="1.5" points="`
	for _, corner := range arrow {
		markup += fmt.Sprintf("%g,%g ", float32(tip.X)+corner[0], float32(tip.Y)+corner[1])
	}
	return markup + `"/>`
}

func (s *SVG) changeLayer(i int, markup string, at time.Duration) {
	layer := &s.layers[i]
	if layer.markup == markup {
		return
	}
	if layer.markup != "" && at > layer.since {
		group := "\n<g" + s.during(layer.since, at) + layer.markup + "</g>"
		if i == 0 {
			s.printf("%s", group)
		} else {
			s.pointers.WriteString(group)
		}
	}
	layer.markup, layer.since = markup, at
}

func (s *SVG) finishPhotos() {
	for i := range s.layers {
		s.changeLayer(i, "", s.length)
	}
	s.printf("%s", s.pointers.String())
}
