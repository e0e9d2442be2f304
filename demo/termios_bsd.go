//go:build unix && !linux

package demo

import "golang.org/x/sys/unix"

const getTermios = unix.TIOCGETA
