package guard

import (
	"os"
	"path/filepath"
)

// SignInFolder is where in the state directory the tokens are, if no keyring has them.
const SignInFolder = "sign-ins"

// keepsSignIns refuses their files, which are within the reach of an agent that works in the user's home.
func (h Home) keepsSignIns(path string) error {
	folder, err := os.Stat(filepath.Join(h.StateDir, SignInFolder))
	if err != nil {
		return nil //nolint:nilerr // nobody has signed in
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	for _, place := range []string{path, filepath.Dir(path)} {
		if info, err := os.Stat(place); err == nil && os.SameFile(info, folder) {
			return refuse("agents may not use the files in which cic keeps sign-ins")
		}
	}
	return nil
}
