package snss

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

type tree map[string][]byte

func (files tree) writeTo(t testing.TB, root string) string {
	t.Helper()
	for name, data := range files {
		path := filepath.Join(root, name)
		must(t, os.MkdirAll(filepath.Dir(path), 0o700))
		must(t, os.WriteFile(path, data, 0o600))
	}
	return root
}

func TestChoiceOfFile(t *testing.T) {
	const older, newer, twin = "Sessions/Session_9", "Sessions/Session_10", "Sessions_Encrypted/Session_"
	unfinished := newFileWriter().Window(1).Place(1, 2, 0).Visit(2, 0, "partial", "")
	fixedKey := realFiles(t, "basic")[1]
	keyring := bytes.ReplaceAll(fixedKey, []byte("v10"), []byte("v11"))
	otherKey := append([]byte("SNSS\x05\x00\x00\x00\x13\x00\x00\x00v10"), "0123456789abcdef"...)
	for name, c := range map[string]struct {
		files        tree
		status       Status
		urls, detail string
	}{
		"highest number":          {tree{older: oneTab("old"), newer: oneTab("new"), "Sessions/Tabs_11": oneTab("closed")}, StatusOK, "*new", ""},
		"unfinished snapshot":     {tree{older: oneTab("old"), newer: unfinished}, StatusOK, "*old", ""},
		"empty newest":            {tree{older: oneTab("old"), newer: nil}, StatusOK, "*old", ""},
		"nothing ever finished":   {tree{newer: unfinished}, StatusIncomplete, "*partial", "never finished"},
		"cut tail":                {tree{older: oneTab("old"), newer: append(oneTab("new"), 9, 0, 7)}, StatusIncomplete, "*new", "cut short"},
		"zeroed tail":             {tree{newer: append(oneTab("new"), 0, 0, 0, 0)}, StatusIncomplete, "*new", "damaged"},
		"invalid prune":           {tree{newer: oneTab("new").Ints(cmdPrune, 2, -1, 5)}, StatusIncomplete, "*new", "damaged"},
		"future version":          {tree{older: oneTab("old"), newer: []byte("SNSS\x09\x00\x00\x00")}, StatusIncomplete, "*old", "version"},
		"garbage":                 {tree{newer: []byte("not a session")}, StatusUnreadable, "", "not a session file"},
		"newest cannot be read":   {tree{older: oneTab("old"), newer + "/x": nil}, StatusUnreadable, "", "Session_10"},
		"keyring":                 {tree{twin + "1": keyring}, StatusEncrypted, "", "key store"},
		"v10 with a secret key":   {tree{twin + "1": otherKey}, StatusEncrypted, "", "key store"},
		"both kinds written":      {tree{newer: oneTab("new"), twin + "500": keyring}, StatusOK, "*new", ""},
		"cleartext left behind":   {tree{newer: oneTab("old"), twin + "90000000": keyring}, StatusEncrypted, "", "key store"},
		"damaged app file":        {tree{newer: oneTab("new"), "Sessions/Apps_1": []byte("x")}, StatusIncomplete, "*new", "Apps_1"},
		"no session saved as yet": {tree{"Sessions/Tabs_1": nil}, StatusOK, "", ""},
	} {
		root := t.TempDir()
		c.files.writeTo(t, filepath.Join(root, "Default"))
		tree{"Local State": []byte("{broken"), "Other/Sessions/Session_1": oneTab("fine")}.writeTo(t, root)
		profiles := readDirs(root)
		if len(profiles) != 2 || urls(profiles[0].Windows) != "*fine" {
			t.Fatalf("%s: the other profile is hidden: %+v", name, profiles)
		}
		if got := profiles[1]; got.Status != c.status || urls(got.Windows) != c.urls ||
			!strings.Contains(got.Detail, c.detail) || (got.Detail == "") != (c.detail == "") {
			t.Errorf("%s: got %s (%s) with %q", name, got.Status, got.Detail, urls(got.Windows))
		}
	}
}

