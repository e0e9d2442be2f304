// Package outfile writes files so that a crash or a full disk does the least harm.
package outfile

import (
	"bufio"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/natefinch/atomic"
)

// Whole is a file that replaces its path only once it is complete.
type Whole struct {
	*bufio.Writer
	path      string
	temporary *os.File
}

// Explain words an error by the path that the user gave, not that of a temporary file.
func Explain(path string, err error) error {
	if err == nil {
		return nil
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	return fmt.Errorf("cannot write %s: %w", path, err)
}

// Create starts a file, and makes its directory if need be. The file is as private as the one that it replaces.
func Create(path string) (*Whole, error) {
	mode := fs.FileMode(0o666)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return nil, Explain(path, errors.New("it is not a regular file"))
		}
		mode = info.Mode().Perm() | 0o600
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return nil, Explain(path, err)
	}
	temporary, err := os.OpenFile(filepath.Join(filepath.Dir(path), ".cic-"+rand.Text()), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return nil, Explain(path, err)
	}
	return &Whole{Writer: bufio.NewWriterSize(temporary, 64<<10), path: path, temporary: temporary}, nil
}

// TemporaryPath is for another program that is to write the file.
func (w *Whole) TemporaryPath() string { return w.temporary.Name() }

// Commit puts the file in place.
func (w *Whole) Commit() error {
	defer w.Discard()
	for _, step := range []func() error{w.Flush, w.temporary.Sync, w.temporary.Close} {
		if err := step(); err != nil {
			return Explain(w.path, err)
		}
	}
	return Explain(w.path, atomic.ReplaceFile(w.temporary.Name(), w.path))
}

// Discard drops the file, unless it has been committed.
func (w *Whole) Discard() {
	_ = w.temporary.Close()
	_ = os.Remove(w.temporary.Name())
}

// CreateSparing starts a file that is to grow at path. If path holds something already, that is spared: the new file is
// NAME.partial.EXT beside it, and as private, and the caller moves it there once it is whole.
func CreateSparing(path string) (*os.File, error) {
	earlier, err := os.Stat(path)
	if err != nil || earlier.Size() == 0 {
		file, err := os.Create(path)
		return file, Explain(path, err)
	}
	extension := filepath.Ext(path)
	stem := strings.TrimSuffix(path, extension) + ".partial"
	for name, number := stem, 2; ; name, number = fmt.Sprintf("%s-%d", stem, number), number+1 {
		file, err := os.OpenFile(name+extension, os.O_RDWR|os.O_CREATE|os.O_EXCL, earlier.Mode().Perm()|0o600)
		if !errors.Is(err, fs.ErrExist) {
			return file, Explain(name+extension, err)
		}
	}
}

// Lines is a file that grows in place, and takes back a write that it could not finish.
type Lines struct {
	File *os.File
	size int64
}

func (l *Lines) Write(line []byte) (int, error) {
	if _, err := l.File.Write(line); err != nil {
		_ = l.File.Truncate(l.size) // if this fails too, our reader copes with half a line
		return 0, Explain(l.File.Name(), err)
	}
	l.size += int64(len(line))
	return len(line), nil
}
