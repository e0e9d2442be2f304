package install

import (
	"fmt"
	"html"
	"runtime"

	"cic/session/builtin/internal/extension"
)

const extensionsPage = "chrome://extensions"

// Steps tells a person how to load the site's extension.
func (s Site) Steps() string { return steps(runtime.GOOS, s.ExtensionDir()) }

func steps(goos, folder string) string {
	return "1. Go to " + extensionsPage + ".\n2. Turn on Developer mode, and leave it on.\n3. Press Load unpacked and choose\n\n    " + folder +
		"\n\n" + dialogSteps(goos)
}

// dialogSteps lead through the file dialog, which does not list the hidden folder that holds the extension.
func dialogSteps(goos string) string {
	switch goos {
	case "darwin":
		return "In that dialog press Cmd-Shift-G, paste the path, press Enter and click Select."
	case "windows":
		return "In that dialog press Ctrl-L, paste the path, press Enter and click Select Folder."
	}
	return "In that dialog press Ctrl-L, paste the path and click Open. Enter would cancel."
}

const guidePage = `<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="color-scheme" content="light dark"><title>Connect cic</title>
<style>
body { font: 18px/1.6 system-ui; max-width: 42em; margin: 4em auto; padding: 0 1em }
li { margin: 1.2em 0 }
code { background: #8883; border-radius: 4px; padding: .2em .4em; overflow-wrap: anywhere; user-select: all }
button { font: inherit; font-size: 80%%; margin-left: .5em }
</style>
<h1>Connect cic to this browser</h1>
<ol>
<li>Open a new tab and go to <code>%s</code><button>Copy</button><br>The browser lets no link lead there.
<li>Turn on <b>Developer mode</b>, and leave it on.
<li>Press <b>Load unpacked</b> and choose<br><code>%s</code><button>Copy</button><br>%s
</ol>
<p>cic notices the connection by itself, so go back to the terminal.
<p>Later, Alt-Shift-H hands it the tab that you are on. Pin the extension for its panel, and to see when it is in control.
<script>
for (const button of document.querySelectorAll("button")) {
  button.onclick = async () => {
    await navigator.clipboard.writeText(button.previousElementSibling.textContent);
    button.textContent = "Copied";
  };
}
</script>
`

// WriteGuide writes the Steps as a web page, and returns its path.
func (s Site) WriteGuide() (string, error) {
	path := s.Path("setup.html")
	page := fmt.Appendf(nil, guidePage, extensionsPage, html.EscapeString(s.ExtensionDir()), dialogSteps(runtime.GOOS))
	return path, extension.Replace(path, page, 0o600)
}
