package demo

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

// emulatedTerminal describes our emulator to programs, in place of the terminal that cic itself runs in.
func emulatedTerminal() []string {
	variables := []string{"TERM=xterm-256color", "COLORTERM=truecolor", "TERM_PROGRAM=", "LC_TERMINAL=", "TMUX=", "NO_COLOR=", "COLUMNS=", "LINES="}
	// In any other locale, the shell garbles what a tape types beyond ASCII.
	switch locale := cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_CTYPE"), os.Getenv("LANG")); {
	case strings.Contains(strings.ToLower(locale), "utf"):
		return variables
	case runtime.GOOS == "darwin":
		return append(variables, "LC_ALL=en_US.UTF-8")
	}
	return append(variables, "LC_ALL=C.UTF-8")
}

// shell prepares a shell that reads none of the user's files, keeps no history, and has the prompt "> ".
func (s *environment) shell(name string) (*exec.Cmd, error) {
	if name == "" {
		name = "bash"
		if _, err := s.find(name); err != nil {
			name = "sh"
		}
	}
	words, prompt := []string{name}, "> "
	switch filepath.Base(name) {
	case "bash":
		words, prompt = append(words, "--noprofile", "--norc"), `\[\e[1;35m\]>\[\e[0m\] `
	case "zsh":
		words, prompt = append(words, "--no-rcs", "--interactive-comments"), "%B%F{magenta}>%f%b "
	case "fish":
		words = append(words, "--no-config", "--private", "--init-command",
			"set fish_greeting; function fish_prompt; set_color --bold magenta; printf '>'; set_color normal; printf ' '; end")
	}
	cmd, err := s.command(words...)
	cmd.Env = append(cmd.Env, "PS1="+prompt, "PROMPT_COMMAND=", "ENV=", "HISTFILE=", "INPUTRC=/dev/null", "BASH_SILENCE_DEPRECATION_WARNING=1")
	return cmd, err
}
