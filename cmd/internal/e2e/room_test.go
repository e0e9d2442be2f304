//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestTheContentGetsTheRoomInChromium(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.setenv("CIC_IMAGES=kitty")
	b := s.browsing(80, 24)
	b.visit("room", "After the orders")
	b.see("▸ Chapters", "Order 0.")
	b.seeGone("Order 49.")

	b.press("/order 49" + enter)
	b.see("Order 49.", "After the orders")
	b.press("+")
	b.see("one panel", "Order 49.")
	b.seeGone("After the orders")
	b.press(esc) // ends the search
	b.seeGone("1 found")
	b.press(esc)
	b.see("After the orders")

	b.press("/numbered 17")
	b.see("The chapter numbered 17.")
	b.press(enter)
	b.see("Sencha")

	b.visit("gallery", "The top")
	sent := func() bool { return strings.Contains(b.written(), "\x1b_Ga=T,f=100") }
	same(t, "an image out of sight was sent", sent(), false)
	b.press("G")
	b.see("A late photo")
	same(t, "the image that the page had put off was sent", eventually(sent), true)
}
