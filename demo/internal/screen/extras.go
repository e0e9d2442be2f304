package screen

import "image"

// Extras is what a frame shows besides its text. Nothing in it is changed once it is in a frame.
type Extras struct {
	Page   Page
	Inlays []Inlay
	// Pointer and Keys follow from the times of the clicks and keys, and are set only for drawing.
	Pointer Pointer
	Keys    []string
}

// Picture is a JPEG or a PNG. Frames that show the same one share the pointer.
type Picture struct{ Data []byte }

// Page is the browser's tab.
type Page struct {
	// Picture is nil while there is none, and Missing then says why.
	Picture          *Picture
	Address, Missing string
}

// Inlay is the real picture behind some cells of half-blocks.
type Inlay struct {
	Picture *Picture
	Cells   image.Rectangle
}

// Spot is a place in the page's picture, in shares of its width and height.
type Spot struct{ X, Y float64 }

// Pointer is the mouse over the page.
type Pointer struct {
	Spot
	Shown bool
	// Ripple runs from 0 to 1 around a click.
	Ripple float64
}
