package supervisor

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"time"
)

const closeLimit = 10 * time.Second

type browser struct {
	spec   Spec
	cmd    *exec.Cmd
	pipe   *pipe
	exited chan struct{}
	// failed says why the browser is of no more use.
	failed chan error
}

func flags(goos string, spec Spec) []string {
	list := []string{
		"--user-data-dir=" + UserDataDir(spec.Site),
		// Branded Chrome ignores --load-extension, and loads an extension only over the pipe.
		"--remote-debugging-pipe", "--enable-unsafe-extension-debugging", "--silent-debugger-extension-api",
		"--no-first-run", "--no-default-browser-check", "--disable-search-engine-choice-screen", "--hide-crash-restore-bubble",
		"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
		// Two services ignore the switches above. The browser never connects to port 9.
		"--component-updater=url-source=http://127.0.0.1:9", "--gaia-url=http://127.0.0.1:9",
		"--disable-default-apps", "--disable-component-extensions-with-background-pages",
		"--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
		"--enable-features=WebMCP",
		"--disable-features=Translate,OptimizationHints,MediaRouter,AutofillServerCommunication,NetworkTimeServiceQuerying," +
			// The address bar's suggestions are web pages, which take more work to load than the rest of the start.
			"WebUIOmniboxPopup,WebUIOmniboxAimPopup," +
			// This would run the extension and background tabs at a low priority, whatever the switches say.
			"PMProcessPriorityPolicy",
	}
	if spec.Headless {
		list = append(list, "--headless", "--screen-info={1920x1080}", "--window-size=1280,860")
	}
	if goos == "windows" {
		// Started by an administrator, Chrome would start itself again with fewer rights, and without the pipe.
		list = append(list, "--do-not-de-elevate")
	}
	if os.Geteuid() == 0 {
		list = append(list, "--no-sandbox")
	}
	return append(list, "about:blank")
}

func launch(spec Spec) (*browser, error) {
	log, err := os.OpenFile(spec.Site.Path("browser.log"), os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	theirInput, commands, inputErr := os.Pipe()
	replies, theirOutput, outputErr := os.Pipe()
	if err := errors.Join(inputErr, outputErr); err != nil {
		return nil, err
	}
	defer theirInput.Close()
	defer theirOutput.Close()

	cmd := exec.Command(spec.Browser, flags(runtime.GOOS, spec)...)
	cmd.Stdout, cmd.Stderr = log, log
	if err := passPipes(cmd, theirInput, theirOutput); err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	b := &browser{spec, cmd, newPipe(commands, replies), make(chan struct{}), make(chan error, 2)}
	go func() {
		_ = cmd.Wait() // the state says more than the error
		close(b.exited)
		b.failed <- fmt.Errorf("%s ended (%s): %s (more in %s)", spec.Browser, cmd.ProcessState, lastLine(log.Name()), log.Name())
	}()
	return b, nil
}

func lastLine(path string) []byte {
	log, _ := os.ReadFile(path) // only a hint
	log = bytes.TrimSpace(log)
	return log[bytes.LastIndexByte(log, '\n')+1:]
}

func (b *browser) loadExtension() {
	b.pipe.send("Extensions.loadUnpacked", map[string]string{"path": b.spec.Site.ExtensionDir()}, func(r reply) {
		if r.Error == nil {
			return
		}
		select {
		case b.failed <- fmt.Errorf("%s would not load cic's extension: %s", b.spec.Browser, r.Error.Message):
		default: // the first failure is the one that is told
		}
	})
}

// close lets the browser save its profile, and kills it only if it will not go.
func (b *browser) close() {
	defer b.pipe.commands.Close()
	b.pipe.send("Browser.close", nil, func(reply) {})
	select {
	case <-b.exited:
	case <-time.After(closeLimit):
	}
	kill(b.cmd.Process)
	<-b.exited
}
