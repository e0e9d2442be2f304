package bridge

import (
	"context"
	"fmt"
	"strings"

	"cic/cmd/internal/config"
	"cic/cmd/internal/servers"
	"cic/cmd/internal/signin"
	"cic/session"
)

func dialRemote(cfg config.Config, choice Choice) session.Transport {
	remote := choice.Remote
	if choice.hasOwnToken() {
		return session.HTTP(remote.URL, remote.Headers, remote.Credentials, nil)
	}
	return session.HTTP(remote.URL, remote.Headers, remote.Credentials, choice.account(cfg))
}

func (c Choice) hasOwnToken() bool {
	for name := range c.Remote.Headers {
		if strings.EqualFold(name, "Authorization") {
			return true
		}
	}
	return false
}

func (c Choice) account(cfg config.Config) *signin.Account {
	login := "run `cic login --bridge " + c.Name + "`"
	if c.ByURL { // that may hold a key
		login = "run `cic login` with the same --bridge-url"
	}
	server := signin.Server{URL: c.Remote.URL, Headers: c.Remote.Headers, Credentials: c.Remote.Credentials, Login: login}
	return signin.New(cfg.StateDir, signin.SystemKeyring(), server)
}

// Login signs in to the bridge's server, if that asks for it, and returns a sentence on what was done.
func Login(ctx context.Context, cfg config.Config, choice Choice, person signin.Person) (string, error) {
	switch {
	case choice.NeedsApproval(cfg):
		return "", errNotApproved
	case choice.Remote == nil:
		return fmt.Sprintf("The bridge %s has no URL, and needs no sign-in.", choice.Name), nil
	case choice.hasOwnToken():
		return "", fmt.Errorf("the bridge %s has a token in its Authorization header; take that out of its config to sign in instead", choice.Name)
	}
	var client signin.Client
	if configured := cfg.Bridges[choice.Name].OAuth; configured != nil && !choice.ByURL {
		client = *configured
	}
	for _, value := range []*string{&client.ID, &client.Secret} {
		var err error
		if *value, err = servers.Expand(*value); err != nil {
			return "", fmt.Errorf("bridges.%s.oauth: %w", choice.Name, err)
		}
	}
	return choice.account(cfg).Login(ctx, client, person)
}

// Logout ends the sign-in to the bridge's server, and returns a sentence on what was done.
func Logout(ctx context.Context, cfg config.Config, choice Choice) (string, error) {
	if choice.Remote == nil {
		return fmt.Sprintf("The bridge %s has no URL, and so no sign-in.", choice.Name), nil
	}
	return choice.account(cfg).Logout(ctx)
}
