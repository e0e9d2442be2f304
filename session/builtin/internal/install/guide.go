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
		"\n\n" + pathKey(goos) + " in that dialog takes the path."
}

// pathKey opens the text field of a file dialog, which does not list the hidden folder that holds the extension.
func pathKey(goos string) string {
	if goos == "darwin" {
		return "Cmd-Shift-G"
	}
	return "Ctrl-L"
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
<li>Press <b>Load unpacked</b> and choose<br><code>%s</code><button>Copy</button><br>%s in that dialog takes the path.
</ol>
<p>cic notices the connection by itself. Pin the extension to see when it is in control, and close this tab.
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
	page := fmt.Appendf(nil, guidePage, extensionsPage, html.EscapeString(s.ExtensionDir()), pathKey(runtime.GOOS))
	return path, extension.Replace(path, page, 0o600)
}
