package snss

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

const (
	clearDir      = "Sessions"
	encryptedDir  = "Sessions_Encrypted"
	sessionPrefix = "Session_"
	appsPrefix    = "Apps_"
)

var errNotRegular = errors.New("it is not a regular file")

type sessionFile struct {
	path string
	// created is the number in the name: microseconds since 1601.
	created   int64
	info      fs.FileInfo
	numbering numbering
}

// A series is the files of one kind in one directory, newest first.
type series []sessionFile

// listing is what one of a profile's session directories holds.
type listing struct {
	exists        bool
	browser, apps series
}

func isAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// readDir is os.ReadDir, except that a file in the directory's place counts as
// absent on every system.
func readDir(dir string) ([]fs.DirEntry, error) {
	if info, err := os.Stat(dir); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return nil, fs.ErrNotExist
	}
	return os.ReadDir(dir)
}

func list(dir string, ids numbering) (listing, error) {
	entries, err := readDir(dir)
	if isAbsent(err) {
		return listing{}, nil
	}
	if err != nil {
		_, unseen := os.Lstat(dir)
		return listing{exists: unseen == nil}, err
	}
	return listing{true, seriesIn(dir, entries, sessionPrefix, ids), seriesIn(dir, entries, appsPrefix, ids)}, nil
}

func seriesIn(dir string, entries []fs.DirEntry, prefix string, ids numbering) series {
	var files series
	for _, entry := range entries {
		number, ok := strings.CutPrefix(entry.Name(), prefix)
		created, err := strconv.ParseUint(number, 10, 63)
		if !ok || err != nil {
			continue
		}
		path := filepath.Join(dir, entry.Name())
		info, err := os.Stat(path)
		if err != nil {
			// A locked file still has its directory entry.
			info, err = entry.Info()
			if err != nil {
				continue
			}
		}
		files = append(files, sessionFile{path, int64(created), info, ids})
	}
	slices.SortFunc(files, func(a, b sessionFile) int { return cmp.Compare(b.created, a.created) })
	return files
}

// current picks between a cleartext series and its encrypted twin. A browser
// that writes both starts their files together, so cleartext that is clearly
// older was left behind by one that now writes only encrypted files.
func current(cleartext, encrypted series) series {
	const clearlyOlder = 10e6 // microseconds
	if len(encrypted) > 0 && (len(cleartext) == 0 || encrypted[0].created-cleartext[0].created > clearlyOlder) {
		return encrypted
	}
	return cleartext
}

func unchanged(a, b fs.FileInfo) bool {
	return a.Size() == b.Size() && a.Mode() == b.Mode() && a.ModTime().Equal(b.ModTime())
}

func (s series) equal(other series) bool {
	return slices.EqualFunc(s, other, func(a, b sessionFile) bool { return a.path == b.path && unchanged(a.info, b.info) })
}

// A session is what a series gave.
type session struct {
	path    string
	status  Status
	detail  string
	windows []Window
}

func (f sessionFile) problem(status Status, cause error) session {
	var pathError *fs.PathError
	if errors.As(cause, &pathError) {
		cause = fmt.Errorf("it cannot be read: %w", pathError.Err)
	}
	return session{path: f.path, status: status, detail: filepath.Base(f.path) + ": " + explain(runtime.GOOS, cause)}
}

// explain words a failure, with the way out where the system or the browser keeps session files from other programs.
func explain(goos string, err error) string {
	const sharingViolation = syscall.Errno(32)
	switch {
	case goos == "darwin" && errors.Is(err, fs.ErrPermission):
		return err.Error() + "; give this terminal Full Disk Access in System Settings, Privacy & Security, or run `cic setup`"
	case goos == "windows" && errors.Is(err, sharingViolation):
		return "the running browser has locked it; after `cic setup`, the extension lists the tabs instead"
	case errors.Is(err, errEncrypted):
		return err.Error() + "; after `cic setup`, the extension lists the tabs instead"
	}
	return err.Error()
}

// replay keeps the file open during use, which fetches text from it.
func (f sessionFile) replay(use func(*replay)) error {
	if !f.info.Mode().IsRegular() {
		return errNotRegular
	}
	file, err := os.Open(f.path)
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	state, err := replayFile(file, info.Size(), f.numbering)
	if err == nil {
		use(state)
	}
	return err
}

// read takes the newest file with a valid header and a finished snapshot, as
// the browser does. A file that is there but closed to us ends the search,
// since the one before it would pass old tabs off as current.
func (s series) read() session {
	var fallback, unsupported session
	for i, file := range s {
		var found session
		var complete bool
		err := file.replay(func(r *replay) { found, complete = s[i:].session(r), r.complete })
		switch {
		case complete:
			if unsupported.path != "" {
				found.status, found.detail = StatusIncomplete, unsupported.detail+"; an older file is shown"
			}
			return found
		case err == nil:
			if fallback.status != StatusIncomplete {
				fallback = found
			}
		case errors.Is(err, errEncrypted):
			return file.problem(StatusEncrypted, err)
		case errors.Is(err, errHeader), errors.Is(err, errVersion), errors.Is(err, fs.ErrNotExist):
			if errors.Is(err, errVersion) {
				unsupported = file.problem(StatusUnreadable, err)
			}
			if fallback.path == "" {
				fallback = file.problem(StatusUnreadable, err)
			}
		default:
			return file.problem(StatusUnreadable, err)
		}
	}
	fallback.status = cmp.Or(fallback.status, StatusOK)
	return fallback
}

// session builds the result from r, the replay of the series' first file.
func (s series) session(r *replay) session {
	windows := r.openWindows()
	// A tab moved between windows around a rewrite has its page only in the file before.
	if missing := r.withoutEntry(windows); len(missing) > 0 && len(s) > 1 && r.complete {
		// If that file is of no use, the tabs are still listed, without a page.
		_ = s[1].replay(func(previous *replay) {
			for _, tab := range missing {
				tab.URL, tab.Title = previous.page(tab.ID)
			}
		})
	}
	found := session{path: s[0].path, status: StatusOK}
	if !r.complete {
		found = s[0].problem(StatusIncomplete, errNoMarker)
	} else if r.flaw != nil {
		found = s[0].problem(StatusIncomplete, r.flaw)
	}
	found.windows = windows
	return found
}
