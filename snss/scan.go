package snss

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

// A scanner finds and reads profiles. From one scan to the next it parses only
// the files that changed.
type scanner struct {
	sources     []Source
	localStates map[string]localState
	// sessions is keyed by each series' newest file; earlier is the last scan's.
	sessions, earlier map[string]cachedSession
	// watchable is the directories in which a change would alter the last scan.
	watchable []string
}

type cachedSession struct {
	files series
	session
}

func newScanner(options Options) *scanner {
	return &scanner{sources: options.sources(), localStates: map[string]localState{}}
}

func (s *scanner) scan() []Profile {
	s.sessions, s.earlier, s.watchable = map[string]cachedSession{}, s.sessions, nil
	var profiles []Profile
	var seen []fs.FileInfo
	for _, source := range s.sources {
		if info, err := os.Stat(source.UserDataDir); err == nil {
			if slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) }) {
				continue
			}
			seen = append(seen, info)
		} else if isAbsent(err) {
			continue
		}
		profiles = append(profiles, s.scanSource(source)...)
	}
	s.earlier = nil
	return profiles
}

func (s *scanner) scanSource(source Source) []Profile {
	root := source.UserDataDir
	// Older Opera keeps its one profile in the user-data directory itself.
	atRoot := Profile{Browser: source.Browser, UserDataDir: root, Dir: ".", Name: filepath.Base(root)}
	entries, err := readDir(root)
	if isAbsent(err) {
		return nil
	} else if err != nil {
		atRoot.Status, atRoot.Detail = StatusUnreadable, explain(runtime.GOOS, err)
		return []Profile{atRoot}
	}
	s.watchable = append(s.watchable, root)
	state := readLocalState(filepath.Join(root, localStateName), s.localStates[root])
	s.localStates[root] = state
	browser := findBrowser(root)

	var profiles []Profile
	if s.fill(&atRoot, state, browser) {
		profiles = append(profiles, atRoot)
	}
	for _, entry := range entries {
		dir := entry.Name()
		if entry.Type().IsRegular() || dir == "System Profile" || dir == "Guest Profile" {
			continue
		}
		known, listed := state.Profile.Known[dir]
		profile := Profile{Browser: source.Browser, UserDataDir: root, Dir: dir, Name: cmp.Or(known.Name, dir)}
		hasSessions := s.fill(&profile, state, browser)
		// Of the browser's many other directories, a closed one is no profile.
		brokenDefault := dir == "Default" && profile.Status != StatusOK
		if hasSessions || listed || brokenDefault {
			profiles = append(profiles, profile)
		}
		if !hasSessions && (listed || dir == "Default") {
			s.watchable = append(s.watchable, filepath.Join(root, dir))
		}
	}
	slices.SortFunc(profiles, func(a, b Profile) int { return state.compare(a.Dir, b.Dir) })
	return profiles
}

// fill reads a profile's session, and reports whether it has a directory for one.
func (s *scanner) fill(profile *Profile, state localState, browser process) (hasSessions bool) {
	profile.Status = StatusOK
	var found [2]listing
	var failure error
	for i, name := range [...]string{clearDir, encryptedDir} {
		dir := filepath.Join(profile.UserDataDir, profile.Dir, name)
		var err error
		found[i], err = list(dir, numbering{vivaldi: profile.Browser == "Vivaldi"})
		failure = cmp.Or(failure, err)
		if found[i].exists {
			hasSessions = true
			s.watchable = append(s.watchable, dir)
		}
	}
	normal, apps := current(found[0].browser, found[1].browser), current(found[0].apps, found[1].apps)
	if failure != nil && len(normal) == 0 {
		profile.Status, profile.Detail = StatusUnreadable, explain(runtime.GOOS, failure)
		return hasSessions
	}

	listedActive := len(state.Profile.Active) == 0 || profile.Dir == "." || slices.Contains(state.Profile.Active, profile.Dir)
	normalLive, appsLive := browser.writes(normal, listedActive), browser.writes(apps, listedActive)
	profile.Running = normalLive || appsLive
	// A running browser leaves the last run's file in place until it has a window of that kind.
	if normalLive || !profile.Running {
		profile.add(s.read(normal))
	}
	if appsLive || !profile.Running {
		profile.add(s.read(apps))
	}
	return hasSessions
}

func (s *scanner) read(files series) session {
	if len(files) == 0 {
		return session{status: StatusOK}
	}
	key := files[0].path
	cached := s.earlier[key]
	// A lock can lift without the file changing, so a failure is tried again.
	if !cached.files.equal(files) || cached.status == StatusUnreadable {
		cached = cachedSession{files, files.read()}
	}
	s.sessions[key] = cached
	return cached.session
}

// add merges in a session: first the browser windows', then the app windows'.
func (p *Profile) add(s session) {
	if p.Status == StatusOK && s.status != StatusOK {
		p.Status, p.Detail = s.status, s.detail
		if len(p.Windows) > 0 {
			p.Status = StatusIncomplete
		}
	}
	p.SessionFile = cmp.Or(p.SessionFile, s.path)
	p.Windows = append(p.Windows, s.windows...)
	slices.SortStableFunc(p.Windows, func(a, b Window) int { return cmp.Compare(a.ID, b.ID) })

	// Each file names an active window of its own; the one used last is it.
	var active *Window
	for i := range p.Windows {
		switch window := &p.Windows[i]; {
		case !window.Active:
		case active == nil:
			active = window
		case window.lastUsed().After(active.lastUsed()):
			active.Active, active = false, window
		default:
			window.Active = false
		}
	}
}

func (w *Window) lastUsed() time.Time {
	return slices.MaxFunc(w.Tabs, func(a, b Tab) int { return a.LastActive.Compare(b.LastActive) }).LastActive
}
