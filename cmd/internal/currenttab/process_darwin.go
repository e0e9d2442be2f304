package currenttab

import "golang.org/x/sys/unix"

// From <sys/proc.h>.
const (
	hasTerminal = 0x2
	calledExec  = 0x4000
	zombie      = 5
)

func lookUp(pid int) (process, bool) {
	info, err := unix.SysctlKinfoProc("kern.proc.pid", pid)
	if err != nil || info.Proc.P_stat == zombie {
		return process{}, false
	}
	session, _ := unix.Getsid(pid) // it fails only for a process that has just ended
	p := process{
		identity: identity{pid, info.Proc.P_starttime.Nano()}, parent: int(info.Eproc.Ppid), name: unix.ByteSliceToString(info.Proc.P_comm[:]),
		forked: info.Proc.P_flag&calledExec == 0, session: session, group: int(info.Eproc.Pgid),
		ignoresInterrupt: info.Proc.P_sigignore&(1<<(unix.SIGINT-1)) != 0,
	}
	if info.Proc.P_flag&hasTerminal != 0 {
		p.terminal, p.offTerminal = int(info.Eproc.Tdev), info.Eproc.Tpgid != info.Eproc.Pgid
	}
	return p, true
}
