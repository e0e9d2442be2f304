// Package imagefile saves the image in a tool's result, and only a whole one.
package imagefile

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"cic/session"
)

// CheckTarget refuses a path that no image could be saved to.
func CheckTarget(path string) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a regular file", path)
	}
	if info, err := os.Stat(filepath.Dir(path)); err != nil || !info.IsDir() {
		return fmt.Errorf("there is no directory %s", filepath.Dir(path))
	}
	return nil
}

// Save writes the result's single image to path, and returns a report for the user.
// After an error, whatever was at path is as it was.
func Save(result *session.Result, path string) (report string, err error) {
	data, kind, err := extract(result)
	if err == nil {
		err = Replace(path, bytes.NewReader(data))
	}
	if err != nil {
		return "", fmt.Errorf("nothing was written to %s: %w", path, err)
	}
	report = fmt.Sprintf("wrote %d bytes of %s to %s", len(data), kind.mediaType, path)
	for _, other := range formats() {
		if other.mediaType != kind.mediaType && slices.Contains(other.extensions, strings.ToLower(filepath.Ext(path))) {
			report += ", though the name suggests " + other.mediaType
		}
	}
	return report, nil
}

func extract(result *session.Result) ([]byte, format, error) {
	images := slices.DeleteFunc(slices.Clone(result.Content), func(p session.Part) bool { return p.Type != "image" })
	if len(images) == 0 {
		return nil, format{}, errors.New("the result has no image")
	}
	if len(images) > 1 {
		return nil, format{}, fmt.Errorf("the result has %d images, and a file holds one", len(images))
	}
	data, err := base64.StdEncoding.DecodeString(images[0].Data)
	if err != nil {
		return nil, format{}, fmt.Errorf("the image is not complete base64: %w", err)
	}
	declared, _, _ := strings.Cut(strings.ToLower(images[0].MIMEType), ";")
	if declared == "image/jpg" {
		declared = "image/jpeg"
	}
	for _, kind := range formats() {
		switch {
		case !bytes.HasPrefix(data, []byte(kind.magic)):
		case kind.magic == "RIFF" && !bytes.HasPrefix(data[min(8, len(data)):], []byte("WEBP")):
		case declared != "" && declared != kind.mediaType:
			return nil, kind, fmt.Errorf("the image is declared as %s, but its bytes are %s", declared, kind.mediaType)
		case !kind.whole(data):
			return nil, kind, fmt.Errorf("the %s data is truncated: it stops before its %s", kind.mediaType, kind.end)
		default:
			return data, kind, nil
		}
	}
	return nil, format{}, errors.New("the image's first bytes are not those of a PNG, JPEG, GIF or WebP")
}

// Replace saves all of data as a file, or leaves that as it was.
func Replace(path string, data io.Reader) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	// The library keeps a file's mode, and makes a new one private. An empty file lets the umask decide.
	empty, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	isNew := err == nil
	if isNew {
		_ = empty.Close()
	}
	err = atomic.WriteFile(path, data)
	if err != nil && isNew {
		_ = os.Remove(path)
	}
	return err
}
