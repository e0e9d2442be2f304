package snss

import (
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"
)

// asVivaldi renumbers a file's commands as Vivaldi does.
func asVivaldi(file fileWriter) fileWriter {
	renumbered := newFileWriter()
	for rest := file[headerSize:]; len(rest) > 0; {
		end := 2 + int(rest[0]) + int(rest[1])<<8
		id := rest[2]
		if id >= 21 && id != cmdMarker {
			id += 2
		}
		renumbered, rest = renumbered.Raw(id, rest[3:end]), rest[end:]
	}
	return renumbered
}

func TestVivaldisFilesReadAsChromiumsDo(t *testing.T) {
	chromium := oneTab("a").Visit(2, 1, "b", "").Visit(2, 2, "c", "").Ints(cmdPrune, 2, 0, 1).Ints(cmdCurrentEntry, 2, 0).
		Place(1, 3, 1).Visit(3, 0, "d", "").Join(3, 7).Group(7, "Work", 2).WindowName(1, "Desk").Activate(3, time.Now())
	want, _, _ := replayBytes(chromium)
	if urls(want) != "b *d" {
		t.Fatalf("Chromium's file has %s", urls(want))
	}
	const emptyObject = '{' | '}'<<8
	for name, c := range map[string]struct {
		browser string
		file    fileWriter
	}{
		"in Vivaldi's folder":              {"Vivaldi", asVivaldi(chromium)},
		"elsewhere, with data of a tab":    {"Browser", asVivaldi(chromium).Ints(vivaldiTabData, 12, 2, 2, emptyObject)},
		"elsewhere, with data of a window": {"Browser", asVivaldi(chromium).Ints(vivaldiWindowData, 8, 1, 0)},
	} {
		root := t.TempDir()
		dir := filepath.Join(root, "Default", clearDir)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(dir, "Session_1"), c.file, 0o600); err != nil {
			t.Fatal(err)
		}
		got := Read(Options{UserDataDirs: []string{root}, Extra: []Source{{c.browser, root}}})[0]
		if got.Status != StatusOK || !reflect.DeepEqual(got.Windows, want) {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
}

func TestARefusalNamesTheWayOutOnItsSystem(t *testing.T) {
	denied := &fs.PathError{Op: "open", Path: "Chrome", Err: fs.ErrPermission}
	locked := &fs.PathError{Op: "open", Path: "Session_1", Err: syscall.Errno(32)}
	for _, c := range []struct {
		goos string
		err  error
		want string
	}{{"darwin", denied, "Full Disk Access"}, {"windows", locked, "has locked it"}, {"linux", errEncrypted, "cic setup"}} {
		if got := explain(c.goos, c.err); !strings.Contains(got, c.want) {
			t.Errorf("%s: %s", c.goos, got)
		}
	}
	for _, err := range []error{denied, locked} {
		if got := explain("linux", err); got != err.Error() {
			t.Errorf("linux: %s", got)
		}
	}
}
