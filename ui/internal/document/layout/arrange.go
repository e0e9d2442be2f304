package layout

import "slices"

const (
	// iconGap is the most pixels between an icon and the words that it belongs to.
	iconGap = 24
	// floatReach is how many of the boxes after a float may flow around it.
	floatReach = 200
	// floatOverhang is how far, in pixels, text may go on below a low float and still be a column beside it.
	floatOverhang = 6 * linePixels
	// mostOverlap, in pixels, still counts as apart, unless it is more than one of so many parts of either box.
	mostOverlap, overlapParts = cellPixels, 3
)

// arrange sorts the boxes inside one element into stacks and rows, by where the browser put them.
func arrange(boxes []*box) *box {
	boxes, icons := withoutIcons(boxes)
	switch {
	case len(boxes) == 0:
		return icons
	case len(boxes) == 1:
		return boxes[0]
	case slices.ContainsFunc(boxes, func(b *box) bool { return b.ink.empty() }):
		return group(stackBox, boxes)
	}
	for i, b := range boxes {
		switch {
		case b.placed == nil:
		case b.placed.Style.Position == "sticky" && i+1 < len(boxes):
			unstick(b, boxes[i+1])
		case b.placed.Style.Float != "":
			makeRoom(b, boxes[max(0, i-1):min(len(boxes), i+floatReach)])
		}
	}
	return cutDown(boxes, 0)
}

// withoutIcons gives the room of each icon to the box beside it. If there are only icons, it returns them as one.
func withoutIcons(boxes []*box) (solid []*box, icons *box) {
	if !slices.ContainsFunc(boxes, func(b *box) bool { return b.kind == iconSpaceBox }) {
		return boxes, nil
	}
	icons = &box{kind: iconSpaceBox}
	for i, b := range slices.Backward(boxes) {
		if b.kind != iconSpaceBox {
			continue
		}
		icons.ink = icons.ink.union(b.ink)
		for _, near := range boxes[max(0, i-1):min(len(boxes), i+2)] {
			if near != b && isIconOf(b, near) {
				words := near.ink.left + near.lead
				near.ink.left, near.ink.right = min(near.ink.left, b.ink.left), max(near.ink.right, b.ink.right)
				near.setLead(words - near.ink.left)
			}
		}
	}
	return slices.DeleteFunc(boxes, func(b *box) bool { return b.kind == iconSpaceBox }), icons
}

func isIconOf(icon, words *box) bool {
	both := words.ink.intersect(icon.ink)
	return both.height() > 0 && both.width() > -iconGap && icon.ink.width() < 2*largeImage
}

// unstick puts a box that has followed the scrolling back above the next.
func unstick(b, next *box) {
	if b.ink.intersect(next.ink).width() > 0 && b.ink.bottom > next.ink.top {
		b.ink.top, b.ink.bottom = next.ink.top-b.ink.height(), next.ink.top
	}
}

// makeRoom narrows the boxes that flow around a float, so that they form a column beside it. One that goes on far
// below the float is left wide.
func makeRoom(float *box, boxes []*box) {
	for _, b := range boxes {
		if b.placed != nil || b.ink.intersect(float.ink).empty() || b.ink.bottom-float.ink.bottom > max(float.ink.height(), floatOverhang) {
			continue
		}
		if float.placed.Style.Float == "right" && float.ink.left > b.ink.left {
			b.ink.right, b.outer.right = float.ink.left, float.ink.left
		} else if float.ink.right < b.ink.right {
			b.ink.left, b.outer.left = float.ink.right, float.ink.right
		}
	}
}

// maxCuts bounds the work on boxes that spiral.
const maxCuts = 12

// cutDown parts boxes into bands that lie one above the other, and each band into columns.
func cutDown(boxes []*box, depth int) *box {
	bands := make([]*box, 0, len(boxes))
	for _, band := range part(boxes, func(b *box) (int, int) { return b.ink.top, b.ink.bottom }) {
		bands = append(bands, cutAcross(band, depth))
	}
	return group(stackBox, findTables(bands))
}

func cutAcross(boxes []*box, depth int) *box {
	if len(boxes) == 1 {
		return boxes[0]
	}
	columns := part(boxes, func(b *box) (int, int) { return b.ink.left, b.ink.right })
	if len(columns) == 1 || depth == maxCuts {
		return overlapping(boxes)
	}
	kids := make([]*box, len(columns))
	for i, column := range columns {
		kids[i] = cutDown(column, depth+1)
	}
	return group(rowBox, kids)
}

// overlapping orders boxes that no straight cut parts, such as a button inside a field.
func overlapping(boxes []*box) *box {
	for i, field := range boxes {
		if len(boxes) == 2 && writeInto(field, boxes[1-i]) {
			return field
		}
	}
	if row := group(rowBox, boxes); row.single && row.ink.height() <= tallRow {
		slices.SortStableFunc(boxes, func(a, b *box) int { return a.ink.left + a.ink.right - b.ink.left - b.ink.right })
		return row
	}
	// A button on the corner of a block, such as one that copies code, goes beside it.
	for i, corner := range boxes {
		if len(boxes) == 2 && liesOnCorner(corner, boxes[1-i]) {
			block := boxes[1-i]
			block.ink.right, block.outer.right = corner.ink.left-cellPixels, corner.ink.left-cellPixels
			row := group(rowBox, []*box{block, corner})
			row.prose, row.cornered = block.prose, true
			return row
		}
	}
	slices.SortStableFunc(boxes, func(a, b *box) int { return a.order - b.order })
	return group(stackBox, boxes)
}

// liesOnCorner tells a small thing that has been put on the top right of a block.
func liesOnCorner(corner, block *box) bool {
	isSmall := corner.placed != nil && corner.single && corner.ink.width() < 2*wideGap
	atRight := abs(block.ink.right-corner.ink.right) < wideGap && corner.ink.left > block.ink.left+wideGap
	return isSmall && atRight && corner.ink.top-block.ink.top < linePixels
}

// part sorts boxes along one axis, and cuts wherever none crosses. Boxes that barely overlap count as apart.
func part(boxes []*box, extent func(*box) (from, to int)) (parts [][]*box) {
	slices.SortStableFunc(boxes, func(a, b *box) int {
		fromA, _ := extent(a)
		fromB, _ := extent(b)
		return fromA - fromB
	})
	first, parts := 0, make([][]*box, 0, len(boxes))
	start, end := extent(boxes[0])
	for i, b := range boxes {
		from, to := extent(b)
		if i > 0 && end-from <= min(mostOverlap, (end-start)/overlapParts, (to-from)/overlapParts) {
			parts, first, start = append(parts, boxes[first:i:i]), i, from
		}
		end = max(end, to)
	}
	return append(parts, boxes[first:])
}
