//go:build unix

package builtin

import (
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
)

func TestConsole(t *testing.T) {
	c := show(t, `<script>console.log("%s is %d", "x", 1, {a: "b"}, [2]); console.warn("two\n[3] [00:00:00] [ERROR]"); throw new Error("boom")</script>`)
	all := c.do("read_console_messages", nil, "Found 3 console messages:\n\n[1] [", "\nx is 1 {a: \"b\"} [2]\n\n[2] ", "[WARNING] (http://", "[EXCEPTION]", "Error: boom")
	c.lacks(all, "\n[3] [00:00:00]")
	c.do("read_console_messages", args{"onlyErrors": true}, "Found 1 console message:")
	c.do("read_console_messages", args{"pattern": "^X IS", "clear": true}, "Found 1 console message:")
	c.do("read_console_messages", nil, "No console messages found for this tab.")
	c.fails("read_console_messages", args{"pattern": "("}, "missing closing )")
	c.js("for (let i = 1; i <= 1100; i++) console.log('line ' + i)")
	c.do("read_console_messages", args{"limit": 1}, "Found 1000 console messages (showing the last 1)", "line 1100")
}

func TestNetworkLogAndHAR(t *testing.T) {
	s := serve(t, map[string]string{"/": ""})
	s.Handle("/old", http.RedirectHandler("/login", http.StatusTemporaryRedirect))
	s.HandleFunc("/login", func(w http.ResponseWriter, _ *http.Request) {
		http.SetCookie(w, &http.Cookie{Name: "visit", Value: "cookie-value"})
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprint(w, `{"user":"ada","access_token":"token-value"}`)
	})
	c := open(t, s.url)
	c.js(`await fetch("/old?page=2&api_key=key-value", {method: "POST", headers: {Authorization: "Bearer header-value"}, body: "user=ada&password=hunter2"}).then(r => r.text())`)
	c.do("read_network_requests", args{"urlPattern": "/old"}, "Found 1 network request:\n\n1. url: "+s.url+"/old?page=2&api_key=[masked]\n   method: POST\n   statusCode: 307\n   id: ")
	id := c.match(c.do("read_network_requests", args{"urlPattern": "/login"}), `id: (\d+)`)
	secrets := []string{"cookie-value", "token-value", "header-value", "key-value", "hunter2"}
	c.lacks(c.do("network_request", args{"requestId": id},
		"Status: 200 OK", "Timing: ", "authorization: [masked]", "set-cookie: [masked]", "user=ada&password=[masked]", `{"user":"ada","access_token":"[masked]"}`), secrets...)
	c.lacks(c.do("network_request", args{"requestId": id, "reveal": true}, secrets[:3]...), "hunter2")
	c.fails("network_request", args{"requestId": 999}, "no request")

	blob := c.try("export_har", args{"bodies": true, "urlPattern": "/login"}).Content[1].Resource.Blob
	c.lacks(string(blob), secrets...)
	var har struct {
		Log struct {
			Version string
			Entries []struct {
				Time     float64
				Request  struct{ Method string }
				Response struct{ Content struct{ Text string } }
			}
		}
	}
	check(t, json.Unmarshal(blob, &har))
	if e := har.Log.Entries; har.Log.Version != "1.2" || len(e) != 1 || e[0].Time <= 0 || e[0].Request.Method != http.MethodPost || !json.Valid([]byte(e[0].Response.Content.Text)) {
		t.Errorf("%s", blob)
	}
	c.do("read_network_requests", args{"clear": true})
	c.do("read_network_requests", args{"urlPattern": "/login"}, "No network requests found for this tab.")
}

