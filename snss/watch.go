package snss

import (
	"context"
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle gathers the writes of one batch of commands into one reading.
	settle = 25 * time.Millisecond
	// recheck paces the search for what no directory event tells: a killed
	// browser, a newly installed one, a file system without events.
	recheck = time.Second
)

// Watch calls changed with the profiles at once, and again whenever they
// differ, until ctx ends. Calls come one at a time from Watch's goroutine.
// Successive results share memory, so treat them as read-only.
func Watch(ctx context.Context, options Options, changed func([]Profile)) {
	watch(ctx, options, recheck, changed)
}

func watch(ctx context.Context, options Options, recheck time.Duration, changed func([]Profile)) {
	scanner := newScanner(options)
	var events <-chan fsnotify.Event
	var failures <-chan error
	// Without a watcher, as when the user's quota is spent, rechecks still follow the disk.
	watcher, err := fsnotify.NewWatcher()
	if err == nil {
		defer watcher.Close()
		events, failures = watcher.Events, watcher.Errors
	}

	timer := time.NewTimer(0)
	defer timer.Stop()
	var last []Profile
	reported, due := false, false
	soon := func() {
		if !due {
			due = true
			timer.Reset(settle)
		}
	}
	for {
		select {
		case <-ctx.Done():
			return
		case event := <-events:
			if matters(event) {
				soon()
			}
		case err := <-failures:
			if errors.Is(err, fsnotify.ErrEventOverflow) {
				soon()
			}
		case <-timer.C:
			due = false
			timer.Reset(recheck)
			profiles := scanner.scan()
			// A write may have slipped in between reading a directory and watching it.
			if watcher != nil && follow(watcher, scanner.watchable) {
				soon()
			}
			if !reported || !reflect.DeepEqual(profiles, last) {
				reported, last = true, profiles
				changed(slices.Clone(profiles))
			}
		}
	}
}

// follow makes dirs the watched set, and reports whether that added any.
func follow(watcher *fsnotify.Watcher, dirs []string) (added bool) {
	watched := watcher.WatchList()
	for _, dir := range watched {
		if !slices.Contains(dirs, dir) {
			_ = watcher.Remove(dir) // it fails only for a directory already gone
		}
	}
	for _, dir := range dirs {
		// The list can lack a directory that is watched under another name.
		if !slices.Contains(watched, dir) && watcher.Add(dir) == nil && slices.Contains(watcher.WatchList(), dir) {
			added = true
		}
	}
	return added
}

// matters leaves out a busy browser's writes to its other files.
func matters(event fsnotify.Event) bool {
	name := filepath.Base(event.Name)
	isSession := strings.HasPrefix(name, sessionPrefix) || strings.HasPrefix(name, appsPrefix)
	return !event.Has(fsnotify.Write) || name == localStateName || isSession
}
