package demo

import (
	"os"
	"os/exec"
)

const hasPty = false

func startChild(*exec.Cmd, int, int) (*child, error) { return nil, errNoPty }

func (*child) resize(int, int)     {}
func (*child) readsPassword() bool { return false }
func (*child) stop()               {}
func (*child) exitCode() int       { return 0 }

func notifyOfResize(chan<- os.Signal) {}
