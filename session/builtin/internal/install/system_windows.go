package install

import (
	"errors"
	"syscall"

	"golang.org/x/sys/windows"
	"golang.org/x/sys/windows/registry"
)

// Detached lets a process outlive cic and its terminal.
func Detached() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS | windows.CREATE_NEW_PROCESS_GROUP}
}

// alive is never asked here, where a browser's lock goes with its process.
func alive(int) bool { return false }

// readKey is the default value of one of the user's registry keys, or empty.
func readKey(path string) string {
	key, err := registry.OpenKey(registry.CURRENT_USER, path, registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	value, _, _ := key.GetStringValue("") // a key without one names no manifest
	return value
}

func writeKey(path, value string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, path, registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue("", value)
}

func deleteKey(path string) error {
	if err := registry.DeleteKey(registry.CURRENT_USER, path); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}
