package bridge

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"cic/cmd/internal/config"
	"cic/cmd/internal/servers"
)

// Others lists the servers of other programs' configs, each by its short name unless that is taken. faults are the
// files that cannot be read.
func Others(cfg config.Config) (choices []Choice, faults []error) {
	found, faults := servers.Find()
	for _, server := range found {
		name := server.Name
		if rivals := called(found, name); len(rivals) > 1 || rivals[0].ID != server.ID || slices.Contains(Names(cfg), name) {
			name = server.FullName()
		}
		choices = append(choices, choiceOf(server, name))
	}
	return choices, faults
}

func called(found []servers.Server, name string) []servers.Server {
	matches := slices.DeleteFunc(slices.Clone(found), func(s servers.Server) bool { return s.Name != name && s.FullName() != name })
	if first := slices.DeleteFunc(slices.Clone(matches), servers.Server.Yields); len(first) > 0 {
		return first
	}
	return matches
}

func choiceOf(server servers.Server, name string) Choice {
	choice := Choice{Name: name, Custom: true, Summary: server.Program + " · " + server.Summary()}
	choice.Launch, choice.Fault = server.Launch()
	if choice.Fault != nil {
		choice.Fault = fmt.Errorf("%w (in %s)", choice.Fault, server.File)
	}
	if server.InProject {
		choice.Summary, choice.Disclosure = "this project · "+server.Summary(), server.Disclosure()
	}
	return choice
}

// namedElsewhere looks a name up in other programs' configs.
func namedElsewhere(cfg config.Config, name string) (Choice, error) {
	found, faults := servers.Find()
	matches := called(found, name)
	if len(matches) == 1 {
		return choiceOf(matches[0], name), nil
	}
	if len(matches) > 1 {
		var names []string
		for _, match := range matches {
			names = append(names, match.FullName())
		}
		return Choice{}, fmt.Errorf("several configs have a server named %q; choose among %s", name, strings.Join(names, ", "))
	}
	unknown := fmt.Errorf("there is no bridge named %q; there are %s", name, strings.Join(AllNames(cfg), ", "))
	return Choice{}, errors.Join(append([]error{unknown}, faults...)...)
}

// AllNames is Names, and those of Others.
func AllNames(cfg config.Config) []string {
	names := Names(cfg)
	others, _ := Others(cfg)
	for _, other := range others {
		names = append(names, other.Name)
	}
	return names
}

// approvalFile exists once the user has said yes to just this disclosure, so a changed entry is shown again.
func (c Choice) approvalFile(cfg config.Config) string {
	return filepath.Join(cfg.StateDir, "approved", fmt.Sprintf("v1-%x", sha256.Sum256([]byte(c.Disclosure))))
}

var errNotApproved = errors.New("this project's folder defines the bridge, and you have not agreed to it as it now stands")

// NeedsApproval reports whether the bridge comes from a project's folder, and the user has yet to agree to it.
func (c Choice) NeedsApproval(cfg config.Config) bool {
	if c.Disclosure == "" {
		return false
	}
	_, err := os.Stat(c.approvalFile(cfg))
	return err != nil
}

// Approve remembers that the user has seen the bridge's Disclosure, and agrees.
func (c Choice) Approve(cfg config.Config) error {
	file := c.approvalFile(cfg)
	err := os.MkdirAll(filepath.Dir(file), 0o700)
	if err == nil {
		err = os.WriteFile(file, nil, 0o600)
	}
	if err != nil {
		return fmt.Errorf("cannot remember the approval: %w", err)
	}
	return nil
}
