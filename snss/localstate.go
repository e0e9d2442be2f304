package snss

import (
	"bytes"
	"cmp"
	"encoding/json"
	"io/fs"
	"os"
	"slices"
)

const (
	localStateName = "Local State"
	maxLocalState  = 32 << 20
)

// localState is what a browser records about its profiles.
type localState struct {
	info    fs.FileInfo
	Profile struct {
		Known map[string]struct {
			Name string `json:"name"`
		} `json:"info_cache"`
		Order  []string `json:"profiles_order"`
		Active []string `json:"last_active_profiles"`
	} `json:"profile"`
}

// readLocalState returns previous if the file has not changed. A missing or
// damaged file costs only the display names, so it is no error.
func readLocalState(path string, previous localState) localState {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() || info.Size() > maxLocalState {
		return localState{}
	}
	if previous.info != nil && unchanged(info, previous.info) {
		return previous
	}
	state := localState{info: info}
	if data, err := os.ReadFile(path); err == nil {
		_ = json.Unmarshal(bytes.TrimPrefix(data, []byte("\uFEFF")), &state)
	}
	return state
}

// compare orders profile directories as the browser's menu does, then by name
// with "Profile 2" before "Profile 10".
func (l localState) compare(a, b string) int {
	rank := func(dir string) uint { return uint(slices.Index(l.Profile.Order, dir)) } // unlisted ones last
	return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
}
