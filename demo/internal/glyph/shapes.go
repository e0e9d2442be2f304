package glyph

import (
	"image"
	"image/color"
	"image/draw"
	"math"
)

// boxArms gives the arms of each character from U+2500 on, as up, right, down and left: 1 is light, 2 heavy, 3 double.
const boxArms = "" +
	"0101 0202 1010 2020 0101 0202 1010 2020 0101 0202 1010 2020 0110 0210 0120 0220 " + // ─━│┃┄┅┆┇┈┉┊┋┌┍┎┏
	"0011 0012 0021 0022 1100 1200 2100 2200 1001 1002 2001 2002 1110 1210 2110 1120 " + // ┐┑┒┓└┕┖┗┘┙┚┛├┝┞┟
	"2120 2210 1220 2220 1011 1012 2011 1021 2021 2012 1022 2022 0111 0112 0211 0212 " + // ┠┡┢┣┤┥┦┧┨┩┪┫┬┭┮┯
	"0121 0122 0221 0222 1101 1102 1201 1202 2101 2102 2201 2202 1111 1112 1211 1212 " + // ┰┱┲┳┴┵┶┷┸┹┺┻┼┽┾┿
	"2111 1121 2121 2112 2211 1122 1221 2212 1222 2122 2221 2222 0101 0202 1010 2020 " + // ╀╁╂╃╄╅╆╇╈╉╊╋╌╍╎╏
	"0303 3030 0310 0130 0330 0013 0031 0033 1300 3100 3300 1003 3001 3003 1310 3130 " + // ═║╒╓╔╕╖╗╘╙╚╛╜╝╞╟
	"3330 1013 3031 3033 0313 0131 0333 1303 3101 3303 1313 3131 3333 0110 0011 1001 " + // ╠╡╢╣╤╥╦╧╨╩╪╫╬╭╮╯
	"1100 0000 0000 0000 0001 1000 0100 0010 0002 2000 0200 0020 0201 1020 0102 2010 " // ╰╱╲╳╴╵╶╷╸╹╺╻╼╽╾╿

const double = 3

// Shape draws a box line or a block so that it meets its neighbours exactly, which no font's does at every size.
// It returns nil for any other character.
func Shape(r rune, cell image.Point) *image.Alpha {
	isDiagonal := r >= '╱' && r <= '╳'
	if r < '─' || r > '▟' || isDiagonal {
		return nil
	}
	mask := image.NewAlpha(image.Rectangle{Max: cell})
	switch {
	case r >= '▀':
		block(mask, r)
	case IsArc(r):
		arc(mask, ArcOf(r, cell))
	default:
		lines(mask, r)
	}
	return mask
}

func fill(mask *image.Alpha, area image.Rectangle, opacity uint8) {
	draw.Draw(mask, area, image.NewUniform(color.Alpha{opacity}), image.Point{}, draw.Src)
}

// Stroke returns the thickness of a light line.
func Stroke(cell image.Point) int { return max(1, (cell.X+2)/9) }

func armsOf(r rune) (arms [4]int) {
	for i := range arms {
		arms[i] = int(boxArms[int(r-'─')*5+i] - '0')
	}
	return arms
}

func lines(mask *image.Alpha, r rune) {
	cell, arms := mask.Rect.Max, armsOf(r)
	stroke := Stroke(cell)
	// arm is a bar from the edge to the far side of a crossing bar.
	arm := func(side, thickness, crossing int) image.Rectangle {
		size := image.Pt(thickness, crossing)
		if side%2 == 1 {
			size = image.Pt(crossing, thickness)
		}
		from := cell.Sub(size).Div(2)
		bar := image.Rectangle{from, from.Add(size)}
		*[]*int{&bar.Min.Y, &bar.Max.X, &bar.Max.Y, &bar.Min.X}[side] = []int{0, cell.X, cell.Y, 0}[side]
		return bar
	}
	for side, weight := range arms {
		if weight > 0 {
			fill(mask, arm(side, weight*stroke, max(1, arms[(side+1)%4], arms[(side+3)%4])*stroke), 255)
		}
	}
	for side, weight := range arms {
		if weight == double { // a thick line with its middle taken out
			fill(mask, arm(side, stroke, stroke), 0)
		}
	}
	dashes := map[rune]int{'┄': 3, '┆': 3, '┈': 4, '┊': 4, '╌': 2, '╎': 2}[r&^1]
	for i := 1; i <= dashes; i++ {
		end := cell.Mul(i).Div(dashes)
		if arms[0] > 0 {
			fill(mask, image.Rect(0, end.Y-2*stroke, cell.X, end.Y), 0)
		} else {
			fill(mask, image.Rect(end.X-stroke, 0, end.X, cell.Y), 0)
		}
	}
}

