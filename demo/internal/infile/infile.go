// Package infile reads the fonts and pictures that a tape or a flag names.
package infile

import (
	"fmt"
	"os"
)

const maxSize = 64 << 20

// Read refuses a device, a pipe or a huge file without opening it. Its error calls the file by the noun.
func Read(path, noun string) ([]byte, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxSize {
		return nil, fmt.Errorf("%s is no %s of at most 64 MiB", path, noun)
	}
	return os.ReadFile(path)
}
