package ui

import (
	"fmt"
	"strings"
	"testing"
)

// pressAndDraw times one key and the frame after it, going round the keys.
func pressAndDraw(b *testing.B, c cockpit, keys string) {
	b.Helper()
	for i := 0; b.Loop(); i++ {
		c.press(string(keys[i%len(keys)]))
		c.render()
	}
}

func BenchmarkScrollTenMegabyteResult(b *testing.B) {
	c := newCockpit(b, 160, 48, map[string]string{"get_page_text": strings.Repeat(strings.Repeat("tea and more tea ", 60)+"\n", 10_300)})
	c.press(":get_page_text\r\t")
	c.see("tea and more")
	pressAndDraw(b, c, "jjj\x04\x04Gkk\x15g")
}

func BenchmarkTenThousandElements(b *testing.B) {
	var outline strings.Builder
	for i := range 10_000 {
		fmt.Fprintf(&outline, "link \"Item %d of the catalogue\" [ref_%d] href=\"/rows/%[1]d\"\n", i, i+1)
	}
	for name, keys := range map[string]string{"scroll": "jjj\x04\x04Gkk\x15g", "filter": "/item 77\x1b"} {
		for form, switchTo := range map[string]string{"page": "", "outline": "O"} {
			b.Run(name+"/"+form, func(b *testing.B) {
				c := newCockpit(b, 120, 48, map[string]string{"read_page": outline.String()})
				c.press("2" + switchTo)
				c.see("Item 3 ")
				pressAndDraw(b, c, keys)
			})
		}
	}
}

func BenchmarkFiveThousandLiveTabs(b *testing.B) {
	for name, keys := range map[string]string{"scroll": "jjj\x04\x04Gkk\x15g", "filter": "/report 77\x1b", "typo": "/qurtly\x1b", "marked": "*jjkx\x1b*", "suggest": "oreport 77\x1b", "sites": "b"} {
		b.Run(name, func(b *testing.B) {
			c := newCockpit(b, 160, 48, nil)
			c.startHost(5000)
			pressAndDraw(b, c, keys)
		})
	}
}
