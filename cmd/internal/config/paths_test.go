package config

import (
	"path/filepath"
	"testing"
)

func TestEachSystemsPlaces(t *testing.T) {
	root := t.TempDir()
	at := func(path string) string { return filepath.Join(root, path) }
	env := map[string]string{
		"HOME": at("me"), "XDG_CONFIG_HOME": at("etc"), "XDG_STATE_HOME": "relative",
		"UserProfile": at("me"), "AppData": at("Roaming"), "LocalAppData": at("Local"),
	}
	const support = "me/Library/Application Support/cic"
	for goos, want := range map[string]Paths{
		"linux":   {at("etc/cic/config.toml"), at("me/.local/state/cic"), at("me/.local/state/cic/run")},
		"darwin":  {at(support + "/config.toml"), at(support), at(support + "/run")},
		"windows": {at("Roaming/cic/config.toml"), at("Local/cic"), at("me/.cic/run")},
	} {
		if got, err := locate(goos, func(name string) string { return env[name] }); err != nil || got != want {
			t.Errorf("%s: %+v, %v", goos, got, err)
		}
		if got, err := locate(goos, func(string) string { return "" }); err == nil {
			t.Errorf("%s, with no home: %+v", goos, got)
		}
	}
}
