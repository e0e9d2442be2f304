//go:build unix

package snss

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
)

// findBrowser follows SingletonLock, a link to HOST-PID that outlives a killed browser.
func findBrowser(userDataDir string) process {
	lock := filepath.Join(userDataDir, "SingletonLock")
	target, err := os.Readlink(lock)
	if err != nil {
		return process{}
	}
	pid, err := strconv.Atoi(target[strings.LastIndexByte(target, '-')+1:])
	if err != nil || pid <= 0 {
		return process{}
	}
	if runtime.GOOS == "linux" {
		if strings.Contains(userDataDir, "/.var/app/") {
			return process{held: heldInSandbox(pid)}
		}
		if held, err := heldBy("/proc/" + strconv.Itoa(pid)); err == nil {
			return process{held: held}
		}
	}
	info, err := os.Lstat(lock)
	if err != nil || syscall.Kill(pid, 0) != nil {
		return process{}
	}
	return process{started: info.ModTime()}
}

func heldBy(procDir string) ([]fs.FileInfo, error) {
	descriptors, err := os.ReadDir(procDir + "/fd")
	var held []fs.FileInfo
	for _, descriptor := range descriptors {
		link := procDir + "/fd/" + descriptor.Name()
		target, err := os.Readlink(link)
		if os.IsPermission(err) {
			return nil, err
		}
		if name := filepath.Base(target); strings.HasPrefix(name, sessionPrefix) || strings.HasPrefix(name, appsPrefix) {
			if info, err := os.Stat(link); err == nil {
				held = append(held, info)
			}
		}
	}
	return held, err
}

// heldInSandbox serves Flatpak, where the lock has the pid as the sandbox sees it.
func heldInSandbox(innerPID int) []fs.FileInfo {
	var held []fs.FileInfo
	suffix := []byte("\t" + strconv.Itoa(innerPID))
	processes, _ := filepath.Glob("/proc/[0-9]*")
	for _, dir := range processes {
		status, _ := os.ReadFile(dir + "/status")
		_, pids, _ := bytes.Cut(status, []byte("\nNSpid:"))
		pids, _, _ = bytes.Cut(pids, []byte("\n"))
		if bytes.HasSuffix(pids, suffix) {
			files, _ := heldBy(dir)
			held = append(held, files...)
		}
	}
	return held
}
