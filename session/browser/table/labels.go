package table

import (
	"fmt"
	"slices"

	"cic/session/browser/dom"
)

func elementBefore(n *dom.Node) *dom.Node {
	const farthest = 5 // levels
	for range farthest {
		if n.Parent == nil {
			break
		}
		for _, sibling := range slices.Backward(n.Parent.Children[:slices.Index(n.Parent.Children, n)]) {
			if sibling.Tag != "" && textOf(sibling) != "" {
				return sibling
			}
		}
		n = n.Parent
	}
	return nil
}

// nameByPlace labels each field by the header that stands above it. It does nothing unless the headers are one line of
// words, and each field has one to itself.
func nameByPlace(headers []field, records []record) bool {
	isOutOfLine := func(h field) bool {
		isValue := kindOf(h.text) != "" || len(h.text) > 2*longestLabel
		return h.box.W == 0 || h.box.Y >= headers[0].box.Y+headers[0].box.H || isValue
	}
	named := slices.DeleteFunc(slices.Clone(headers), func(h field) bool { return h.text == "" })
	if len(named) < 2 || slices.ContainsFunc(headers, isOutOfLine) {
		return false
	}
	above := func(f field) (best int) {
		overlap := func(h field) int { return min(h.box.X+h.box.W, f.box.X+f.box.W) - max(h.box.X, f.box.X) }
		for i, h := range headers {
			if overlap(h) > overlap(headers[best]) {
				best = i
			}
		}
		return best
	}
	fullest := 0
	for _, r := range records {
		last, filled := -1, 0
		for _, f := range r.fields {
			if f.text == "" {
				continue
			}
			if above(f) <= last {
				return false
			}
			last, filled = above(f), filled+1
		}
		fullest = max(fullest, filled)
	}
	if fullest < 2 || fullest < len(headers)-1 {
		return false
	}
	for _, r := range records {
		for i, f := range r.fields {
			if f.text != "" {
				r.fields[i].label, r.fields[i].key, r.fields[i].isCell = headers[above(f)].text, fmt.Sprint("under ", above(f)), true
			}
		}
	}
	return true
}

// findCaptions takes a word for a label where it stands before a value in most rows, and those values differ.
func findCaptions(records []record) {
	const leastRows = 3
	mayBeCaption := func(fields []field, i int) bool {
		f := fields[i]
		isWords := f.kind == plainText && f.label == "" && len(f.text) <= 2*longestLabel
		valueFollows := i+1 < len(fields) && fields[i+1].label == "" && fields[i+1].kind != title
		mayLead := f.beginsPair || f.isLoose
		return mayLead && isWords && valueFollows
	}
	values, isLoose := map[string][]string{}, map[string]bool{}
	for _, r := range records {
		for i, f := range r.fields {
			if mayBeCaption(r.fields, i) {
				values[f.text], isLoose[f.text] = append(values[f.text], r.fields[i+1].text), f.isLoose
			}
		}
	}
	isCaption := map[string]bool{}
	for text, after := range values {
		isInMostRows := len(after) >= leastRows && len(after)*10 >= len(records)*9
		isCaption[text] = isInMostRows && (isLoose[text] || len(slices.Compact(after)) > 1)
	}
	for y, r := range records {
		fields := make([]field, 0, len(r.fields))
		for i := 0; i < len(r.fields); i++ {
			f := r.fields[i]
			if isCaption[f.text] && mayBeCaption(r.fields, i) {
				i++
				f = r.fields[i]
				f.label = r.fields[i-1].text
			}
			fields = append(fields, f)
		}
		records[y].fields = fields
	}
}

// findLabels takes "Size" in "Size: 4 l" for a label where it begins a field of several rows.
func findLabels(records []record) {
	mayHaveLabel := func(f field) bool { return f.label == "" && !f.isCell && f.kind == plainText }
	counts := map[string]int{}
	for _, r := range records {
		for _, f := range r.fields {
			if label, _ := cutLabel(f.text); label != "" && mayHaveLabel(f) {
				counts[label]++
			}
		}
	}
	for _, r := range records {
		for i, f := range r.fields {
			const leastShare = 4 // one row in so many
			label, value := cutLabel(f.text)
			if isCommon := counts[label] >= 2 && counts[label]*leastShare >= len(records); isCommon && mayHaveLabel(f) {
				r.fields[i].label, r.fields[i].text = label, value
			}
		}
	}
}
