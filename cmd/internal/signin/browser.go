package signin

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"cic/session/callline"
)

// OpenBrowser shows a URL in $BROWSER, or else in the system's browser. That is the user's program, and outlives cic.
func OpenBrowser(address string) error {
	var faults []error
	for _, argv := range browserCommands(runtime.GOOS, os.Getenv("BROWSER"), address) {
		browser := exec.Command(argv[0], argv[1:]...)
		err := browser.Start()
		if err == nil {
			go func() { _ = browser.Wait() }()
			return nil
		}
		faults = append(faults, err)
	}
	return errors.Join(faults...)
}

// browserCommands reads $BROWSER as other programs do: a list like PATH, of commands that may have %s for the URL.
func browserCommands(goos, variable, address string) (commands [][]string) {
	if _, err := exec.LookPath(variable); err == nil { // its path may have spaces
		return [][]string{{variable, address}}
	}
	for _, command := range filepath.SplitList(variable) {
		argv, _ := callline.SplitCommand(goos, command)
		at := slices.IndexFunc(argv, func(word string) bool { return strings.Contains(word, "%s") })
		if at > 0 {
			argv[at] = strings.ReplaceAll(argv[at], "%s", address)
			commands = append(commands, argv)
		} else if len(argv) > 0 {
			commands = append(commands, append(argv, address))
		}
	}
	switch {
	case commands != nil:
		return commands
	case goos == "darwin":
		return [][]string{{"open", address}}
	case goos == "windows":
		return [][]string{{"rundll32", "url.dll,FileProtocolHandler", address}}
	}
	return [][]string{{"xdg-open", address}}
}
