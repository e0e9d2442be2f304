//go:build unix

package install

import "syscall"

// Detached lets a process outlive cic and its terminal.
func Detached() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true} }

func alive(pid int) bool { return syscall.Kill(pid, 0) == nil }

// Here a browser finds a host's manifest by its place alone.
func readKey(string) string         { return "" }
func writeKey(string, string) error { return nil }
func deleteKey(string) error        { return nil }
