package install

import (
	"errors"
	"strings"

	"golang.org/x/sys/windows/registry"
)

const launcherName = "native-host.bat"

func launcher(argv ...string) string {
	script := "@echo off\r\nchcp 65001 >nul\r\n"
	for _, word := range argv {
		script += `"` + strings.ReplaceAll(word, "%", "%%") + `" `
	}
	return script + "%*\r\n"
}

func hostKey(b Browser, hostName string) string {
	product := b.registryKey
	if product == "" {
		product = `Software\Google\Chrome` // every Chromium falls back on this one
	}
	return product + `\NativeMessagingHosts\` + hostName
}

func register(b Browser, hostName, manifest string) error {
	key, _, err := registry.CreateKey(registry.CURRENT_USER, hostKey(b, hostName), registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue("", manifest)
}

func unregister(b Browser, hostName string) error {
	if err := registry.DeleteKey(registry.CURRENT_USER, hostKey(b, hostName)); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}
