// Package files writes a file whole or not at all.
package files

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// Write replaces the file through a temporary one beside it. Only the user can read the result.
func Write(path string, data []byte) error {
	temporary, err := os.CreateTemp(filepath.Dir(path), ".cic-*")
	if err != nil {
		return fmt.Errorf("cannot write in %s: %w", filepath.Dir(path), errors.Unwrap(err))
	}
	defer os.Remove(temporary.Name())
	_, err = temporary.Write(data)
	if err := errors.Join(err, temporary.Sync(), temporary.Close()); err != nil {
		return err
	}
	return os.Rename(temporary.Name(), path)
}

// Stamped is a file name that tells the present time.
func Stamped(extension string) string {
	return "cic-" + time.Now().Format("20060102-150405") + extension
}
