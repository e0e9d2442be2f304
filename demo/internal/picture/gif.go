package picture

import (
	"bytes"
	"compress/lzw"
	"encoding/binary"
	"image"
	"io"
	"math"
	"math/bits"
	"slices"
	"time"

	"cic/demo/internal/screen"
)

// GIF writes an animation as its frames come, which image/gif cannot. Each frame holds only the cells that changed,
// with a palette of its own.
type GIF struct {
	to     io.Writer
	canvas *canvas
	// waiting is the last frame, encoded. It cannot be written until the next one tells how long it stays.
	waiting []byte
	since   time.Duration
	indexes []uint8
	packed  bytes.Buffer
	// ditherer is made for the first frame with a photo.
	ditherer *ditherer
}

// NewGIF starts an animation that loops.
func NewGIF(to io.Writer, w *Window) (*GIF, error) {
	c, err := newCanvas(w)
	if err != nil {
		return nil, err
	}
	header := append(appendWords([]byte("GIF89a"), c.Rect.Dx(), c.Rect.Dy()), 0x70, 0, 0)
	_, err = to.Write(append(header, "\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"...))
	return &GIF{to: to, canvas: c, indexes: make([]uint8, c.Rect.Dx()*c.Rect.Dy())}, err
}

func appendWords(to []byte, words ...int) []byte {
	for _, word := range words {
		to = binary.LittleEndian.AppendUint16(to, uint16(word))
	}
	return to
}

// Add shows a frame from a time on.
func (g *GIF) Add(at time.Duration, frame *screen.Frame) error {
	changed := g.canvas.paint(frame)
	if g.waiting == nil {
		changed.text = []image.Rectangle{g.canvas.Rect}
		if g.canvas.window.MarginPicture != nil {
			changed = changes{photos: changed.text}
		}
	} else if changed.none() {
		return nil
	} else if err := g.flush(at); err != nil {
		return err
	}
	g.encode(changed)
	return nil
}

// Finish ends the animation at a time.
func (g *GIF) Finish(at time.Duration) error {
	if err := g.flush(at); err != nil {
		return err
	}
	_, err := g.to.Write([]byte{0x3b})
	return err
}

func (g *GIF) flush(until time.Duration) error {
	const tick = 10 * time.Millisecond
	const keepAndTransparent = 0x05
	delay := min(max(2, int(until/tick-g.since/tick)), math.MaxUint16) // browsers slow down anything shorter
	g.since = until
	control := append(appendWords([]byte{0x21, 0xf9, 4, keepAndTransparent}, delay), transparent, 0)
	_, err := g.to.Write(append(control, g.waiting...))
	return err
}

// eachRun calls visit for each stretch of one colour in the areas, leaving out the window's transparent corners.
func (g *GIF) eachRun(areas []image.Rectangle, visit func(x, y, length int, colour rgb)) {
	for _, area := range areas {
		for y := area.Min.Y; y < area.Max.Y; y++ {
			row := g.canvas.Pix[g.canvas.PixOffset(0, y):]
			for x := area.Min.X; x < area.Max.X; {
				start, pixel := x, [4]uint8(row[4*x:])
				for x < area.Max.X && [4]uint8(row[4*x:]) == pixel {
					x++
				}
				if pixel[3] >= 128 {
					visit(start, y, x-start, rgb(pixel[:3]))
				}
			}
		}
	}
}

// index chooses a palette for the changes, and writes their places in it into the runs.
func (g *GIF) index(changed changes, runAt func(x, y, length int) []uint8) []rgb {
	fill := func(place func(rgb) uint8) {
		g.eachRun(changed.text, func(x, y, length int, colour rgb) {
			run, index := runAt(x, y, length), place(colour)
			for i := range run {
				run[i] = index
			}
		})
	}
	if changed.photos == nil {
		counts := map[rgb]int{}
		g.eachRun(changed.text, func(_, _, length int, colour rgb) { counts[colour] += length })
		palette, places := choosePalette(counts)
		fill(func(colour rgb) uint8 { return places[colour] })
		return palette
	}
	if g.ditherer == nil {
		g.ditherer = new(ditherer)
	}
	d := g.ditherer
	// Text counts for more, since it is not dithered and may stay for long.
	const textWeight = 16
	g.eachRun(changed.text, func(_, _, length int, colour rgb) { d.count(colour, textWeight*length) })
	g.eachRun(changed.photos, func(_, _, length int, colour rgb) { d.count(colour, length) })
	palette := d.choose()
	fill(d.closest)
	g.eachRun(changed.photos, func(x, y, length int, colour rgb) { d.fill(runAt(x, y, length), x, y, colour) })
	return palette
}

func (g *GIF) encode(changed changes) {
	var bounds image.Rectangle
	for _, area := range slices.Concat(changed.text, changed.photos) {
		bounds = bounds.Union(area)
	}
	indexes := g.indexes[:bounds.Dx()*bounds.Dy()]
	clear(indexes)
	palette := g.index(changed, func(x, y, length int) []uint8 { return indexes[(y-bounds.Min.Y)*bounds.Dx()+x-bounds.Min.X:][:length] })

	const localPalette = 0x80
	depth := max(2, bits.Len(uint(len(palette)-1)))
	out := appendWords(append(g.waiting[:0], 0x2c), bounds.Min.X, bounds.Min.Y, bounds.Dx(), bounds.Dy())
	out = append(out, localPalette|uint8(depth-1))
	for _, colour := range append(palette, make([]rgb, 1<<depth-len(palette))...) {
		out = append(out, colour[:]...)
	}
	g.packed.Reset()
	packer := lzw.NewWriter(&g.packed, lzw.LSB, depth)
	_, _ = packer.Write(indexes) // into memory, and every index fits the depth
	_ = packer.Close()
	out = append(out, uint8(depth))
	for block := range slices.Chunk(g.packed.Bytes(), 255) {
		out = append(append(out, uint8(len(block))), block...)
	}
	g.waiting = append(out, 0)
}
