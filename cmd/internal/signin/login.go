package signin

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/url"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
	"golang.org/x/oauth2"

	"cic/session"
)

// Person is whoever signs in.
type Person struct {
	// Visit gets the URL at which to sign in. It must not block.
	Visit func(address string)
	// Pasted brings the URL that a browser on another machine was sent to, and Mistaken hears why one will not do.
	Pasted   <-chan string
	Mistaken func(error)
}

// Login signs in, if the server asks for that. It returns a sentence on what was done.
func (a *Account) Login(ctx context.Context, client Client, person Person) (report string, err error) {
	wanted, err := a.wanted(ctx)
	if err != nil {
		return "", err
	}
	if wanted == nil {
		return a.address.Host + " needs no sign-in.", nil
	}
	g, scopes, err := a.authorize(ctx, client, *wanted, person)
	if err != nil {
		return "", fmt.Errorf("cannot sign in to %s: %w", a.address.Host, err)
	}
	place := "the system's keyring"
	err = a.change(ctx, func(r record) error {
		r.Wanted = r.Wanted.with(challenge{Metadata: wanted.Metadata, Scopes: scopes})
		r, err := a.store.keep(r, g)
		if r.Entries == nil {
			place = a.store.file() + ", since no keyring took them"
		}
		return err
	})
	return fmt.Sprintf("Signed in to %s. The tokens are in %s.", a.address.Host, place), err
}

// anonymous is an account without a token, which notes how it is turned away.
type anonymous struct{ refusals chan challenge }

func (anonymous) Token(context.Context, string) (string, []string, error) { return "", nil, nil }

func (s anonymous) Refused(challenges []string) error {
	select {
	case s.refusals <- parseChallenge(challenges):
	default:
	}
	return session.ErrSignIn
}

// wanted is what the server asks of a anonymous now, and has asked in earlier refusals. It is nil if that is nothing.
func (a *Account) wanted(ctx context.Context) (*challenge, error) {
	var earlier *challenge
	if err := a.change(ctx, func(r record) error { earlier = r.Wanted; return nil }); err != nil {
		return nil, err
	}
	nobody := anonymous{make(chan challenge, 1)}
	s, err := session.Open(session.Person{}.In(ctx), session.HTTP(a.server.URL, a.server.Headers, a.server.Credentials, nobody), session.Options{})
	if err == nil {
		defer s.Close()
		_, err = s.Tools(ctx)
	}
	if errors.Is(err, session.ErrSignIn) {
		return earlier.with(<-nobody.refusals), nil
	}
	return earlier, err
}

// authorize takes the person through the authorization server, and returns the scopes that it asked for.
func (a *Account) authorize(ctx context.Context, client Client, wanted challenge, person Person) (*grant, []string, error) {
	if _, err := secure("address", a.address.Scheme+"://"+a.address.Host); err != nil {
		return nil, nil, err
	}
	found, err := discover(ctx, a.address, wanted.Metadata)
	if err != nil {
		return nil, nil, err
	}
	scopes := union(client.Scopes, wanted.Scopes)
	if scopes == nil {
		scopes = found.scopes
	}
	asked := scopes
	if scopes != nil && slices.Contains(found.ScopesSupported, "offline_access") { // alone, it would replace the default scopes
		asked = union(scopes, []string{"offline_access"})
	}
	back, err := listen(client.Redirect, rand.Text())
	if err != nil {
		return nil, nil, err
	}
	defer back.close()
	g, err := client.register(ctx, found, back.address)
	if err != nil {
		return nil, nil, err
	}
	config := oauth2.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, RedirectURL: back.address, Scopes: asked,
		Endpoint: oauth2.Endpoint{AuthURL: found.AuthorizationEndpoint, TokenURL: g.TokenURL, AuthStyle: g.style()},
	}
	verifier, resource := oauth2.GenerateVerifier(), oauth2.SetAuthURLParam("resource", g.Resource)
	person.Visit(config.AuthCodeURL(back.state, oauth2.S256ChallengeOption(verifier), resource))
	answer, err := back.wait(ctx, person)
	if err == nil {
		err = found.checkAnswer(answer)
	}
	if err != nil {
		return nil, nil, err
	}
	token, err := config.Exchange(context.WithValue(ctx, oauth2.HTTPClient, webClient()), answer.Get("code"), oauth2.VerifierOption(verifier), resource)
	if err != nil {
		return nil, nil, g.reworded(err)
	}
	return g.with(token), scopes, nil
}

// checkAnswer first makes sure of who has answered, so that no code goes to another server than the one that gave it.
func (a authority) checkAnswer(answer url.Values) error {
	switch named := answer.Has("iss") || a.AuthorizationResponseIssParameterSupported; {
	case named && answer.Get("iss") != a.Issuer:
		return fmt.Errorf("the answer comes from %q, and not from %s", answer.Get("iss"), a.Issuer)
	case answer.Has("error"):
		return fmt.Errorf("the authorization server refused: %s", cmp.Or(answer.Get("error_description"), answer.Get("error")))
	case answer.Get("code") == "":
		return errors.New("the authorization server's answer has no code")
	}
	return nil
}

// register gives a grant without tokens, for the config's client or else for a newly registered one.
func (client Client) register(ctx context.Context, found authority, redirect string) (*grant, error) {
	const none, basic, post = "none", "client_secret_basic", "client_secret_post"
	offered := found.TokenEndpointAuthMethodsSupported
	choose := func(methods ...string) string {
		return methods[max(0, slices.IndexFunc(methods, func(method string) bool { return slices.Contains(offered, method) }))]
	}
	id, secret, method := client.ID, client.Secret, choose(basic, post)
	if id == "" {
		const advice = "Register a client with it, and give its id as oauth.client_id in the bridge's config"
		if found.RegistrationEndpoint == "" {
			return nil, errors.New("its authorization server registers no clients by itself. " + advice)
		}
		method = choose(none, basic, post)
		registered, err := oauthex.RegisterClient(ctx, found.RegistrationEndpoint, &oauthex.ClientRegistrationMetadata{
			ClientName: "cic", ApplicationType: "native", RedirectURIs: []string{redirect}, TokenEndpointAuthMethod: method,
			GrantTypes: []string{"authorization_code", "refresh_token"}, ResponseTypes: []string{"code"},
		}, webClient())
		if err != nil {
			return nil, fmt.Errorf("%.200s. %s, or give a token in its headers", err.Error(), advice)
		}
		id, secret, method = registered.ClientID, registered.ClientSecret, cmp.Or(registered.TokenEndpointAuthMethod, method)
	}
	if method == none && slices.Contains(offered, none) {
		secret = ""
	}
	return &grant{
		ClientID: id, ClientSecret: secret, Basic: secret != "" && method != post,
		Resource: found.resource, TokenURL: found.TokenEndpoint, RevokeURL: found.RevocationEndpoint,
	}, nil
}
