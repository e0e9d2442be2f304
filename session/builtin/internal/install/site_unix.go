//go:build unix

package install

import "strings"

const launcherName = "native-host"

func launcher(argv ...string) string {
	script := "#!/bin/sh\nexec"
	for _, word := range argv {
		script += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return script + ` "$@"` + "\n"
}

// Here a browser finds a host's manifest by its place alone.
func register(Browser, string, string) error { return nil }
func unregister(Browser, string) error       { return nil }
