package snss

import "encoding/binary"

// Vivaldi keeps JSON of its own for each tab and window in two commands, and numbers Chromium's from there on two higher.
const (
	vivaldiTabData    = 21
	vivaldiWindowData = 22
	vivaldiShift      = 2
)

// numbering turns a file's command ids into Chromium's. The browser's name is the first guess. A folder may have any
// name, so the shape of the first command 21 or 22 settles it.
type numbering struct{ vivaldi, settled bool }

// command reports false for a record that Chromium has no command for.
func (n *numbering) command(record []byte) (id byte, chromiums bool) {
	id = record[0]
	vivaldis := id == vivaldiTabData || id == vivaldiWindowData
	if vivaldis && !n.settled {
		*n = numbering{vivaldi: isIDAndText(record[1:]), settled: true}
	}
	switch {
	case !n.vivaldi || id < vivaldiTabData || id == cmdMarker:
		return id, true
	case vivaldis:
		return id, false
	}
	return id - vivaldiShift, true
}

// isIDAndText reports whether a payload is a pickle of an id and a string, as Vivaldi's two commands are.
// Chromium's command 21 is a tab, four bytes of padding and a time, and it has retired 22.
func isIDAndText(payload []byte) bool {
	const header = 12
	if len(payload) < header {
		return false
	}
	size, length := int64(binary.LittleEndian.Uint32(payload)), int64(binary.LittleEndian.Uint32(payload[8:]))
	return size == int64(len(payload)-4) && (length+3)&^3 == int64(len(payload)-header)
}
