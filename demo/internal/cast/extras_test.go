package cast

import (
	"strings"
	"testing"
)

func FuzzReadExtras(f *testing.F) {
	f.Add(`{"version":1}` + "\n" + `{"t":1,"page":{"address":"a\u001b[2J","picture":"AAAA"}}` + "\n" + `{"t":-4,"click":[7,-1]}`)
	f.Add("\uFEFF" + `{"version":1}` + "\r\n\r\n" + `{"t":1e99,"inlays":[{"cells":[9,9,0,0],"same":3}]}` + "\n" + `{"t":2,"key":"\u0007"}`)
	f.Fuzz(func(t *testing.T, text string) {
		reader, err := NewExtrasReader(strings.NewReader(text))
		if err != nil {
			return
		}
		for event, err := reader.Next(); err == nil; event, err = reader.Next() {
			shown := event.Key
			if event.Page != nil {
				shown += event.Page.Address + event.Page.Missing
			}
			if strings.ContainsFunc(shown, func(r rune) bool { return r < ' ' }) || event.At < 0 || event.At > MaxLength {
				t.Fatalf("%q at %v", shown, event.At)
			}
			if spot := event.Click; spot != nil && (min(spot.X, spot.Y) < 0 || max(spot.X, spot.Y) > 1) {
				t.Fatalf("a click outside the page, at %v", *spot)
			}
		}
	})
}
