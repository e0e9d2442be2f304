package servers

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// errUnset is wrapped in the error of a variable that has no value.
var errUnset = errors.New("is not set")

// expander fills in each ${name}, and keeps the first error.
type expander struct {
	lookUp func(name string) (string, error)
	err    error
}

func (e *expander) expand(text string) string {
	before, rest, opened := strings.Cut(text, "${")
	name, after, closed := strings.Cut(rest, "}")
	if !opened || !closed {
		return text
	}
	value, err := e.lookUp(name)
	e.err = cmp.Or(e.err, err)
	return before + value + e.expand(after)
}

// Expand fills in each ${NAME} from the environment.
func Expand(text string) (string, error) {
	vars := expander{lookUp: fromEnvironment}
	text = vars.expand(text)
	return text, vars.err
}

// fromEnvironment reads NAME, env:NAME or NAME:-default.
func fromEnvironment(name string) (string, error) {
	name, fallback, hasFallback := strings.Cut(strings.TrimPrefix(name, "env:"), ":-")
	value, set := os.LookupEnv(name)
	if !set && !hasFallback {
		return "", fmt.Errorf("$%s %w", name, errUnset)
	}
	return cmp.Or(value, fallback), nil
}

// variable reads a variable as the server's own program would. One that it would not know stays as it is written.
func (s Server) variable(name string) (string, error) {
	written := "${" + name + "}"
	switch {
	case s.Program == claudeDesktop || s.Program == codex || s.Program == zed:
		return written, nil
	case s.Program == windsurf && strings.HasPrefix(name, "file:"):
		text, err := readText(withHome(strings.TrimPrefix(name, "file:")))
		if err != nil {
			return "", fmt.Errorf("%s cannot be read: %w", written, err)
		}
		return strings.TrimSpace(string(text)), nil
	case s.Program == windsurf && !strings.HasPrefix(name, "env:"):
		return written, nil
	case s.Program == claudeCode && name == "CLAUDE_PROJECT_DIR":
		return s.folder, nil
	case s.Program == claudeCode || s.Program == gemini || strings.HasPrefix(name, "env:"):
		return fromEnvironment(name)
	case strings.HasPrefix(name, "input:"):
		return s.input(strings.TrimPrefix(name, "input:"))
	case strings.HasPrefix(name, "config:") || strings.HasPrefix(name, "command:"):
		return "", fmt.Errorf("only %s can fill in %s", s.Program, written)
	case name == "workspaceFolder", name == "workspaceRoot", name == "cwd", strings.HasPrefix(name, "workspaceFolder:"):
		return s.folder, nil
	case name == "workspaceFolderBasename":
		return filepath.Base(s.folder), nil
	case name == "userHome":
		return os.UserHomeDir()
	case name == "pathSeparator" || name == "/":
		return string(filepath.Separator), nil
	}
	return written, nil
}

// variableOrEmpty is for a command, to which the editors pass an unset variable as an empty one.
func (s Server) variableOrEmpty(name string) (string, error) {
	value, err := s.variable(name)
	if errors.Is(err, errUnset) && s.Program != claudeCode {
		return "", nil
	}
	return value, err
}

// input stands in for a value that VS Code asks for once and keeps in the system's key store.
func (s Server) input(id string) (string, error) {
	variable := "CIC_INPUT_" + strings.Map(func(r rune) rune {
		isDigit := r >= '0' && r <= '9'
		if r >= 'A' && r <= 'Z' || isDigit {
			return r
		}
		return '_'
	}, strings.ToUpper(id))
	if value := cmp.Or(os.Getenv(variable), s.inputs[id]); value != "" {
		return value, nil
	}
	return "", fmt.Errorf("%s would ask for %q; give it in $%s", s.Program, id, variable)
}
