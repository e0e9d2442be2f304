// Package config finds cic's directories and reads its optional configuration file.
package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cic/cmd/internal/signin"
	"cic/session/guard"
	"cic/ui"
)

const maxSize = 1 << 20

// Config is the configuration file, and the paths that go with it.
type Config struct {
	Paths `toml:"-"`

	Bridge  string            `toml:"bridge"`
	Bridges map[string]Bridge `toml:"bridges"`
	// Keys maps the id of a cockpit action to its key.
	Keys map[string]string `toml:"keys"`
	// Commands are the user's own actions in the cockpit.
	Commands map[string]ui.Command `toml:"commands"`
	// Search is the search engine for words in the cockpit's address box, with %s in their place.
	Search string `toml:"search"`
	// RecordBrowser is where the cockpit's own recordings show the browser.
	RecordBrowser string `toml:"record_browser"`
	// RecordOutputs are the formats that those recordings are saved in, beside their casts.
	RecordOutputs []string `toml:"record_outputs"`

	// ThemeEntries is [theme] as it is written, in strings and numbers, and Theme what that means.
	ThemeEntries map[string]any `toml:"theme"`
	Theme        ui.Theme       `toml:"-"`

	guard.Policy
}

// Bridge is an MCP server that the user has named. It has either a command or a URL.
type Bridge struct {
	Command []string          `toml:"command"`
	Env     map[string]string `toml:"env"`
	// URL and Headers may hold ${NAME}, for a value from the environment.
	URL     string            `toml:"url"`
	Headers map[string]string `toml:"headers"`
	// OAuth is for a server that wants a client which is registered already. Its id and secret may hold ${NAME} too.
	OAuth *signin.Client `toml:"oauth"`
}

// Load reads the configuration. A missing file is an empty one. Paths is filled in even if the file is wrong.
func Load() (Config, error) {
	paths, err := Locate()
	if err != nil {
		return Config{}, err
	}
	config := Config{Paths: paths}
	text, err := readFile(paths.ConfigFile)
	if err != nil {
		return config, err
	}
	if err := config.read(bytes.NewReader(text)); err != nil {
		return Config{Paths: paths}, fmt.Errorf("%s: %w", paths.ConfigFile, err)
	}
	return config, nil
}

func (c *Config) read(file io.Reader) error {
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), maxSize+1))
	if err != nil {
		return err
	}
	if len(text) > maxSize {
		return errors.New("the file is over the limit of 1 MiB")
	}
	if err := toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(c); err != nil {
		return withLine(err)
	}
	for name, bridge := range c.Bridges {
		switch {
		case len(bridge.Command) == 0 && bridge.URL == "":
			return fmt.Errorf("bridges.%s has no command and no url", name)
		case bridge.URL == "" && bridge.OAuth != nil:
			return fmt.Errorf("bridges.%s has oauth, which is only for a url", name)
		case bridge.URL != "" && (bridge.Command != nil || bridge.Env != nil), bridge.URL == "" && bridge.Headers != nil:
			return fmt.Errorf("bridges.%s takes either command and env, or url and headers", name)
		}
	}
	for name, command := range c.Commands {
		if len(command.Run) == 0 || command.Run[0] == "" {
			return fmt.Errorf(`commands.%s has no run; give the program and its arguments, as in ["sh", "-c", "..."]`, name)
		}
	}
	if !slices.Contains([]string{"", "right", "below", "none"}, c.RecordBrowser) {
		return fmt.Errorf("record_browser: %q must be right, below or none", c.RecordBrowser)
	}
	isWeb := strings.HasPrefix(c.Search, "https://") || strings.HasPrefix(c.Search, "http://")
	if c.Search != "" && (!isWeb || !strings.Contains(c.Search, "%s")) {
		return fmt.Errorf("search: %q must be an http or https address with %%s in place of the words", c.Search)
	}
	c.Lines, c.HasOtherServers = linesOf(text), len(c.Bridges) > 0
	for i, format := range c.RecordOutputs {
		const formats = "gif svg mp4 webm png txt ascii test tape cast frames"
		c.RecordOutputs[i] = strings.TrimPrefix(strings.ToLower(format), ".")
		if !slices.Contains(strings.Fields(formats), c.RecordOutputs[i]) {
			return fmt.Errorf("line %d: record_outputs: %q must be one of %s", c.Lines[fmt.Sprint("record_outputs.", i)], format, formats)
		}
	}
	if err := c.readTheme(); err != nil {
		return err
	}
	return c.Check()
}

func (c *Config) readTheme() error {
	line := func(key string) int { return c.Lines["theme."+strings.ToLower(key)] }
	for _, key := range slices.SortedFunc(maps.Keys(c.ThemeEntries), func(a, b string) int { return line(a) - line(b) }) {
		if err := c.Theme.Set(key, fmt.Sprint(c.ThemeEntries[key])); err != nil {
			return fmt.Errorf("line %d: theme.%s: %w", line(key), key, err)
		}
	}
	return nil
}

func withLine(err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		first := unknown.Errors[0]
		line, _ := first.Position()
		return fmt.Errorf("line %d: unknown key %q", line, strings.Join(first.Key(), "."))
	}
	if malformed, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := malformed.Position()
		return fmt.Errorf("line %d: %s", line, strings.TrimPrefix(malformed.Error(), "toml: "))
	}
	return err
}
