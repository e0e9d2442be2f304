package servers

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"cic/session/schema"
)

// entry is a server as most programs write one. Numbers and booleans pass for text.
type entry struct {
	Type, Command, URL, Cwd, EnvFile string
	Args                             []json.RawMessage
	Env, Headers                     map[string]json.RawMessage
	// TokenVariable and HeaderVariables name variables of the environment, as Codex has it.
	TokenVariable   string            `json:"-"`
	HeaderVariables map[string]string `json:"-"`
}

// entry brings a program's own spelling into the common one.
func (s Server) entry() (entry, error) {
	var written struct {
		entry
		// Zed once had the command, its arguments and its environment in an object.
		Command json.RawMessage
		// These are Gemini CLI's, Windsurf's, and Codex's three.
		HTTPURL, ServerURL string
		HTTPHeaders        map[string]json.RawMessage `json:"http_headers"`
		EnvHeaders         map[string]string          `json:"env_http_headers"`
		EnvToken           string                     `json:"bearer_token_env_var"`
	}
	raw := s.Entry
	if s.Program == gemini {
		raw = withBraces(runtime.GOOS, raw)
	}
	err := json.Unmarshal(raw, &written)
	e := written.entry
	if err == nil && written.Command != nil {
		err = e.readCommand(written.Command, s.Program == zed)
	}
	switch s.Program {
	case gemini:
		e.URL = cmp.Or(written.HTTPURL, e.URL)
	case windsurf:
		e.URL = cmp.Or(written.ServerURL, e.URL)
	case codex:
		e.Headers, e.HeaderVariables, e.TokenVariable = written.HTTPHeaders, written.EnvHeaders, written.EnvToken
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return e, fmt.Errorf("its %s cannot be a JSON %s", cmp.Or(strings.TrimPrefix(strings.ToLower(wrong.Field), "entry."), "entry"), wrong.Value)
	}
	return e, err
}

func (e *entry) readCommand(command json.RawMessage, mayBeObject bool) error {
	if !mayBeObject || command[0] != '{' {
		return json.Unmarshal(schema.Object([]schema.Member{{Key: "command", Value: command}}), e)
	}
	var inner struct {
		entry
		Path string
	}
	err := json.Unmarshal(command, &inner)
	e.Command, e.Args, e.Env = inner.Path, inner.Args, inner.Env
	return err
}

// withBraces writes Gemini CLI's $NAME, and on Windows its %NAME%, as ${NAME}.
func withBraces(goos string, entry json.RawMessage) json.RawMessage {
	pattern := `\$([A-Za-z_]\w*)`
	if goos == "windows" {
		pattern += `|%([A-Za-z_]\w+)%`
	}
	return regexp.MustCompile(pattern).ReplaceAll(entry, []byte("$${${1}${2}}"))
}

// serversOfTOML gives the servers of Codex's config as JSON.
func serversOfTOML(text []byte) (json.RawMessage, error) {
	var config struct {
		Servers map[string]any `toml:"mcp_servers" json:"mcp_servers"`
	}
	err := toml.Unmarshal(text, &config)
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return nil, fmt.Errorf("line %d: %s", line, strings.TrimPrefix(malformed.Error(), "toml: "))
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(config)
}
