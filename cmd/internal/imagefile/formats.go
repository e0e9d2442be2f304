package imagefile

import (
	"bytes"
	"encoding/binary"
)

type format struct {
	mediaType, magic, end string
	extensions            []string
	whole                 func([]byte) bool
}

func formats() []format {
	return []format{
		{"image/png", "\x89PNG\r\n\x1a\n", "IEND chunk", []string{".png"}, wholePNG},
		{"image/jpeg", "\xff\xd8\xff", "end marker", []string{".jpg", ".jpeg"}, wholeJPEG},
		{"image/gif", "GIF8", "trailer", []string{".gif"}, wholeGIF},
		{"image/webp", "RIFF", "RIFF size", []string{".webp"}, wholeWebP},
	}
}

// Each check walks the format's structure, since the bytes of an end mark can also occur inside the data.

func wholePNG(data []byte) bool {
	const signature, framing = 8, 12
	for rest := data[signature:]; len(rest) >= framing; {
		size := int64(binary.BigEndian.Uint32(rest)) + framing
		if size > int64(len(rest)) {
			return false
		}
		if string(rest[4:8]) == "IEND" {
			return true
		}
		rest = rest[size:]
	}
	return false
}

func wholeJPEG(data []byte) bool {
	for rest := data[2:]; ; {
		var found bool
		_, rest, found = bytes.Cut(rest, []byte{0xff})
		if !found || len(rest) == 0 {
			return false
		}
		switch marker := rest[0]; {
		case marker == 0xd9:
			return true
		case marker <= 1, marker == 0xff, marker >= 0xd0 && marker <= 0xd8: // these have no length
		case len(rest) < 3:
			return false
		default:
			rest = rest[min(1+int(binary.BigEndian.Uint16(rest[1:])), len(rest)):]
		}
	}
}

func wholeGIF(data []byte) bool {
	const header, imageDescriptor = 13, 10
	if len(data) < header {
		return false
	}
	palette := func(flags byte) int { return int(flags>>7) * (6 << (flags & 7)) }
	for at := header + palette(data[10]); at < len(data); at++ {
		switch {
		case data[at] == ';':
			return true
		case data[at] == '!':
			at += 2
		case data[at] == ',' && at+imageDescriptor <= len(data):
			at += imageDescriptor + palette(data[at+imageDescriptor-1]) + 1
		default:
			return false
		}
		for at < len(data) && data[at] != 0 {
			at += 1 + int(data[at])
		}
	}
	return false
}

func wholeWebP(data []byte) bool {
	return int64(binary.LittleEndian.Uint32(data[4:]))+8 <= int64(len(data))
}
