package currenttab

import (
	"os"
	"strconv"
	"strings"
	"syscall"
)

// The fields of /proc/PID/stat, counted from the one after the name.
const (
	statState, statParent, statGroup, statSession, statTerminal, statFrontGroup, statFlags = 0, 1, 2, 3, 4, 5, 6
	statStart, statIgnored                                                                 = 19, 30

	forkedWithoutExec = 0x40
)

func lookUp(pid int) (process, bool) {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/stat") // a process that has ended has no fields
	stat := string(data)
	nameEnd := strings.LastIndexByte(stat, ')')
	fields := strings.Fields(stat[nameEnd+1:])
	if len(fields) <= statIgnored || fields[statState] == "Z" {
		return process{}, false
	}
	number := func(field int) int {
		n, _ := strconv.Atoi(fields[field]) // the kernel wrote it
		return n
	}
	return process{
		identity: identity{pid, int64(number(statStart))}, parent: number(statParent), name: stat[strings.IndexByte(stat, '(')+1 : nameEnd],
		forked:  number(statFlags)&forkedWithoutExec != 0,
		session: number(statSession), group: number(statGroup), terminal: number(statTerminal),
		offTerminal:      number(statTerminal) != 0 && number(statFrontGroup) != number(statGroup),
		ignoresInterrupt: number(statIgnored)&(1<<(syscall.SIGINT-1)) != 0,
	}, true
}
