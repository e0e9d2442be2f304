// Package tree reads the form in which a page travels from the page agent, and writes a page's outline and text.
//
// The form is JSON with all text in strings and all else in numbers, so the guard can scrub it like any other reply.
package tree

import (
	"bytes"
	"math"

	"cic/session/browser/dom"
)

// Version is that of the wire form.
const Version = 1

// Wire is the result of cic/document and cic/patch. F is Frame, or raw JSON for a host that only passes frames on.
type Wire[F any] struct {
	Version int `json:"version"`
	// Frames holds the top document, and then each frame after the one that it is in.
	Frames []F `json:"frames"`
	// Owners holds the ref of each frame's element, and 0 for the top document.
	Owners []int `json:"owners"`
}

// Frame is the agent's account of one document.
type Frame struct {
	Title, URL string
	// Base resolves the links that come without a URL.
	Base string
	// Key tells this document from every other, and Entry names the entry of the tab's history.
	Key, Entry   string
	Loading, Cut bool
	// Partial says that the next patch will bring more of what is cut.
	Partial bool
	// Viewport is the part of the page that the window shows, and Size is the whole.
	Viewport, Size dom.Rect
	// Failure says why a frame could not be read.
	Failure string

	// Ops build the tree. Each is a code and its operands, which may be indexes of the tables below.
	Ops     ops
	Strings []string
	Styles  []dom.Style
	Details []dom.Details
}

type ops []int32

// UnmarshalJSON is several times quicker than reflection, on what is most of a page's bytes.
func (o *ops) UnmarshalJSON(data []byte) error {
	*o = make(ops, 0, bytes.Count(data, []byte(","))+1)
	value, sign, inNumber := 0, 1, false
	for i, c := range data {
		switch {
		case c >= '0' && c <= '9' && value <= math.MaxInt32/10:
			value, inNumber = value*10+int(c-'0'), true
		case c == '-':
			sign = -1
		case (c == ',' || c == ']') && inNumber:
			*o = append(*o, int32(sign*value))
			value, sign, inNumber = 0, 1, false
		case c != ']' && c > ' ' && (c != '[' || i > 0):
			return errDamaged
		}
	}
	return nil
}

// The codes, as in the agent's wire.js. All but the first four and the last describe the node that was made last.
const (
	opOpen      = iota // tag, style: an element, inside the one that is open
	opClose            //
	opParagraph        // string: the text of the runs that follow, in one piece so that a secret is found across them
	opText             // length in UTF-16 units: the next run of the paragraph
	opState            // bits
	opRole             // role, name
	opRef              // number
	opID               // number
	opBox              // x, y, width, height
	opLevel            // number
	opDetails          // details
	opLink             // href, URL
	opStyle            // style, for generated text
	opFine             // x, y: what rounding took off the box's corner, in 64ths of a pixel
	opKeep             // id, count, x, y: in a patch, so many siblings from that element on stay as they were, moved by 64ths of a pixel
)

var operands = [...]int{
	opOpen: 2, opClose: 0, opParagraph: 1, opText: 1, opState: 1, opRole: 2, opRef: 1, opID: 1, opBox: 4, opLevel: 1,
	opDetails: 1, opLink: 2, opStyle: 1, opFine: 2, opKeep: 4,
}
