package opentabs

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"cic/snss"
)

func TestEachHostFindsItsProfile(t *testing.T) {
	root := t.TempDir()
	storage := filepath.Join(root, "Locked too", "Storage")
	if err := errors.Join(os.MkdirAll(storage, 0o700), os.WriteFile(filepath.Join(storage, "3.log"), []byte("\x08deviceId\x0a\"stored\""), 0o600)); err != nil {
		t.Fatal(err)
	}
	saved := func(url string) []snss.Window {
		return []snss.Window{{ID: 1, Name: "Named", Tabs: []snss.Tab{{ID: 2, URL: url}}}}
	}
	host := func(device, browser, url string) Live {
		return Live{Device: device, Browser: browser, Storage: "Storage", Windows: []Window{{ID: 1, Tabs: []Tab{{Tab: snss.Tab{ID: 2, URL: url}}}}}}
	}
	var got []string
	for _, p := range Merge([]snss.Profile{
		{Dir: "Closed", Status: snss.StatusOK, Windows: saved("https://a.example/")},
		{Dir: "Same ids", Status: snss.StatusOK, Running: true, Windows: saved("https://b.example/")},
		{Dir: "Readable", Status: snss.StatusOK, Running: true, Windows: saved("https://a.example/")},
		{Dir: "Locked", UserDataDir: root, Status: snss.StatusUnreadable, Running: true},
		{Dir: "Locked too", UserDataDir: root, Status: snss.StatusUnreadable, Running: true},
		{Dir: ".", Browser: "Brave", Status: snss.StatusUnreadable},
	}, []Live{host("stray", "Opera", "x:"), host("closed off", "Brave", "y:"), host("stored", "Edge", "z:"), host("shares", "Chromium", "https://a.example/")}) {
		line := fmt.Sprint(p.Dir, " ", p.Status, " ", p.Running)
		if p.Live != nil {
			line += " " + p.Live.Device + p.Windows[0].Name
		}
		got = append(got, line)
	}
	want := []string{
		"Closed ok false", "Same ids ok true", "Readable ok true sharesNamed", "Locked unreadable true", "Locked too ok true stored", ". ok true closed off", ". ok true stray",
	}
	if !slices.Equal(got, want) {
		t.Errorf("%q", got)
	}
}