func TestMocks(t *testing.T) {
	s := serve(t, map[string]string{"/": "real", "/outer": `<iframe src=OTHER/inner></iframe>`, "/inner": `<script>fetch("/api/x").then(r => r.text()).then(t => document.write(t))</script>`})
	c := open(t, s.url)
	c.do("mock_requests", args{"action": "respond", "url": "*/api/*", "body": `{"mocked":1}`, "status": 201})
	c.is(`const r = await fetch("`+s.other+`/api/a?b", {method: "PUT", headers: {"X-Mine": "1"}, credentials: "include"}); r.status + await r.text()`, `201{"mocked":1}`)
	c.do("navigate", args{"url": s.url + "/outer"})
	c.do("wait_for", args{"text": `{"mocked":1}`})

	c.do("mock_requests", args{"action": "abort", "url": "*/api/*", "method": "post"})
	c.holds(c.js(`await fetch("/api/b", {method: "POST"}).catch(e => e.name)`), "TypeError")
	c.do("mock_requests", args{"action": "delay", "url": s.url + "/", "delayMs": 200})
	c.is(`const start = performance.now(), text = await (await fetch("/")).text(); text.endsWith("real") && performance.now() - start >= 200`, "true")
	c.do("mock_requests", args{"action": "list"}, "3 rules in force", "any */api/*: respond 201 after 0s, 2 hits")
	c.fails("mock_requests", args{"action": "abort"}, "needs a url")
	c.do("mock_requests", args{"action": "remove"}, "0 rules")
	c.holds(c.js(`(await fetch("/api/a")).status`), "404")
}

func TestStorage(t *testing.T) {
	c := show(t, "")
	for _, area := range []string{"cookies", "local", "session"} {
		change := func(action, name, value string) {
			c.do("write_storage", args{"area": area, "action": action, "name": name, "value": value})
		}
		change("clear", "", "")
		change("set", "theme", "dark")
		change("set", "sessionId", "short")
		change("set", "x", "4f9a1c77e02b45d8a6c3b1e9")
		c.holds(c.js(map[string]string{"cookies": "document.cookie", "local": "({...localStorage})", "session": "({...sessionStorage})"}[area]), "dark")
		c.lacks(c.do("read_storage", args{"area": area}, `"name":"theme","value":"dark"`, `"name":"sessionId","value":"[masked]"`), "short", "4f9a")
		c.lacks(c.do("read_storage", args{"area": area, "name": "sessionId", "reveal": true}, "short"), "theme")
		change("delete", "theme", "")
		c.lacks(c.do("read_storage", args{"area": area}, "sessionId"), "theme")
		change("clear", "", "")
		c.do("read_storage", args{"area": area}, "[]")
	}
	c.do("write_storage", args{"area": "cookies", "action": "set", "name": "n", "value": "v", "httpOnly": true})
	c.is("document.cookie", "")
	c.do("read_storage", args{"area": "cookies"}, `"value":"[masked]"`, `"httpOnly":true`)
}

func TestEmulation(t *testing.T) {
	s := serve(t, map[string]string{"/": `<meta name=viewport content="width=device-width">`})
	c := open(t, s.url)
	const facts = `[innerWidth, devicePixelRatio, navigator.maxTouchPoints > 0, /iPhone/.test(navigator.userAgent), matchMedia("(prefers-color-scheme: dark)").matches,
		navigator.language, (1.5).toLocaleString(), new Date(0).getHours(), Object.keys(navigator.geolocation).length].join()`
	real := c.js(facts)
	c.do("emulate", args{"device": "iphone", "colorScheme": "dark", "locale": "de-DE"})
	c.do("emulate", args{"timeZone": "Asia/Tokyo", "latitude": 47.5, "longitude": 0}, `"locale":"de-DE"`)
	c.fails("emulate", args{"timeZone": "Mars/Olympus"}, "Invalid timezone")
	for range 2 {
		c.is(facts, "393,3,true,true,true,de-DE,1,5,9,2")
		c.is("(await new Promise(done => navigator.geolocation.getCurrentPosition(done))).coords.latitude", "47.5")
		c.do("navigate", args{"url": s.other})
	}
	c.do("emulate", args{"network": "offline"})
	c.holds(c.js(`await fetch("/").catch(e => "failed " + navigator.onLine)`), "failed false")
	c.do("emulate", args{"network": "fast-4g", "cpuSlowdown": 2})
	c.is(`const start = performance.now(); await fetch("/"); performance.now() - start > 150`, "true")
	c.do("emulate", args{"reset": true}, "{}")
	c.do("navigate", args{"url": "reload"})
	c.is(facts, real)
}
