package signin

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"os"
	"runtime"
	"strings"
	"sync"
	"testing"

	"github.com/zalando/go-keyring"

	"cic/cmd/internal/fixtures/hosted"
	"cic/session"
)

// ring is a keyring in memory, whose entries are as small as Windows'.
type ring struct {
	entries map[string]string
	broken  bool
}

func (r *ring) Set(_, name, secret string) error {
	if r.broken || len(secret) > 2560 {
		return keyring.ErrSetDataTooBig
	}
	r.entries[name] = secret
	return nil
}

func (r *ring) Get(_, name string) (string, error) {
	if r.entries[name] == "" {
		return "", keyring.ErrNotFound
	}
	return r.entries[name], nil
}

func (r *ring) Delete(_, name string) error {
	delete(r.entries, name)
	return nil
}

type user struct {
	*testing.T
	server  *hosted.Server
	dir     string
	keyring Keyring
}

func newUser(t *testing.T) *user {
	t.Parallel()
	return &user{T: t, server: hosted.Start(t), dir: t.TempDir()}
}

// account is a new one each time, as another process would have.
func (u *user) account() *Account {
	return New(u.dir, u.keyring, Server{URL: u.server.URL, Login: "log in"})
}

// login pastes what edit makes of the address at which the sign-in ends, and then that address itself.
func (u *user) login(edit func(string) string) (string, error) {
	pasted, listener := make(chan string, 2), ""
	report, err := u.account().Login(u.Context(), Client{}, Person{Pasted: pasted, Mistaken: func(error) {}, Visit: func(address string) {
		end := hosted.Allow(u, address)
		parsed, _ := url.Parse(end)
		listener = parsed.Host
		pasted <- edit(end)
		pasted <- end
	}})
	if conn, err := net.Dial("tcp", listener); listener != "" && err == nil {
		_ = conn.Close()
		u.Error("the listener has outlasted the sign-in")
	}
	return report, err
}

func (u *user) mustLogin() string {
	u.Helper()
	report, err := u.login(func(end string) string { return " <" + end + ">\r\n" })
	if err != nil {
		u.Fatal(err)
	}
	return report
}

func (u *user) call(tool string) (string, error) {
	s, err := session.Open(u.Context(), session.HTTP(u.server.URL, nil, nil, u.account()), session.Options{})
	if err != nil {
		return "", err
	}
	defer s.Close()
	result, err := s.Call(u.Context(), session.Call{Tool: tool})
	if err != nil {
		return "", err
	}
	return result.Text(), nil
}

func (u *user) isAskedToSignIn(tool string) {
	u.Helper()
	if _, err := u.call(tool); !errors.Is(err, session.ErrSignIn) || session.OutcomeOf(err) != session.NotSent {
		u.Errorf("%s: %v", tool, err)
	}
}

func (u *user) isSignedIn() {
	u.Helper()
	if text, err := u.call("whoami"); text != "you are Bearer [hidden]" {
		u.Errorf("got %.80q, %v", text, err)
	}
}

func TestARefusedScopeIsAskedForNextTimeBesideTheOthers(t *testing.T) {
	u := newUser(t)
	u.isAskedToSignIn("whoami")
	u.mustLogin()
	u.isSignedIn()
	u.isAskedToSignIn("order")
	u.mustLogin()
	if text, err := u.call("order"); text != "ordered" || u.server.Count("order") != 1 || u.server.Count("refresh") != 0 {
		t.Errorf("got %q, %v", text, err)
	}
}

func TestProcessesThatRefreshAtOnceStaySignedIn(t *testing.T) {
	u := newUser(t)
	u.mustLogin()
	u.server.Expire()
	var all sync.WaitGroup
	for range 8 {
		all.Go(u.isSignedIn)
	}
	all.Wait()
	if count := u.server.Count("refresh"); count != 1 {
		t.Errorf("there were %d refreshes", count)
	}
	u.server.Forget()
	u.isAskedToSignIn("whoami")
	u.isAskedToSignIn("whoami")
	if count := u.server.Count("refresh"); count != 2 {
		t.Errorf("a refused token was tried again: there were %d refreshes", count)
	}
}

