package currenttab

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

func lookUp(pid int) (process, bool) {
	handle, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(pid))
	if err != nil {
		return process{}, false
	}
	defer windows.CloseHandle(handle)
	var created, exited, kernel, user windows.Filetime
	var basic windows.PROCESS_BASIC_INFORMATION
	err = windows.GetProcessTimes(handle, &created, &exited, &kernel, &user)
	if err == nil {
		err = windows.NtQueryInformationProcess(handle, windows.ProcessBasicInformation, unsafe.Pointer(&basic), uint32(unsafe.Sizeof(basic)), nil)
	}
	running := err == nil && basic.ExitStatus == windows.STATUS_PENDING
	return process{identity: identity{pid, created.Nanoseconds()}, parent: int(basic.InheritedFromUniqueProcessId)}, running
}
