package snss

import (
	"encoding/binary"
	"slices"
	"time"
	"unicode/utf16"
)

// fileWriter is a cleartext session file. Each method returns it with one more command.
type fileWriter []byte

// newFileWriter returns a file that holds only the header.
func newFileWriter() fileWriter { return fileWriter("SNSS\x03\x00\x00\x00") }

// chromeMicros converts to the browser's clock, which counts from 1601.
func chromeMicros(t time.Time) int64 { return t.UnixMicro() + 11_644_473_600e6 }

func ints(values ...int64) (payload []byte) {
	for _, value := range values {
		payload = binary.LittleEndian.AppendUint32(payload, uint32(value))
	}
	return payload
}

func counted(count int, data []byte) []byte {
	return slices.Concat(ints(int64(count)), data, make([]byte, -len(data)&3))
}

func text(s string) []byte { return counted(len(s), []byte(s)) }

func text16(s string) []byte {
	var data []byte
	for _, unit := range utf16.Encode([]rune(s)) {
		data = binary.LittleEndian.AppendUint16(data, unit)
	}
	return counted(len(data)/2, data)
}

func pickle(fields ...[]byte) []byte { return text(string(slices.Concat(fields...))) }

// Raw adds any command.
func (f fileWriter) Raw(id byte, payload []byte) fileWriter {
	f = binary.LittleEndian.AppendUint16(f, uint16(len(payload)+1))
	return append(append(f, id), payload...)
}

// Ints adds a command made of 32-bit numbers.
func (f fileWriter) Ints(id byte, values ...int64) fileWriter { return f.Raw(id, ints(values...)) }

// Marker ends the snapshot.
func (f fileWriter) Marker() fileWriter { return f.Raw(255, nil) }

// Window declares a normal window.
func (f fileWriter) Window(id int64) fileWriter { return f.Ints(9, id, 0) }

// WindowName names a window.
func (f fileWriter) WindowName(id int64, name string) fileWriter {
	return f.Raw(31, pickle(ints(id), text(name)))
}

// Place puts a tab at a position in a window.
func (f fileWriter) Place(window, tab, position int64) fileWriter {
	return f.Ints(0, window, tab).Ints(2, tab, position)
}

// Entry stores a history entry with stateSize bytes of page state.
func (f fileWriter) Entry(tab, index int64, url, title string, stateSize int) fileWriter {
	return f.Raw(6, pickle(ints(tab, index), text(url), text16(title), counted(stateSize, make([]byte, stateSize)), ints(0)))
}

// Visit stores an entry and makes it the current one.
func (f fileWriter) Visit(tab, index int64, url, title string) fileWriter {
	return f.Entry(tab, index, url, title, 0).Ints(7, tab, index)
}

// Activate records when a tab was selected.
func (f fileWriter) Activate(tab int64, when time.Time) fileWriter {
	return f.Ints(21, tab, 0, chromeMicros(when), chromeMicros(when)>>32)
}

// Join puts a tab in a group, or in none for group 0.
func (f fileWriter) Join(tab, group int64) fileWriter {
	return f.Ints(25, tab, 0, group, 0, 0, 0, min(group, 1), 0)
}

// Group describes a group.
func (f fileWriter) Group(group int64, title string, color int64) fileWriter {
	return f.Raw(27, pickle(ints(group, 0, 0, 0), text16(title), ints(color, 0, 0)))
}
