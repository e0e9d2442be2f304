package snss

import (
	"encoding/binary"
	"strings"
	"time"
	"unicode/utf16"
)

// fields reads a payload's 4-byte-aligned values. Past the end it yields zeros
// and sets short, so that callers check once.
type fields struct {
	rest  []byte
	short bool
}

type token [16]byte

func (f *fields) bytes(n int64) []byte {
	if n < 0 || n > int64(len(f.rest)) {
		f.rest, f.short = nil, true
		return nil
	}
	value := f.rest[:n]
	f.rest = f.rest[min((n+3)&^3, int64(len(f.rest))):]
	return value
}

// skip passes over struct padding, or the length that opens a pickle.
func (f *fields) skip() { f.bytes(4) }

func (f *fields) uint32() uint32 {
	if value := f.bytes(4); value != nil {
		return binary.LittleEndian.Uint32(value)
	}
	return 0
}

func (f *fields) int() int64 { return int64(int32(f.uint32())) }

func (f *fields) int64() int64 { return int64(f.uint32()) | int64(f.uint32())<<32 }

// flag reads a C bool, whose padding may hold anything.
func (f *fields) flag() bool {
	value := f.bytes(1)
	return value != nil && value[0] != 0
}

func (f *fields) token() (t token) {
	copy(t[:], f.bytes(int64(len(t))))
	return t
}

func (f *fields) utf8() []byte { return f.bytes(f.int()) }

func (f *fields) utf16() []byte { return f.bytes(2 * f.int()) }

func fromUTF8(text []byte) string { return strings.ToValidUTF8(string(text), "\uFFFD") }

func fromUTF16(text []byte) string {
	units := make([]uint16, 0, 128)
	for ; len(text) >= 2; text = text[2:] {
		units = append(units, binary.LittleEndian.Uint16(text))
	}
	return string(utf16.Decode(units))
}

// browserTime converts microseconds since 1601. Old browsers stored an uptime
// in some of these fields, which is no date and gives the zero time.
func browserTime(micros int64) time.Time {
	const unixEpoch, year3000 = 11_644_473_600e6, 44_148_153_600e6
	if micros <= unixEpoch || micros >= year3000 {
		return time.Time{}
	}
	return time.UnixMicro(micros - unixEpoch)
}
