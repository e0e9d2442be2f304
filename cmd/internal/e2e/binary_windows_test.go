//go:build scratch

// These tests change the user's registry, so they need the tag scratch, which is for Wine and for CI's machines.
// CIC_EXE names the binary. The test program itself plays the bridge, the browser and the extension.
package e2e

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"image/gif"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

const patience = 40 * time.Second

func TestMain(m *testing.M) {
	switch filepath.Base(os.Args[0]) {
	case "srv.exe":
		playBridge()
	case "chrome.exe":
		playBrowser()
	default:
		m.Run()
	}
}

// playBridge has one tool, which answers with the program's arguments.
func playBridge() {
	said, _ := json.Marshal(strings.Join(os.Args[1:], "|"))
	results := map[string]string{
		"initialize": `{"protocolVersion":"2025-06-18","capabilities":{"tools":{}},"serverInfo":{"name":"scripted","version":"1"}}`,
		"tools/list": `{"tools":[{"name":"arguments","inputSchema":{"type":"object"}}]}`,
		"tools/call": fmt.Sprintf(`{"content":[{"type":"text","text":%s}]}`, said),
	}
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var request struct {
			ID     json.RawMessage
			Method string
		}
		if json.Unmarshal(lines.Bytes(), &request) == nil && request.ID != nil {
			fmt.Printf(`{"jsonrpc":"2.0","id":%s,"result":%s}`+"\r\n", request.ID, results[request.Method])
		}
	}
}

// playBrowser writes down its flags and the first command on the pipe that they name, and ends.
func playBrowser() {
	heard := strings.Join(os.Args, "\n")
	for _, flag := range os.Args {
		var input, output uintptr
		if _, err := fmt.Sscanf(flag, "--remote-debugging-io-pipes=%d,%d", &input, &output); err == nil {
			command, _ := bufio.NewReader(os.NewFile(input, "pipe")).ReadString(0)
			heard += "\n" + command
		}
	}
	_ = os.WriteFile(os.Args[0]+".heard", []byte(heard), 0o600)
}

// user has a profile of their own, with characters in its name that batch files trip over.
type user struct {
	*testing.T
	home string
	env  []string
}

func newUser(t *testing.T) *user {
	home, err := os.MkdirTemp("", "A&B 5%") // t.TempDir is too long a place for sockets
	u := &user{T: t, home: home}
	u.check(err)
	t.Cleanup(func() { _ = os.RemoveAll(home) })
	root := os.Getenv("SystemRoot")
	u.env = []string{
		"SystemRoot=" + root, "PATH=" + root + `\system32`, "ComSpec=" + os.Getenv("ComSpec"), "USERNAME=" + filepath.Base(home),
		"USERPROFILE=" + home, "TEMP=" + home, "APPDATA=" + u.path("Roaming"), "LOCALAPPDATA=" + u.path("Local"), "ProgramFiles=" + u.path("Programs"),
	}
	return u
}

func (u *user) check(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) path(name string) string { return filepath.Join(u.home, name) }

func (u *user) write(name string, content []byte) string {
	u.Helper()
	u.check(errors.Join(os.MkdirAll(filepath.Dir(u.path(name)), 0o700), os.WriteFile(u.path(name), content, 0o700)))
	return u.path(name)
}

func (u *user) read(path string) []byte {
	u.Helper()
	content, err := os.ReadFile(path)
	u.check(err)
	return content
}

// play installs the test program under a name that TestMain knows.
func (u *user) play(name string) string {
	self, err := os.Executable()
	u.check(err)
	return u.write(name, u.read(self))
}

func (u *user) command(program string, args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(u.Context(), patience)
	u.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env, cmd.Dir = u.env, u.home
	return cmd
}

func (u *user) run(args ...string) (output string, exit int) {
	u.Helper()
	cmd := u.command(os.Getenv("CIC_EXE"), args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		u.Fatal(err)
	}
	return string(out), cmd.ProcessState.ExitCode()
}

func (u *user) expect(exit int, text string, args ...string) {
	u.Helper()
	if output, got := u.run(args...); got != exit || !strings.Contains(output, text) {
		u.Fatalf("cic %q: want exit %d and %q, got %d and\n%s", args, exit, text, got, output)
	}
}

