package install

import "strings"

// launcherName is the file name of the script through which a browser starts the host.
func launcherName(goos string) string {
	if goos == "windows" {
		return "native-host.bat"
	}
	return "native-host"
}

// launcher is a script that runs argv with the browser's own arguments after it. Its input and output are the
// extension's port, so nothing else in it may touch them.
func launcher(goos string, argv ...string) string {
	if goos == "windows" {
		// chcp makes the lines after it UTF-8. It swallows whatever input it is given.
		script := "@echo off\r\nsetlocal DisableDelayedExpansion\r\nchcp 65001 <nul >nul\r\n"
		for _, word := range argv {
			script += `"` + strings.ReplaceAll(word, "%", "%%") + `" `
		}
		return script + "%*\r\n"
	}
	script := "#!/bin/sh\nexec"
	for _, word := range argv {
		script += " '" + strings.ReplaceAll(word, "'", `'\''`) + "'"
	}
	return script + ` "$@"` + "\n"
}
