// Package hosted plays a hosted MCP server and its authorization server on loopback, for tests. It is as strict as the
// specification allows: a refresh token works once, and its second use ends the sign-in.
package hosted

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/oauth2"
)

// Server is both servers, on one origin. Its tools are whoami, which repeats the token, and order, which needs the scope write.
type Server struct {
	// URL is that of the MCP server.
	URL, origin string

	mu sync.Mutex
	// metadata overrides members of the two metadata documents.
	metadata map[string]string
	// Each holds the authorization request behind a code or a token.
	codes, access, refresh map[string]url.Values
	issued                 []string
	counts                 map[string]int
}

// Start serves until the test ends.
func Start(t testing.TB) *Server {
	s := &Server{
		metadata: map[string]string{}, counts: map[string]int{},
		codes: map[string]url.Values{}, access: map[string]url.Values{}, refresh: map[string]url.Values{},
	}
	routes := http.NewServeMux()
	for pattern, handle := range map[string]http.HandlerFunc{
		"GET /.well-known/oauth-protected-resource/mcp": s.describe, "GET /.well-known/oauth-authorization-server": s.describe,
		"POST /register": s.register, "GET /authorize": s.ask, "POST /authorize": s.allow, "POST /token": s.token, "POST /revoke": s.revoke,
	} {
		routes.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			s.mu.Lock()
			defer s.mu.Unlock()
			w.Header().Set("Content-Type", "application/json")
			handle(w, r)
		})
	}
	routes.Handle("/mcp", s.protected())
	web := httptest.NewUnstartedServer(routes)
	s.origin = "http://" + web.Listener.Addr().String()
	s.URL = s.origin + "/mcp"
	web.Start()
	t.Cleanup(web.Close)
	return s
}

// Claim gives a member of the metadata another value, in JSON.
func (s *Server) Claim(member, value string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.metadata[member] = value
}

// Expire has every access token refused from now on.
func (s *Server) Expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.access)
}

// Forget ends every sign-in.
func (s *Server) Forget() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.access)
	clear(s.refresh)
}

// Issued lists every token that there has been.
func (s *Server) Issued() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.issued)
}

// Count says how often there has been an "authorize", a "refresh", a "revoke" or an "order".
func (s *Server) Count(event string) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counts[event]
}

func (s *Server) describe(w http.ResponseWriter, _ *http.Request) {
	document := map[string]json.RawMessage{}
	_ = json.Unmarshal([]byte(strings.ReplaceAll(`{"resource":"@/mcp","authorization_servers":["@"],"issuer":"@",
		"authorization_endpoint":"@/authorize","token_endpoint":"@/token","registration_endpoint":"@/register","revocation_endpoint":"@/revoke",
		"code_challenge_methods_supported":["S256"],"authorization_response_iss_parameter_supported":true}`, "@", s.origin)), &document)
	for member, value := range s.metadata {
		document[member] = json.RawMessage(value)
	}
	_ = json.NewEncoder(w).Encode(document)
}

func (s *Server) register(w http.ResponseWriter, _ *http.Request) {
	w.WriteHeader(http.StatusCreated)
	fmt.Fprint(w, `{"client_id":"registered"}`)
}

func (s *Server) ask(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html")
	fmt.Fprintf(w, `<title>Tea shop</title><form method="post"><button>Allow %s</button></form>`, html.EscapeString(r.FormValue("scope")))
}

func (s *Server) allow(w http.ResponseWriter, r *http.Request) {
	asked, code := r.URL.Query(), rand.Text()
	s.counts["authorize"]++
	s.codes[code] = asked
	answer := url.Values{"code": {code}, "state": {asked.Get("state")}, "iss": {s.origin}}
	http.Redirect(w, r, asked.Get("redirect_uri")+"?"+answer.Encode(), http.StatusSeeOther)
}

// Allow presses the button of the page at address, and returns where that sends the browser.
func Allow(t testing.TB, address string) string {
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodPost, address, nil)
	response, err := new(http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		t.Error(err)
		return ""
	}
	defer response.Body.Close()
	return response.Header.Get("Location")
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	var asked url.Values
	if old := r.FormValue("refresh_token"); r.FormValue("grant_type") == "refresh_token" {
		s.counts["refresh"]++
		asked = s.refresh[old]
		delete(s.refresh, old)
		if asked == nil {
			clear(s.access)
			clear(s.refresh)
		}
	} else if found := s.codes[r.FormValue("code")]; found.Get("code_challenge") == oauth2.S256ChallengeFromVerifier(r.FormValue("code_verifier")) {
		asked = found
	}
	rightResource := asked.Get("resource") == s.URL && r.FormValue("resource") == s.URL
	if !rightResource || asked.Get("client_id") != r.FormValue("client_id") {
		w.WriteHeader(http.StatusBadRequest)
		fmt.Fprint(w, `{"error":"invalid_grant"}`)
		return
	}
	// Tokens that hold claims are often too long for one entry of a keyring.
	access, refresh := "at-"+strings.Repeat(rand.Text(), 100), "rt-"+rand.Text()
	s.access[access], s.refresh[refresh], s.issued = asked, asked, append(s.issued, access, refresh)
	fmt.Fprintf(w, `{"access_token":%q,"refresh_token":%q,"token_type":"Bearer","expires_in":3600}`, access, refresh)
}

func (s *Server) revoke(_ http.ResponseWriter, r *http.Request) {
	s.counts["revoke"]++
	delete(s.access, r.FormValue("token"))
	delete(s.refresh, r.FormValue("token"))
}

func (s *Server) protected() http.Handler {
	server := mcp.NewServer(&mcp.Implementation{Name: "tea-shop", Version: "1"}, nil)
	say := func(text string) (*mcp.CallToolResult, *struct{}, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{&mcp.TextContent{Text: text}}}, nil, nil
	}
	mcp.AddTool(server, &mcp.Tool{Name: "whoami"}, func(_ context.Context, r *mcp.CallToolRequest, _ struct{}) (*mcp.CallToolResult, *struct{}, error) {
		return say("you are " + r.Extra.Header.Get("Authorization"))
	})
	mcp.AddTool(server, &mcp.Tool{Name: "order"}, func(context.Context, *mcp.CallToolRequest, struct{}) (*mcp.CallToolResult, *struct{}, error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.counts["order"]++
		return say("ordered")
	})
	serve := mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return server }, &mcp.StreamableHTTPOptions{Stateless: true})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		scopes := strings.Fields(s.access[strings.TrimPrefix(r.Header.Get("Authorization"), "Bearer ")].Get("scope"))
		s.mu.Unlock()
		switch {
		case !slices.Contains(scopes, "read"):
			w.Header().Set("WWW-Authenticate", `Bearer scope="read", resource_metadata="`+s.origin+`/.well-known/oauth-protected-resource/mcp"`)
			w.WriteHeader(http.StatusUnauthorized)
		case r.Header.Get("Mcp-Name") == "order" && !slices.Contains(scopes, "write"):
			w.Header().Set("WWW-Authenticate", `Bearer error="insufficient_scope", scope="write"`)
			w.WriteHeader(http.StatusForbidden)
		default:
			serve.ServeHTTP(w, r)
		}
	})
}
