// Package servers reads the MCP servers that the user has set up in other programs. It changes none of their files.
package servers

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"cic/session/schema"
)

// maxSize is generous because Claude Code keeps much else in the same file.
const maxSize = 64 << 20

// Server is one entry of another program's config.
type Server struct {
	Name string
	Source
	// Entry is its JSON, with the variables as they were written.
	Entry json.RawMessage
	// inputs are the defaults of the values that VS Code would ask for, by id.
	inputs map[string]string
}

// FullName tells the server from one of the same name in another config.
func (s Server) FullName() string { return s.ID + ":" + s.Name }

// Find reads every config that exists. One that cannot be read gives an error, and takes nothing from the others.
func Find() (found []Server, faults []error) {
	documents := map[string]json.RawMessage{}
	for _, source := range sources() {
		document, seen := documents[source.File]
		if !seen {
			var err error
			document, err = readDocument(source.File)
			if err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", source.File, err))
			}
			documents[source.File] = document
		}
		for _, server := range source.serversIn(document) {
			if !slices.ContainsFunc(found, func(earlier Server) bool { return earlier.FullName() == server.FullName() }) {
				found = append(found, server)
			}
		}
	}
	return found, faults
}

func (s Source) serversIn(document json.RawMessage) (all []Server) {
	var members map[string]json.RawMessage
	for _, key := range s.path {
		members = nil
		_ = json.Unmarshal(document, &members) // what is no object holds no servers
		document = members[key]
	}
	var declared []struct{ ID, Default string }
	_ = json.Unmarshal(members["inputs"], &declared)
	inputs := map[string]string{}
	for _, input := range declared {
		inputs[input.ID] = input.Default
	}
	entries, _ := schema.Members(document)
	for _, entry := range entries {
		// Of two entries with one name, every program takes the later.
		all = slices.DeleteFunc(all, func(earlier Server) bool { return earlier.Name == entry.Key })
		all = append(all, Server{Name: entry.Key, Source: s, Entry: entry.Value, inputs: inputs})
	}
	return all
}

// readDocument gives a config as JSON. It allows comments and trailing commas. A file that is missing, or holds no
// value, gives nil.
func readDocument(path string) (json.RawMessage, error) {
	text, err := readText(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil && filepath.Ext(path) == ".toml" {
		return serversOfTOML(text)
	}
	if err != nil || json.Valid(text) {
		return text, err
	}
	if _, err := hujson.Parse(append(slices.Clip(text), "\nnull"...)); err == nil {
		return nil, nil
	}
	text, err = hujson.Standardize(append(bytes.TrimRight(text, "\r\n"), '\n')) // the line break ends a last comment
	if err != nil {
		return nil, errors.New(strings.TrimPrefix(err.Error(), "hujson: "))
	}
	return text, nil
}

func readText(path string) ([]byte, error) {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrPermission):
		return nil, fs.ErrPermission
	case err != nil:
		return nil, fs.ErrNotExist
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxSize:
		return nil, fmt.Errorf("it is over the limit of %d MiB", maxSize>>20)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(transform.NewReader(file, unicode.BOMOverride(transform.Nop)))
}
