package console

import "syscall"

// errBrokenPipe is ERROR_NO_DATA, which a write to a closed pipe gives.
const errBrokenPipe = syscall.Errno(232)
