package snss

import (
	"io/fs"
	"os"
	"slices"
	"time"
)

// process is what is known of the browser that owns a user-data directory. The
// zero value is no browser.
type process struct {
	// held is the session files that it has open, where the system tells.
	held []fs.FileInfo
	// started is set instead where the system does not.
	started time.Time
}

// writes reports whether files belong to this run of the browser. They do not
// for a profile that is closed, nor after a crash until the user answers the
// prompt. listedActive is the browser's own, late, word on the profile.
func (p process) writes(files series, listedActive bool) bool {
	if !p.started.IsZero() {
		return listedActive && len(files) > 0 && !browserTime(files[0].created).Before(p.started)
	}
	return slices.ContainsFunc(files, func(file sessionFile) bool {
		return slices.ContainsFunc(p.held, func(held fs.FileInfo) bool { return os.SameFile(held, file.info) })
	})
}
