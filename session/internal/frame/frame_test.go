package frame

import (
	"bytes"
	"errors"
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestFramesSurviveBeingReadByteByByte(t *testing.T) {
	payloads := []string{"héllo", "", strings.Repeat("x", 70_000)}
	var wire bytes.Buffer
	for _, payload := range payloads {
		if err := Write(&wire, []byte(payload)); err != nil {
			t.Fatal(err)
		}
	}
	if start := wire.String()[:5]; start != "\x06\x00\x00\x00h" {
		t.Errorf("the first frame starts %q", start)
	}
	r := iotest.OneByteReader(&wire)
	for _, want := range payloads {
		if got, err := Read(r, 70_000); err != nil || string(got) != want {
			t.Fatalf("got %.20q, %v; want %.20q", got, err, want)
		}
	}
}

func TestBrokenInput(t *testing.T) {
	for wire, want := range map[string]error{
		"":                   io.EOF,
		"\x01\x00":           io.ErrUnexpectedEOF,
		"\x02\x00\x00\x00":   io.ErrUnexpectedEOF,
		"\x02\x00\x00\x00a":  io.ErrUnexpectedEOF,
		"\xff\xff\xff\xffab": ErrTooLarge,
	} {
		if _, err := Read(strings.NewReader(wire), 10); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", wire, err, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add([]byte("\x02\x00\x00\x00{}tail"))
	f.Fuzz(func(t *testing.T, wire []byte) {
		payload, err := Read(bytes.NewReader(wire), 1<<10)
		var again bytes.Buffer
		if err == nil && (Write(&again, payload) != nil || !bytes.HasPrefix(wire, again.Bytes())) {
			t.Errorf("%q was read as %q", wire, payload)
		}
	})
}
