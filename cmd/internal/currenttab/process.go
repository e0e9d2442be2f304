package currenttab

import (
	"os"
	"slices"
	"strings"
	"sync"
)

// identity tells a process from a later one with the same number.
type identity struct {
	PID   int   `json:"pid"`
	Start int64 `json:"start"`
}

func (id identity) alive() bool {
	now, found := lookUp(id.PID)
	return found && now.identity == id
}

// process is what the system tells of one. What a system does not tell is left zero.
type process struct {
	identity
	parent int
	name   string
	// forked is set until it loads a program of its own, so a subshell has it.
	forked                   bool
	session, group, terminal int
	// A shell takes the terminal from a job that it puts in the background or, with no job control, deafens it to Ctrl-C.
	offTerminal, ignoresInterrupt bool
}

// wrappers run one command on behalf of whoever started them.
const wrappers = "timeout gtimeout time env xargs sudo doas nice nohup stdbuf flock chronic retry strace xvfb-run npx"

// actsFor reports whether the process is a part of its parent's script, and no script of its own.
func (p process) actsFor(parent process) bool {
	return p.session == parent.session && (p.forked || slices.Contains(strings.Fields(wrappers), p.name))
}

// runsBeside reports whether the parent went on without waiting for the process.
func (p process) runsBeside(parent process) bool {
	isOwnJob := p.forked && p.group != parent.group
	inBackground := p.ignoresInterrupt && !parent.ignoresInterrupt
	return isOwnJob && p.offTerminal || inBackground
}

// lineage is a process, and then those above it.
type lineage []process

const deepest = 64

// ownLineage starts with the command itself, which is the script's own process where a shell ends with an exec.
var ownLineage = sync.OnceValue(readLineage)

func readLineage() (line lineage) {
	for pid := os.Getpid(); pid > 0 && len(line) < deepest; {
		p, found := lookUp(pid)
		// On Windows a parent's number stays on record after it has gone to another process.
		if !found || len(line) > 0 && p.Start > line[len(line)-1].Start {
			break
		}
		line, pid = append(line, p), p.parent
	}
	return line
}

// headsTerminal reports whether the process is the first in a terminal. Above it lie the other terminals.
func (l lineage) headsTerminal(i int) bool {
	return l[i].terminal != 0 && (i+1 == len(l) || l[i+1].terminal != l[i].terminal)
}

// holders counts the processes above the command that a tab which it opens belongs to: the one that ran it, and on through
// subshells and wrappers to their script.
func (l lineage) holders() (count int) {
	if len(l) < 2 || l[0].session != l[1].session {
		return 0
	}
	for count = 1; count+1 < len(l); count++ {
		if child, parent := l[count], l[count+1]; !child.actsFor(parent) || child.runsBeside(parent) {
			break
		}
	}
	return count
}

// inOneScript reports whether only subshells and wrappers lie between the command and the process.
func (l lineage) inOneScript(i int) bool {
	for at := 1; at < i; at++ {
		if !l[at].actsFor(l[at+1]) {
			return false
		}
	}
	return true
}

func (l lineage) identities() (all []identity) {
	for _, p := range l {
		all = append(all, p.identity)
	}
	return all
}

const shells = "sh bash dash zsh ksh fish nu cmd powershell pwsh"

// Caller is the process that ends when the command's caller does: its script, or the coding agent above the shell that
// it starts for each command.
func Caller(isAgent bool) (pid int) {
	line := ownLineage()
	at := line.holders()
	if at == 0 {
		return os.Getppid()
	}
	runsCommands := func(p process) bool {
		return slices.Contains(strings.Fields(shells+" "+wrappers), strings.TrimSuffix(p.name, ".exe"))
	}
	for isAgent && at+1 < len(line) && runsCommands(line[at]) && !line.headsTerminal(at) {
		at++
	}
	return line[at].PID
}