// Arc is a rounded corner: lines that meet at X, Y and leave the cell in the directions DX and DY, each 1 or -1.
type Arc struct{ X, Y, DX, DY, Radius float64 }

// IsArc reports whether r is one of ╭╮╯╰.
func IsArc(r rune) bool { return r >= '╭' && r <= '╰' }

// ArcOf returns the geometry of one of ╭╮╯╰.
func ArcOf(r rune, cell image.Point) Arc {
	arms, stroke := armsOf(r), Stroke(cell)
	middle := func(length int) float64 { return float64((length-stroke)/2) + float64(stroke)/2 }
	x := middle(cell.X)
	return Arc{x, middle(cell.Y), float64(arms[1] - arms[3]), float64(arms[2] - arms[0]), min(x, float64(cell.X)-x)}
}

func arc(mask *image.Alpha, a Arc) {
	half := float64(Stroke(mask.Rect.Max)) / 2
	shade(mask, func(x, y float64) float64 {
		// Measured from the centre of the curve, towards the corner.
		u, v := a.Radius-(x-a.X)*a.DX, a.Radius-(y-a.Y)*a.DY
		return math.Abs(math.Hypot(max(u, 0), max(v, 0))-a.Radius) - half
	})
}

// shade adds a figure, given as each point's distance from its edge, negative inside.
func shade(mask *image.Alpha, distance func(x, y float64) float64) {
	for y := range mask.Rect.Dy() {
		for x := range mask.Rect.Dx() {
			at := &mask.Pix[mask.PixOffset(x, y)]
			*at = max(*at, Coverage(distance(float64(x)+0.5, float64(y)+0.5)))
		}
	}
}

// Coverage is how much of a pixel a figure covers whose edge is at the distance from its centre, negative inside.
func Coverage(distance float64) uint8 { return uint8(255 * min(1, max(0, 0.5-distance))) }

func block(mask *image.Alpha, r rune) {
	cell := mask.Rect.Max
	eighths := func(left, top, right, bottom int, opacity uint8) {
		fill(mask, image.Rect((left*cell.X+4)/8, (top*cell.Y+4)/8, (right*cell.X+4)/8, (bottom*cell.Y+4)/8), opacity)
	}
	switch {
	case r == '▀':
		eighths(0, 0, 8, 4, 255)
	case r <= '█':
		eighths(0, int('█'-r), 8, 8, 255)
	case r <= '▏':
		eighths(0, 0, int('▐'-r), 8, 255)
	case r == '▐':
		eighths(4, 0, 8, 8, 255)
	case r <= '▓':
		eighths(0, 0, 8, 8, uint8(r-'▐')*64)
	case r == '▔':
		eighths(0, 0, 8, 1, 255)
	case r == '▕':
		eighths(7, 0, 8, 8, 255)
	default:
		// One bit for each quarter of ▖▗▘▙▚▛▜▝▞▟, in reading order.
		for quarter := range 4 {
			if []int{4, 8, 1, 13, 9, 7, 11, 2, 6, 14}[r-'▖']>>quarter&1 != 0 {
				eighths(quarter%2*4, quarter/2*4, quarter%2*4+4, quarter/2*4+4, 255)
			}
		}
	}
}

func isBraille(r rune) bool { return r >= 0x2800 && r <= 0x28ff }

func braille(mask *image.Alpha, r rune) {
	width, height := float64(mask.Rect.Dx()), float64(mask.Rect.Dy())
	for bit, dot := range []image.Point{{0, 0}, {0, 1}, {0, 2}, {1, 0}, {1, 1}, {1, 2}, {0, 3}, {1, 3}} {
		if r>>bit&1 != 0 {
			shade(mask, func(x, y float64) float64 {
				return math.Hypot(x-width*(0.28+0.44*float64(dot.X)), y-height*(0.22+0.2*float64(dot.Y))) - width*0.15
			})
		}
	}
}
