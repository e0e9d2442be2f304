package signin

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"
)

const (
	requestLimit    = 20 * time.Second
	longestMetadata = 1 << 20
	maxRedirects    = 5
)

// challenge is what a server says as it turns a request away.
type challenge struct {
	// Metadata is the URL of the server's account of how it is protected.
	Metadata   string   `json:"metadata,omitempty"`
	Scopes     []string `json:"scopes,omitempty"`
	lacksScope bool
}

func parseChallenge(headers []string) (c challenge) {
	parsed, _ := oauthex.ParseWWWAuthenticate(headers) // without one, the usual places are tried
	for _, one := range parsed {
		if one.Scheme == "bearer" {
			return challenge{one.Params["resource_metadata"], strings.Fields(one.Params["scope"]), one.Params["error"] == "insufficient_scope"}
		}
	}
	return c
}

// with adds a later challenge to one that may be nil.
func (c *challenge) with(later challenge) *challenge {
	c = cmp.Or(c, &challenge{})
	return &challenge{Metadata: cmp.Or(later.Metadata, c.Metadata), Scopes: union(c.Scopes, later.Scopes)}
}

func union(lists ...[]string) (all []string) {
	for _, item := range slices.Concat(lists...) {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}

// authority is where and how to sign in to a server.
type authority struct {
	oauthex.AuthServerMeta
	// resource is the server's name in a token, and scopes are those that it says it has.
	resource string
	scopes   []string
}

// discover follows the server's metadata to its authorization server. A server without any is of 2025-03-26: it is its
// own authorization server, and if that has no metadata either, the endpoints have fixed paths.
func discover(ctx context.Context, server *url.URL, hint string) (authority, error) {
	origin := server.Scheme + "://" + server.Host
	found := authority{resource: origin + server.EscapedPath()}
	const wellKnown = "/.well-known/oauth-protected-resource"
	var resource oauthex.ProtectedResourceMetadata
	described, err := fetchFirst(ctx, &resource, hint, origin+wellKnown+strings.TrimSuffix(server.EscapedPath(), "/"), origin+wellKnown)
	if err != nil {
		return found, err
	}
	issuer := origin
	if described {
		if !covers(resource.Resource, server) {
			return found, fmt.Errorf("its metadata is for another resource, %q", resource.Resource)
		}
		if len(resource.AuthorizationServers) == 0 {
			return found, errors.New("its metadata names no authorization server")
		}
		issuer, found.resource, found.scopes = resource.AuthorizationServers[0], resource.Resource, resource.ScopesSupported
	}
	issuerURL, err := secure("authorization server", issuer)
	if err != nil {
		return found, err
	}
	published, err := fetchFirst(ctx, &found.AuthServerMeta, metadataURLs(issuerURL)...)
	switch {
	case err != nil:
		return found, err
	case published && !found.isFor(issuerURL, described):
		return found, fmt.Errorf("the metadata of %s is for another issuer, %q", issuer, found.Issuer)
	case published:
		return found, found.check()
	case described:
		return found, fmt.Errorf("its authorization server, %s, publishes no metadata", issuer)
	}
	found.Issuer, found.AuthorizationEndpoint = origin, origin+"/authorize"
	found.TokenEndpoint, found.RegistrationEndpoint = origin+"/token", origin+"/register"
	return found, nil
}

func metadataURLs(issuer *url.URL) []string {
	const oauth, openID = "/.well-known/oauth-authorization-server", "/.well-known/openid-configuration"
	origin, tenant := issuer.Scheme+"://"+issuer.Host, strings.TrimSuffix(issuer.EscapedPath(), "/")
	return []string{origin + oauth + tenant, origin + openID + tenant, origin + tenant + openID}
}

// isFor lets the issuer be above the URL that was named, as servers with tenants have it. Where none was named, the
// metadata is at the root whatever the issuer's path. The origin is always the same.
func (a authority) isFor(asked *url.URL, named bool) bool {
	issuer, err := url.Parse(a.Issuer)
	return covers(a.Issuer, asked) || !named && err == nil && covers(asked.String(), issuer)
}

func (a authority) check() error {
	if !slices.Contains(a.CodeChallengeMethodsSupported, "S256") {
		return errors.New("its authorization server does not offer PKCE with S256")
	}
	endpoints := [][2]string{{"authorization endpoint", a.AuthorizationEndpoint}, {"token endpoint", a.TokenEndpoint}}
	if a.RegistrationEndpoint != "" {
		endpoints = append(endpoints, [2]string{"registration endpoint", a.RegistrationEndpoint})
	}
	if a.RevocationEndpoint != "" {
		endpoints = append(endpoints, [2]string{"revocation endpoint", a.RevocationEndpoint})
	}
	for _, endpoint := range endpoints {
		if _, err := secure(endpoint[0], endpoint[1]); err != nil {
			return err
		}
	}
	return nil
}

// covers reports whether a name is that of the URL, or of something above it on the same origin.
func covers(name string, address *url.URL) bool {
	named, err := url.Parse(name)
	if err != nil || named.Scheme != address.Scheme || hostOf(named) != hostOf(address) {
		return false
	}
	folder := func(u *url.URL) string { return strings.TrimSuffix(path.Clean("/"+u.Path), "/") + "/" }
	return strings.HasPrefix(folder(address), folder(named))
}

// hostOf spells a host in one way.
func hostOf(address *url.URL) string {
	return strings.TrimSuffix(strings.ToLower(address.Host), map[string]string{"http": ":80", "https": ":443"}[address.Scheme])
}

func secure(what, address string) (*url.URL, error) {
	parsed, err := url.Parse(address)
	isSecure := err == nil && (parsed.Scheme == "https" || isLoopbackHTTP(parsed))
	if !isSecure || parsed.Host == "" {
		return nil, fmt.Errorf("its %s, %q, is neither HTTPS nor on loopback", what, address)
	}
	return parsed, nil
}

func isLoopbackHTTP(address *url.URL) bool {
	ip, _ := netip.ParseAddr(address.Hostname()) // a name is no loopback address
	return address.Scheme == "http" && (ip.IsLoopback() || strings.EqualFold(address.Hostname(), "localhost"))
}

// webClient never carries a form, which may hold a secret, on to where a redirect points.
func webClient() *http.Client {
	return &http.Client{
		Timeout: requestLimit, Transport: &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		CheckRedirect: func(next *http.Request, earlier []*http.Request) error {
			if earlier[0].Method != http.MethodGet || len(earlier) > maxRedirects {
				return http.ErrUseLastResponse
			}
			_, err := secure("redirect", next.URL.String())
			return err
		},
	}
}

// fetchFirst reads the first of the documents that exists.
func fetchFirst[T oauthex.ProtectedResourceMetadata | oauthex.AuthServerMeta](ctx context.Context, into *T, addresses ...string) (bool, error) {
	for _, address := range union(addresses) {
		if address == "" {
			continue
		}
		body, err := fetch(ctx, address)
		if err != nil {
			return false, err
		}
		if !json.Valid(body) { // some sites answer every path with a page
			continue
		}
		if err := json.Unmarshal(body, into); err != nil {
			return false, fmt.Errorf("the metadata at %s cannot be read: %w", address, err)
		}
		return true, nil
	}
	return false, nil
}

// fetch returns nil if there is no such document.
func fetch(ctx context.Context, address string) ([]byte, error) {
	if _, err := secure("metadata", address); err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	response, err := webClient().Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	switch {
	case response.StatusCode >= http.StatusInternalServerError:
		return nil, fmt.Errorf("%s answered %s", address, response.Status)
	case response.StatusCode != http.StatusOK:
		return nil, nil
	}
	return io.ReadAll(io.LimitReader(response.Body, longestMetadata))
}
