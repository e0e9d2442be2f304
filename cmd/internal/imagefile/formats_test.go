package imagefile

import (
	"bytes"
	"encoding/base64"
	"errors"
	"image"
	"image/gif"
	"image/jpeg"
	"image/png"
	"math/rand/v2"
	"slices"
	"testing"

	"cic/session"
)

func TestOnlyAWholeImagePasses(t *testing.T) {
	picture := image.NewRGBA(image.Rect(0, 0, 24, 24))
	_, _ = rand.NewChaCha8([32]byte{}).Read(picture.Pix)
	var asPNG, asJPEG, asGIF bytes.Buffer
	if err := errors.Join(png.Encode(&asPNG, picture), jpeg.Encode(&asJPEG, picture, nil), gif.Encode(&asGIF, picture, nil)); err != nil {
		t.Fatal(err)
	}
	// A thumbnail puts an end marker early in a JPEG.
	thumbnail := []byte("\xff\xe1\x00\x06\xff\xd8\xff\xd9")
	for mediaType, data := range map[string][]byte{
		"image/png":  asPNG.Bytes(),
		"image/jpeg": slices.Insert(asJPEG.Bytes(), 2, thumbnail...),
		"image/gif":  asGIF.Bytes(),
		"image/webp": []byte("RIFF\x10\x00\x00\x00WEBPVP8L\x04\x00\x00\x00data"),
	} {
		for size := range len(data) + 1 {
			part := session.Part{Type: "image", MIMEType: mediaType, Data: base64.StdEncoding.EncodeToString(data[:size])}
			if _, _, err := extract(&session.Result{Content: []session.Part{part}}); (err == nil) != (size == len(data)) {
				t.Fatalf("%d of %d bytes of %s: %v", size, len(data), mediaType, err)
			}
		}
	}
}
