// Package signin signs the user in to an MCP server with OAuth, and keeps and renews the tokens.
package signin

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"cic/session"
	"cic/session/guard"
)

// Client is what the user's config says of how to sign in. All of it is optional.
type Client struct {
	// ID is that of a client which is registered already, or the URL of a client's metadata document.
	ID     string `toml:"client_id"`
	Secret string `toml:"client_secret"`
	// Redirect is the loopback URL that the client was registered with.
	Redirect string   `toml:"redirect_url"`
	Scopes   []string `toml:"scopes"`
}

// Server is what an account is for.
type Server struct {
	URL     string
	Headers map[string]string
	// Credentials are hidden if the server repeats them.
	Credentials []string
	// Login says how to sign in to it.
	Login string
}

// Account is the user's sign-in to one server, which there may not be yet. It implements session.Account.
type Account struct {
	server  Server
	address *url.URL
	store   store

	mu sync.Mutex
	// grant was read from the keyring's entries of these names, and is read again only if they change.
	grant   *grant
	entries []string
}

// New reads nothing yet. The server's URL must be valid, and the keyring may be nil.
func New(stateDir string, keyring Keyring, server Server) *Account {
	address, _ := url.Parse(server.URL)
	address.User, address.Fragment, address.Host = nil, "", hostOf(address)
	// The name tells nothing of the URL, which may hold a key.
	sum := sha256.Sum256([]byte(address.Scheme + "://" + address.Host + strings.TrimSuffix(address.EscapedPath(), "/") + "?" + address.RawQuery))
	return &Account{server: server, address: address, store: store{filepath.Join(stateDir, guard.SignInFolder), fmt.Sprintf("%x", sum[:16]), keyring}}
}

// Token implements session.Account.
func (a *Account) Token(ctx context.Context, refused string) (token string, secrets []string, err error) {
	if !a.store.exists() {
		return "", nil, nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	g, err := a.current(ctx, refused)
	if g == nil {
		return "", nil, a.explain(err)
	}
	return g.AccessToken, g.secrets(), a.explain(err)
}

func (a *Account) explain(err error) error {
	if errors.Is(err, errDamaged) {
		return fmt.Errorf("%w, so %w: %s", err, session.ErrSignIn, a.server.Login)
	}
	return err
}

// current reads the grant under the lock, and refreshes it unless another process just has. A server may take a refresh
// token only once, and end the sign-in if it sees one again.
func (a *Account) current(ctx context.Context, refused string) (*grant, error) {
	unlock, err := a.store.lock(ctx)
	if err != nil {
		return nil, err
	}
	defer unlock()
	r, err := a.store.read()
	if err != nil {
		return nil, err
	}
	g := a.grant
	if r.Entries == nil || !slices.Equal(r.Entries, a.entries) {
		if g, err = a.store.grantOf(r); err != nil {
			return nil, err
		}
	}
	if g.stale(refused) {
		// Giving up halfway could lose the only token that still works.
		fresh, err := g.refresh(context.WithoutCancel(ctx))
		if err != nil && !errors.Is(err, errEnded) {
			return g, fmt.Errorf("cannot renew the sign-in: %w", err)
		}
		g = fresh
		if r, err = a.store.keep(r, g); err != nil {
			return g, err
		}
	}
	a.grant, a.entries = g, r.Entries
	return g, nil
}

// Refused implements session.Account. It notes what the server wants, for the next sign-in.
func (a *Account) Refused(challenges []string) error {
	asked := parseChallenge(challenges)
	advice := fmt.Errorf("%w: %s", session.ErrSignIn, a.server.Login)
	if asked.lacksScope {
		advice = fmt.Errorf("%w again, to allow %q: %s", session.ErrSignIn, strings.Join(asked.Scopes, " "), a.server.Login)
	}
	ctx, cancel := context.WithTimeout(context.Background(), requestLimit)
	defer cancel()
	return errors.Join(advice, a.change(ctx, func(r record) error {
		r.Wanted = r.Wanted.with(asked)
		return a.store.write(r)
	}))
}

// change runs under the lock. A damaged record counts as an empty one, so that signing in or out mends it.
func (a *Account) change(ctx context.Context, do func(record) error) error {
	unlock, err := a.store.lock(ctx)
	if err != nil {
		return err
	}
	defer unlock()
	r, err := a.store.read()
	if err != nil && !errors.Is(err, errDamaged) {
		return err
	}
	return do(r)
}

// Logout forgets the sign-in, and has the server revoke it if that can. It returns a sentence on what was done.
func (a *Account) Logout(ctx context.Context) (report string, err error) {
	var g *grant
	err = a.change(ctx, func(r record) error {
		g, _ = a.store.grantOf(r) // what cannot be read can still be erased
		if err := a.store.erase(r.Entries); err != nil {
			return err
		}
		if err := os.Remove(a.store.file()); !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case g == nil:
		return "You were not signed in to " + a.address.Host + ".", nil
	}
	report = "Signed out of " + a.address.Host + "."
	if err := g.revoke(ctx); err != nil {
		report += fmt.Sprintf(" The tokens are forgotten here, but were not revoked: %v.", err)
	}
	return report, nil
}