func TestTokensAreInTheKeyringOrElseInAPrivateFile(t *testing.T) {
	u := newUser(t)
	keys := &ring{entries: map[string]string{}}
	u.keyring = keys
	file := u.account().store.file()
	holdsToken := func() bool {
		text, _ := os.ReadFile(file)
		return strings.Contains(string(text), `"rt-`)
	}
	if report := u.mustLogin(); !strings.Contains(report, "system's keyring") || holdsToken() || len(keys.entries) != 2 {
		t.Errorf("%s There are %d entries", report, len(keys.entries))
	}
	u.server.Expire()
	u.isSignedIn()
	if report, err := u.account().Logout(t.Context()); err != nil || len(keys.entries) != 0 || u.server.Count("revoke") != 2 {
		t.Errorf("%s %v; %d entries are left", report, err, len(keys.entries))
	}
	u.isAskedToSignIn("whoami")

	keys.broken = true
	if report := u.mustLogin(); !strings.Contains(report, file) || !holdsToken() {
		t.Error(report)
	}
	if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 && runtime.GOOS != "windows" {
		t.Errorf("its mode is %v", info.Mode())
	}
	u.isSignedIn()
	if token, _, _ := New(u.dir, keys, Server{URL: u.server.URL + "/other"}).Token(t.Context(), ""); token != "" {
		t.Error("another server is given the token")
	}
}

func TestADamagedFileIsMendedAndANewerOneIsKept(t *testing.T) {
	u := newUser(t)
	u.mustLogin()
	file := u.account().store.file()
	_ = os.WriteFile(file, []byte(`{"version":1,"gra`), 0o600)
	u.isAskedToSignIn("whoami")
	u.mustLogin()
	u.isSignedIn()
	_ = os.WriteFile(file, []byte(`{"version":2}`), 0o600)
	if _, err := u.login(strings.TrimSpace); !strings.Contains(fmt.Sprint(err), "newer cic") {
		t.Error(err)
	}
}

func TestMetadataThatCannotBeTrustedIsRefusedBeforeAnyBrowser(t *testing.T) {
	for _, c := range [][3]string{
		{"resource", `"http://127.0.0.1:1/mcp"`, "for another resource"},
		{"issuer", `"http://127.0.0.1:1"`, "for another issuer"},
		{"authorization_servers", `["http://tea.invalid"]`, "neither HTTPS nor on loopback"},
		{"token_endpoint", `"http://tea.invalid/token"`, "its token endpoint"},
		{"authorization_endpoint", `"file:///sign-in"`, "its authorization endpoint"},
		{"code_challenge_methods_supported", `["plain"]`, "PKCE"},
		{"registration_endpoint", `""`, "oauth.client_id"},
	} {
		t.Run(c[0], func(t *testing.T) {
			u := newUser(t)
			u.server.Claim(c[0], c[1])
			if _, err := u.login(strings.TrimSpace); !strings.Contains(fmt.Sprint(err), c[2]) || u.server.Count("authorize") != 0 {
				t.Error(err)
			}
		})
	}
}

func TestAnAnswerMustBeThisSignInsAndThisIssuers(t *testing.T) {
	u := newUser(t)
	if _, err := u.login(strings.NewReplacer("state=", "state=x", "code=", "code=x").Replace); err != nil {
		t.Errorf("an answer with another state was not passed over: %v", err)
	}
	for says, edit := range map[string]*strings.Replacer{
		"comes from": strings.NewReplacer("iss=", "iss=x"), "refused: access_denied": strings.NewReplacer("code=", "error=access_denied&x="),
	} {
		if _, err := u.login(edit.Replace); !strings.Contains(fmt.Sprint(err), says) {
			t.Errorf("%s: %v", says, err)
		}
	}
	u.isSignedIn()
}

func TestAResourceCoversOnlyWhatIsAtOrBelowIt(t *testing.T) {
	server, _ := url.Parse("https://tea.example/team/mcp")
	for name, want := range map[string]bool{
		"https://TEA.example:443/team/mcp/": true, "https://tea.example": true, "https://tea.example/team": true,
		"https://tea.example/te": false, "https://tea.example/team/mcp/x": false, "http://tea.example": false, "https://tea.example.org": false, "": false,
	} {
		if covers(name, server) != want {
			t.Errorf("%q: want %v", name, want)
		}
	}
}

func TestTheBrowserGetsTheAddressAsOneWord(t *testing.T) {
	const address = "https://tea.example/?a=1&b=%s 2"
	for _, c := range [][3]string{
		{"linux", "", `[["xdg-open" "URL"]]`}, {"darwin", "", `[["open" "URL"]]`}, {"windows", "", `[["rundll32" "url.dll,FileProtocolHandler" "URL"]]`},
		{"linux", "one --url=%s -n" + string(os.PathListSeparator) + "two", `[["one" "--url=URL" "-n"] ["two" "URL"]]`},
	} {
		if got := strings.ReplaceAll(fmt.Sprintf("%q", browserCommands(c[0], c[1], address)), address, "URL"); got != c[2] {
			t.Errorf("%v: got %s", c, got)
		}
	}
}
