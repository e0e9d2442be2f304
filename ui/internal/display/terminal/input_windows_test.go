package terminal

import (
	"os"
	"os/exec"
	"slices"
	"syscall"
	"testing"
	"unicode/utf16"
	"unsafe"

	tea "github.com/charmbracelet/bubbletea"
	uv "github.com/charmbracelet/ultraviolet"
	"golang.org/x/sys/windows"
)

// keyRecord is an INPUT_RECORD that holds a KEY_EVENT_RECORD.
type keyRecord struct {
	kind, _                uint16
	down                   int32
	repeat, key, scan, raw uint16
	held                   uint32
}

func TestAltGrEmojiAndAPasteComeWholeFromTheConsole(t *testing.T) {
	if os.Getenv("CIC_TEST_CONSOLE") == "" {
		child := exec.CommandContext(t.Context(), os.Args[0], "-test.run="+t.Name(), "-test.timeout=1m")
		child.Env = append(os.Environ(), "CIC_TEST_CONSOLE=1")
		child.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW} // a console of its own
		if said, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, said)
		}
		return
	}
	console, err := os.OpenFile("CONIN$", os.O_RDWR, 0)
	if err != nil {
		t.Fatal(err)
	}
	os.Stdin = console
	if err := windows.SetStdHandle(windows.STD_INPUT_HANDLE, windows.Handle(console.Fd())); err != nil {
		t.Fatal(err)
	}
	input, err := uv.NewCancelReader(console)
	if err != nil {
		t.Fatal(err)
	}
	defer input.Cancel()

	const altGr = windows.RIGHT_ALT_PRESSED | windows.LEFT_CTRL_PRESSED
	records := []keyRecord{{key: windows.VK_CONTROL, held: windows.LEFT_CTRL_PRESSED}, {key: windows.VK_MENU, held: altGr}, {key: 'Q', raw: '@', held: altGr}}
	for _, unit := range utf16.Encode([]rune("🍵\x1b[200~one\rq\x1b[201~")) {
		records = append(records, keyRecord{raw: unit})
	}
	for i := range records {
		records[i].kind, records[i].down, records[i].repeat = windows.KEY_EVENT, 1, 1
	}
	var written uint32
	write := windows.NewLazySystemDLL("kernel32.dll").NewProc("WriteConsoleInputW")
	if ok, _, err := write.Call(console.Fd(), uintptr(unsafe.Pointer(&records[0])), uintptr(len(records)), uintptr(unsafe.Pointer(&written))); ok == 0 {
		t.Fatal(err)
	}
	var got []string
	new(Screen).read(t.Context(), input, func(message tea.Msg) {
		if key, isKey := message.(tea.KeyMsg); isKey {
			if got = append(got, key.String()); key.Paste {
				input.Cancel()
			}
		}
	})
	if want := []string{"@", "🍵", "[one\rq]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