func TestStandardPlaces(t *testing.T) {
	env := map[string]string{"HOME": "/h", "LOCALAPPDATA": "/local", "APPDATA": "/roaming"}
	check := func(goos, browser, dir string, want bool) {
		t.Helper()
		places := standardPlaces(goos, func(name string) string { return env[name] })
		if slices.Contains(places, Source{browser, filepath.FromSlash(dir)}) != want {
			t.Errorf("%s: %s at %s should be %v", goos, browser, dir, want)
		}
	}
	check("linux", "Chrome Dev", "/h/.config/google-chrome-unstable", true)
	check("linux", "Chromium", "/h/snap/chromium/common/chromium", true)
	check("linux", "Brave", "/h/snap/brave/current/.config/BraveSoftware/Brave-Browser", true)
	check("linux", "Edge", "/h/.var/app/com.microsoft.Edge/config/microsoft-edge", true)
	check("darwin", "Opera", "/h/Library/Application Support/com.operasoftware.Opera", true)
	check("windows", "Chrome Canary", "/local/Google/Chrome SxS/User Data", true)
	check("windows", "Opera", "/roaming/Opera Software/Opera Stable", true)
	env["XDG_CONFIG_HOME"], env["CHROME_CONFIG_HOME"], env["CHROME_USER_DATA_DIR"] = "/xdg", "/cfg", "/data"
	check("linux", "Vivaldi", "/h/.config/vivaldi", false)
	check("linux", "Vivaldi", "/xdg/vivaldi", true)
	check("linux", "Chrome", "/cfg/google-chrome", true)
	check("linux", "Chrome", "/data", true)
}

func TestProfilesAreFoundOnceEach(t *testing.T) {
	home := t.TempDir()
	for _, name := range []string{"HOME", "LOCALAPPDATA", "APPDATA", "XDG_CONFIG_HOME", "CHROME_CONFIG_HOME"} {
		t.Setenv(name, home)
	}
	t.Setenv("CHROME_USER_DATA_DIR", "")
	sources := Options{}.sources()
	at := func(browser string) string {
		return sources[slices.IndexFunc(sources, func(s Source) bool { return s.Browser == browser })].UserDataDir
	}
	session := oneTab("a")
	tree{
		"Local State":                       []byte("\uFEFF" + `{"profile":{"info_cache":{"Profile 2":{"name":"Work"},"Deleted":{}}}}`),
		"Profile 10/Sessions/Session_1":     session,
		"Profile 2/Sessions/Session_1":      session,
		"System Profile/Sessions/Session_1": session,
		"Crashpad/settings.dat":             nil,
	}.writeTo(t, at("Edge"))
	tree{"Sessions/Session_1": session}.writeTo(t, at("Opera"))
	private := tree{"Default/Sessions/Session_1": session}.writeTo(t, t.TempDir())

	describe := func(options Options) (all string) {
		for _, profile := range Read(options) {
			all += profile.Browser + "/" + profile.Dir + ";"
		}
		return all
	}
	extra := []Source{{"private", private}, {"again", at("Edge")}}
	if got, want := describe(Options{Extra: extra}), "Edge/Profile 2;Edge/Profile 10;Opera/.;private/Default;"; got != want {
		t.Errorf("found %s, want %s", got, want)
	}
	if got := describe(Options{UserDataDirs: []string{private, private}, Extra: extra}); got != "private/Default;" {
		t.Errorf("with a directory named, found %s", got)
	}
	if name := readDirs(at("Edge"))[0].Name; name != "Work" {
		t.Errorf("the display name is %q", name)
	}
}

// Systems that do not list a process's files go by when the browser started.
func TestRunningByStartTime(t *testing.T) {
	browser := process{started: time.Now()}
	created := func(after time.Duration) series {
		return series{{created: chromeMicros(browser.started.Add(after))}}
	}
	if !browser.writes(created(time.Second), true) {
		t.Error("a file made since the start is not live")
	}
	if browser.writes(created(-time.Hour), true) {
		t.Error("the file from before a crash is live")
	}
	if browser.writes(created(time.Second), false) {
		t.Error("a closed profile is live")
	}
}
