package cast

import (
	"strings"
	"testing"
)

func FuzzRead(f *testing.F) {
	f.Add(`{"version":2,"width":80,"height":24}` + "\n" + `[0.5,"o","hi"]` + "\n" + `[1,"r","90x30"]` + "\n")
	f.Add(`{"version":3,"term":{"cols":80,"rows":24,"theme":{"fg":"#ffffff","bg":"#000000","palette":"#111111"}}}` + "\n# note\n" + `[0.1,"m","a"]`)
	f.Fuzz(func(t *testing.T, text string) {
		reader, err := NewReader(strings.NewReader(text))
		for events := 0; err == nil; events++ {
			if events > strings.Count(text, "\n")+1 {
				t.Fatal("there are more events than lines")
			}
			_, err = reader.Next()
		}
	})
}
