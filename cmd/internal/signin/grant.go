package signin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"golang.org/x/oauth2"
	"golang.org/x/oauth2/clientcredentials"
)

const (
	// expiryMargin keeps a token from running out on its way.
	expiryMargin = 10 * time.Second
	// shortestSecret keeps what could be an ordinary word from being hidden in a server's replies.
	shortestSecret = 6
)

// grant is a sign-in: its tokens, and all that is needed to renew or end it.
type grant struct {
	AccessToken  string    `json:"accessToken"`
	RefreshToken string    `json:"refreshToken,omitempty"`
	Expiry       time.Time `json:"expiry,omitzero"`
	ClientID     string    `json:"clientId"`
	ClientSecret string    `json:"clientSecret,omitempty"`
	// Basic is set if the client's secret goes in a header, and not in the form.
	Basic     bool   `json:"basic,omitempty"`
	Resource  string `json:"resource"`
	TokenURL  string `json:"tokenUrl"`
	RevokeURL string `json:"revokeUrl,omitempty"`
}

// errEnded says that only a new sign-in will help.
var errEnded = errors.New("the sign-in has ended")

// stale reports whether the grant, which may be nil, should and can be refreshed.
func (g *grant) stale(refused string) bool {
	if g == nil || g.RefreshToken == "" {
		return false
	}
	return g.AccessToken == refused || !g.Expiry.IsZero() && time.Until(g.Expiry) < expiryMargin
}

func (g *grant) secrets() []string {
	return slices.DeleteFunc([]string{g.AccessToken, g.RefreshToken, g.ClientSecret}, func(s string) bool { return len(s) < shortestSecret })
}

// style is always named, since the library would otherwise send a refused request again in the other one.
func (g *grant) style() oauth2.AuthStyle {
	if g.Basic {
		return oauth2.AuthStyleInHeader
	}
	return oauth2.AuthStyleInParams
}

func (g *grant) with(token *oauth2.Token) *grant {
	next := *g
	next.AccessToken, next.RefreshToken, next.Expiry = token.AccessToken, cmp.Or(token.RefreshToken, g.RefreshToken), token.Expiry
	return &next
}

// refresh goes through clientcredentials, because the library's own refresh cannot name the resource.
func (g *grant) refresh(ctx context.Context) (*grant, error) {
	request := clientcredentials.Config{
		ClientID: g.ClientID, ClientSecret: g.ClientSecret, TokenURL: g.TokenURL, AuthStyle: g.style(),
		EndpointParams: url.Values{"grant_type": {"refresh_token"}, "refresh_token": {g.RefreshToken}, "resource": {g.Resource}},
	}
	token, err := request.Token(context.WithValue(ctx, oauth2.HTTPClient, webClient()))
	refusal, refused := errors.AsType[*oauth2.RetrieveError](err)
	if refused && slices.Contains([]string{"invalid_grant", "invalid_client", "unauthorized_client", "unsupported_grant_type"}, refusal.ErrorCode) {
		return nil, errEnded
	}
	if err != nil {
		return nil, g.reworded(err)
	}
	return g.with(token), nil
}

// reworded leaves out the body of a token endpoint's reply, and any secret that its description repeats.
func (g *grant) reworded(err error) error {
	text := err.Error()
	if refusal, refused := errors.AsType[*oauth2.RetrieveError](err); refused {
		text = strings.TrimSpace("the authorization server answered " + refusal.Response.Status + " " + refusal.ErrorCode + " " + refusal.ErrorDescription)
	}
	for _, secret := range g.secrets() {
		text = strings.ReplaceAll(text, secret, "[hidden]")
	}
	return errors.New(text)
}

func (g *grant) revoke(ctx context.Context) error {
	if g.RevokeURL == "" {
		return errors.New("the server offers no way to")
	}
	for _, token := range slices.DeleteFunc([]string{g.RefreshToken, g.AccessToken}, func(s string) bool { return s == "" }) {
		form := url.Values{"token": {token}}
		if !g.Basic {
			form.Set("client_id", g.ClientID)
		}
		if !g.Basic && g.ClientSecret != "" {
			form.Set("client_secret", g.ClientSecret)
		}
		request, err := http.NewRequestWithContext(ctx, http.MethodPost, g.RevokeURL, strings.NewReader(form.Encode()))
		if err != nil {
			return err
		}
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
		if g.Basic {
			request.SetBasicAuth(url.QueryEscape(g.ClientID), url.QueryEscape(g.ClientSecret))
		}
		response, err := webClient().Do(request)
		if err != nil {
			return err
		}
		_ = response.Body.Close()
		if response.StatusCode/100 != 2 {
			return fmt.Errorf("the server answered %s", response.Status)
		}
	}
	return nil
}
