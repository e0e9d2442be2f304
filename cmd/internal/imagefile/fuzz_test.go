package imagefile

import (
	"bytes"
	"encoding/base64"
	"testing"

	"cic/session"
)

func FuzzExtract(f *testing.F) {
	for _, start := range []string{"\x89PNG\r\n\x1a\n\x00\x00\x00\x00IEND\xaeB`\x82", "\xff\xd8\xff\xe0\x00\x02\xff\xd9", "GIF89a\x01\x00\x01\x00\x00\x00\x00;", "RIFF\x04\x00\x00\x00WEBP"} {
		f.Add([]byte(start))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		result := &session.Result{Content: []session.Part{{Type: "image", Data: base64.StdEncoding.EncodeToString(data)}}}
		if got, _, err := extract(result); err == nil && !bytes.Equal(got, data) {
			t.Errorf("%q became %q", data, got)
		}
	})
}