// registered is the manifest that a product's registry key names, or empty.
func registered(product string) string {
	key, err := registry.OpenKey(registry.CURRENT_USER, `Software\`+product+`\NativeMessagingHosts\cic.chrome`, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	manifest, _, _ := key.GetStringValue("")
	return manifest
}

func TestTabsOnWindows(t *testing.T) {
	u := newUser(t)
	userData := u.path(`Local\Google\Chrome\User Data`)
	u.check(os.CopyFS(userData, os.DirFS("../../../snss/testdata/basic/user-data")))
	u.expect(0, "its last session had 5 tabs in 1 window", "tabs")

	files, _ := filepath.Glob(userData + `\Default\Sessions\Session_*`)
	live, err := windows.CreateFile(windows.StringToUTF16Ptr(slices.Max(files)), windows.GENERIC_WRITE, 0, nil, windows.OPEN_EXISTING, 0, 0)
	u.check(err)
	defer func() { _ = windows.CloseHandle(live) }()
	u.expect(0, "the running browser has locked it", "tabs")
}

func TestSetupAndDoctorOnWindows(t *testing.T) {
	for product, key := range map[string]string{
		`Google\Chrome`: `Google\Chrome`, `BraveSoftware\Brave-Browser`: `Google\Chrome`, "Vivaldi": `Google\Chrome`, `Microsoft\Edge`: `Microsoft\Edge`,
	} {
		u := newUser(t)
		u.write(`Local\`+product+`\User Data\Local State`, []byte("{}"))
		u.expect(1, "Run `cic setup`", "doctor", "--bridge", "chrome")
		u.expect(0, u.path(`Local\cic\chrome\extension`), "setup", "--no-wait")
		if got := registered(key); got != u.path(`Local\cic\chrome\cic.chrome.json`) {
			t.Errorf("for %s, the key of %s names %q", product, key, got)
		}
		u.expect(1, "with cic's native host registered", "doctor", "--bridge", "chrome")
		u.expect(0, "Unregistered from", "setup", "--remove")
		if _, err := os.Stat(u.path(`Local\cic\chrome`)); err == nil || registered(key) != "" {
			t.Errorf("the set-up of %s is still there", product)
		}
	}
}

func TestABridgeCommandKeepsItsBackslashes(t *testing.T) {
	u := newUser(t)
	line := `"` + u.play(`tools\srv.exe`) + `" C:\new\table "a b"`
	u.expect(0, `C:\new\table|a b`, "call", "--bridge-cmd", line, "arguments")
	u.expect(0, "it answers, with 1 tool", "doctor", "--bridge-cmd", line)
	u.expect(0, "arguments", "log")
}

func TestDemoOnWindows(t *testing.T) {
	u := newUser(t)
	u.write("in.cast", []byte(`{"version":2,"width":20,"height":2}`+"\r\n"+`[0,"o","one"]`+"\r\n"+`[1,"o"," two"]`+"\r\n"))
	u.expect(0, "", "demo", "render", "in.cast", "-o", `.\out.gif`, "-o", u.path("out.svg"))
	drawn, err := gif.DecodeAll(bytes.NewReader(u.read(u.path("out.gif"))))
	if err != nil || len(drawn.Image) < 2 || !bytes.Contains(u.read(u.path("out.svg")), []byte("two")) {
		t.Errorf("the recording was not drawn: %v", err)
	}
	if output, exit := u.run("demo", "record", "-o", "out.cast"); exit == 0 {
		t.Errorf("recording without a pty: %s", output)
	}
}

func TestThePrivateBrowserInheritsItsPipe(t *testing.T) {
	u := newUser(t)
	browser := u.play(`Programs\Chromium\Application\chrome.exe`)
	u.env = append(u.env, "CIC_BROWSER="+browser)
	u.expect(3, "the private browser did not start", "browser", "start")
	if heard := string(u.read(browser + ".heard")); !strings.Contains(heard, "--do-not-de-elevate") || !strings.Contains(heard, `"method"`) {
		t.Errorf("the browser heard:\n%s", heard)
	}
}

// startHost starts the registered launcher as a browser does, sends it a hello, and returns its end of the port.
func (u *user) startHost(build string) (fromHost io.Reader, hangUp func()) {
	var manifest struct {
		Path    string
		Origins []string `json:"allowed_origins"`
	}
	u.check(json.Unmarshal(u.read(registered(`Google\Chrome`)), &manifest))
	cmd := u.command(os.Getenv("ComSpec"))
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: fmt.Sprintf(`cmd /d /s /c ""%s" %s --parent-window=0"`, manifest.Path, manifest.Origins[0])}
	cmd.Stderr = u.Output()
	toHost, inErr := cmd.StdinPipe()
	fromHost, outErr := cmd.StdoutPipe()
	u.check(errors.Join(inErr, outErr, cmd.Start()))
	hello := fmt.Sprintf(`{"build":%q,"stored":{"deviceId":"abc"},"brands":[{"brand":"Scripted","version":"1"}]}`, build)
	_, err := toHost.Write(append(binary.LittleEndian.AppendUint32(nil, uint32(len(hello))), hello...))
	u.check(err)
	return fromHost, func() { u.check(errors.Join(toHost.Close(), cmd.Wait())) }
}

func TestTheLauncherPassesTheHelloOn(t *testing.T) {
	u := newUser(t)
	u.write(`Local\Google\Chrome\User Data\Local State`, []byte("{}"))
	u.expect(0, "Registered with Google Chrome", "setup", "--no-wait")
	defer u.run("setup", "--remove")

	// An old extension is told to reload, and nothing may come before that message.
	fromHost, hangUp := u.startHost("old")
	var length uint32
	u.check(binary.Read(fromHost, binary.LittleEndian, &length))
	message := make([]byte, min(length, 100))
	if _, err := io.ReadFull(fromHost, message); err != nil || !json.Valid(message) || !bytes.Contains(message, []byte("runtime.reload")) {
		t.Fatalf("the host began with a length of %d and %q: %v", length, message, err)
	}
	hangUp()

	var extension struct {
		Background struct {
			Worker string `json:"service_worker"`
		}
	}
	u.check(json.Unmarshal(u.read(u.path(`Local\cic\chrome\extension\manifest.json`)), &extension))
	fromHost, hangUp = u.startHost(strings.TrimSuffix(strings.TrimPrefix(extension.Background.Worker, "worker-"), ".js"))
	defer hangUp()
	go func() { _, _ = io.Copy(io.Discard, fromHost) }()
	u.expect(0, "Connected to Scripted 1", "setup")
	u.expect(0, `"osPlatform":"Windows"`, "call", "list_connected_browsers")
}
