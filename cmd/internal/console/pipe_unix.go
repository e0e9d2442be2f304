//go:build unix

package console

import "syscall"

const errBrokenPipe = syscall.EPIPE
