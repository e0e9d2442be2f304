package chrome

import (
	"bytes"
	"errors"
	"io"
	"testing"

	"cic/session/internal/frame"
)

// A real browser splits only what passes 64 MiB, which is too slow for a test. These frames are scripted.
func TestRepliesInPartsAndOutOfOrder(t *testing.T) {
	var wire bytes.Buffer
	for _, message := range []string{
		`{"brands":[{"brand":"Google Chrome","version":"9"},{"brand":"Not?A_Brand","version":"1"},{"brand":"Chromium","version":"9"}]}`,
		`{"id":2,"error":"{\"code\":-32000,\"message\":\"No such frame\"}"}`,
		`{"part":"{\"id\":1,\"result\":\"who","last":false}`, `{"part":"le\"}","last":true}`,
	} {
		_ = frame.Write(&wire, []byte(message))
	}
	rest, hangUp := io.Pipe()
	link, hello, err := Open(io.MultiReader(&wire, rest), io.Discard)
	if err != nil || hello.Product() != "Google Chrome 9" {
		t.Fatal(hello.Product(), err)
	}
	first, second, unanswered := link.Send("a"), link.Send("b"), link.Send("c")
	go func() { _ = link.Run(nil) }()
	var text string
	if err := first.Wait(t.Context(), &text); err != nil || text != "whole" {
		t.Errorf("%q, %v", text, err)
	}
	if err := second.Wait(t.Context(), nil); !errors.Is(err, Refusal("No such frame")) {
		t.Error(err)
	}
	hangUp.Close()
	if err := unanswered.Wait(t.Context(), nil); !errors.Is(err, errClosed) {
		t.Error(err)
	}
}

func TestAWriteThatFailsEndsTheLink(t *testing.T) {
	in, browser := io.Pipe()
	defer browser.Close()
	go func() { _ = frame.Write(browser, []byte(`{}`)) }()
	deaf, out := io.Pipe()
	deaf.Close()
	link, _, err := Open(in, out)
	if err != nil || link.Ended() {
		t.Fatal(err, link.Ended())
	}
	if err := link.Call(t.Context(), nil, "a"); !errors.Is(err, errClosed) || !link.Ended() {
		t.Fatalf("%v, ended: %v", err, link.Ended())
	}
	if err := link.Run(nil); err != nil {
		t.Error(err)
	}
}
