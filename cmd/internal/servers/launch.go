package servers

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"cic/session/callline"
	"cic/session/guard"
	"cic/session/schema"
)

func (e entry) words() []string {
	words := []string{e.Command}
	for _, arg := range e.Args {
		words = append(words, schema.Plain(arg))
	}
	return words
}

func (e entry) overHTTP() bool {
	typedRemote := e.Type != "" && e.Type != "stdio"
	return e.URL != "" && (e.Command == "" || typedRemote)
}

func texts(values map[string]json.RawMessage) map[string]string {
	all := map[string]string{}
	for key, value := range values {
		if string(value) != "null" {
			all[key] = schema.Plain(value)
		}
	}
	return all
}

// Launch is how to start or reach a server. It has either Argv or Remote.
type Launch struct {
	Argv, Env []string
	// Dir is where the command runs. Empty means the working directory.
	Dir    string
	Remote *Remote
}

// Launch fills in the server's variables.
func (s Server) Launch() (launch Launch, err error) {
	e, err := s.entry()
	switch {
	case err != nil:
		return launch, err
	case e.Type == "sse" || e.Type == "ws":
		return launch, fmt.Errorf("its transport is %s, and cic speaks only stdio and Streamable HTTP; a stdio proxy such as mcp-remote can stand between", e.Type)
	case e.overHTTP():
		launch.Remote, err = s.remote(e)
		return launch, err
	case e.Command == "" && s.Program == zed:
		return launch, errors.New("an extension of Zed's provides it, which only Zed can start")
	case strings.TrimSpace(e.Command) == "":
		return launch, errors.New("it has neither a command nor a url")
	}
	vars := expander{lookUp: s.variableOrEmpty}
	for _, word := range e.words() {
		launch.Argv = append(launch.Argv, vars.expand(word))
	}
	if e.Cwd != "" || s.InProject {
		launch.Dir = s.resolve(vars.expand(e.Cwd))
	}
	launch.Argv = s.withProgram(launch.Argv, launch.Dir)
	if e.EnvFile != "" {
		launch.Env, err = readEnvFile(s.resolve(vars.expand(e.EnvFile)))
	}
	for key, value := range texts(e.Env) {
		launch.Env = append(launch.Env, key+"="+vars.expand(value))
	}
	return launch, cmp.Or(vars.err, err)
}

func (s Server) remote(e entry) (*Remote, error) {
	remote, err := newRemote(e.URL, texts(e.Headers), s.variable)
	if err != nil {
		return nil, err
	}
	for header, variable := range e.HeaderVariables {
		if value := strings.TrimSpace(os.Getenv(variable)); value != "" { // Codex leaves the header out otherwise
			remote.Headers[header] = value
			remote.hide(value)
		}
	}
	if e.TokenVariable != "" {
		token, err := fromEnvironment(e.TokenVariable)
		if err != nil {
			return nil, err
		}
		remote.Headers["Authorization"] = "Bearer " + strings.TrimSpace(token)
		remote.hide(token)
	}
	return remote, nil
}

// withProgram settles the command's first word. Cursor takes a whole command line there.
func (s Server) withProgram(argv []string, dir string) []string {
	locate := func(program string) string {
		program = withHome(program)
		if dir != "" && filepath.Base(program) != program && !filepath.IsAbs(program) {
			return filepath.Join(dir, program)
		}
		return program
	}
	if _, missing := exec.LookPath(locate(argv[0])); missing != nil && s.Program == cursor {
		if words, _ := callline.SplitCommand(runtime.GOOS, argv[0]); len(words) > 1 {
			argv = append(words, argv[1:]...)
		}
	}
	argv[0] = locate(argv[0])
	return argv
}

func (s Server) resolve(path string) string {
	path = withHome(path)
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(s.folder, path)
}

func withHome(path string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(filepath.ToSlash(path)+"/", "~/") {
		return home + path[1:]
	}
	return path
}

func readEnvFile(path string) (pairs []string, err error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("its envFile %s: %w", path, err)
	}
	for line := range strings.Lines(string(text)) {
		key, value, found := strings.Cut(strings.TrimPrefix(strings.TrimSpace(line), "export "), "=")
		if !found || strings.HasPrefix(key, "#") {
			continue
		}
		value = strings.TrimSpace(value)
		if value != "" && (value[0] == '"' || value[0] == '\'') {
			value, _, _ = strings.Cut(value[1:], value[:1])
		} else {
			value, _, _ = strings.Cut(value, " #")
		}
		pairs = append(pairs, strings.TrimSpace(key)+"="+value)
	}
	return pairs, nil
}

// Summary says in a line what the server is. It stops before an argument that could be a credential.
func (s Server) Summary() string {
	e, _ := s.entry() // Launch reports what is wrong with it
	if e.overHTTP() {
		return guard.ShortURL(e.URL)
	}
	words := strings.Fields(strings.Join(e.words(), " "))
	if at := slices.IndexFunc(words, func(word string) bool { return namesCredential(word) || strings.Contains(word, "=") }); at > 0 {
		words = append(words[:at], "…")
	}
	return guard.ShortURLs(strings.Join(words, " "))
}

// Disclosure is all that using the server would do, with nothing cut, and with odd characters escaped.
func (s Server) Disclosure() string {
	e, _ := s.entry() // Launch reports what is wrong with it
	var lines []string
	line := func(label string, words ...string) {
		for i, word := range words {
			if quoted := strconv.Quote(word); word == "" || strings.Contains(word, " ") || quoted[1:len(quoted)-1] != word {
				words[i] = quoted
			}
		}
		lines = append(lines, fmt.Sprintf("  %-9s %s", label, strings.Join(words, " ")))
	}
	pairs := func(label, between string, values map[string]string) {
		for _, key := range slices.Sorted(maps.Keys(values)) {
			line(label, key+between+values[key])
		}
	}
	line("file", s.File)
	if e.overHTTP() {
		line("url", e.URL)
		pairs("header", ": ", texts(e.Headers))
		pairs("header", ": $", e.HeaderVariables)
		if e.TokenVariable != "" {
			line("header", "Authorization: Bearer $"+e.TokenVariable)
		}
		return strings.Join(lines, "\n")
	}
	line("command", e.words()...)
	line("in", cmp.Or(e.Cwd, s.folder))
	pairs("env", "=", texts(e.Env))
	if e.EnvFile != "" {
		line("env file", e.EnvFile)
	}
	for _, id := range slices.Sorted(maps.Keys(s.inputs)) {
		if s.inputs[id] != "" && strings.Contains(strings.Join(lines, "\n"), "${input:"+id) {
			line("input", id+"="+s.inputs[id])
		}
	}
	return strings.Join(lines, "\n")
}
