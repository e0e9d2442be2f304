//go:build unix

package e2e

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// servePages serves each page at its name.
func servePages(t testing.TB, pages map[string]string) string {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, `<!doctype html><meta charset="utf-8"><title>Lists</title>`, pages[r.URL.Path[1:]])
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func TestTableFindsEachKindOfList(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	text, err := os.ReadFile("testdata/lists.txt")
	s.check(err)
	pages, wanted := map[string]string{}, map[string]string{}
	for _, sample := range strings.Split("\n"+string(text), "\n== ")[1:] {
		name, rest, _ := strings.Cut(sample, "\n")
		pages[name], wanted[name], _ = strings.Cut(rest, "\n--")
	}
	site := servePages(t, pages)
	s.run("open", site)
	for name, want := range wanted {
		s.run("goto", site+"/"+strings.ReplaceAll(name, " ", "%20"))
		out := s.run("table", "--csv")
		if got := strings.TrimSpace(strings.ReplaceAll(out.stdout, site, "SITE")); got != strings.TrimSpace(want) {
			t.Errorf("%s gives\n%s%s\nand not%s", name, got, out.stderr, want)
		}
		if out.stdout == "" {
			out.expect(t, 1, "", "the page has no list or table")
		}
	}
}

const twoLists = `<h2>Orders</h2><table><tr><th>Item<th>Note<tr><td><a href=/kettle>Kettle</a><td>code <b>47</b>11
<tr><td>茶碗<td>a note that is far too long for a narrow terminal<tr><td>Pan<td></table>
<h2>Towns</h2><ul id=towns><li>Oslo<li>Rome</ul><iframe srcdoc="<ol><li>Inner<li>Framed</ol>"></iframe>`

func TestTablePrintsAndPicksThroughTheGuard(t *testing.T) {
	t.Parallel()
	s, site := browserSandbox(t), servePages(t, map[string]string{"": twoLists})
	s.run("table", site).expect(t, 0, "Item\tNote\tlinks\nKettle\tcode 4711\t"+site+"/kettle\n", "")
	s.run("table").expect(t, 1, "", "no current tab") // its own was closed
	tab := firstGroup(`"tabId":(\d+)`, s.run("open", site, "--json").stdout+s.run("eval", "1", "--json").stdout)
	s.run("table", "--json").expect(t, 0, `{"Item":"Pan","Note":null,"links":[]}]`, "")
	s.run("table", "--list", "--csv").expect(t, 0, `1,table,3,Orders,"Item, Note",Kettle · code 4711`, "")
	for pick, want := range map[string]string{"1": "Kettle", "Rome": "text\nOslo\nRome\n", "#towns": "text\nOslo\n", "Framed": "text\nInner\n", "Note": "Kettle"} {
		s.run("table", "--pick", pick).expect(t, 0, want, "")
	}
	s.run("table", "--pick", "9").expect(t, 1, "", "there is no list 9: the page has 3")
	s.run("table", "--pick", "Towns").expect(t, 1, "", "is in no list")
	for _, bad := range []string{"--csv --json", "--pages 0", "--pick 0", "--list --pick 1", "--front --pages 2", "--front x", "a b"} {
		same(t, bad, s.run(append([]string{"table"}, strings.Fields(bad)...)...).exit, 64)
	}
	term := s.terminal(30, 10, "table")
	term.see("Item    Note\n──────  ──────────────────────\nKettle  code 4711\n")
	term.see("a note that is far to…\nPan")

	tool := func(args ...string) output {
		return s.run(append([]string{"call", "read_table", "tabId=" + tab}, args...)...)
	}
	tool("target=Rome", "format=json").expect(t, 0, `[{"text":"Oslo","links":[]},{"text":"Rome","links":[]}]`, "")
	tool("max_chars=80").expect(t, 0, "/kettle\n[Only 1 of 3 rows fit. Give offset 1", "")
	tool("offset=2").expect(t, 0, "Item,Note\nPan,\n", "")
	tool("list=true").expect(t, 0, ",list,2,Towns,text,Oslo", "")

	s.write("cic/config.toml", "[secrets.PIN]\nenv = 'PIN'\nsites = ['127.0.0.1']\n")
	s.setenv("PIN=4711")
	s.run("table").expect(t, 0, "code {{secret:PIN}}", "")
	tool().expect(t, 0, "code {{secret:PIN}}", "")
	s.write("cic/config.toml", "[[rules]]\neffect = 'deny'\nsites = ['127.0.0.1']\ntools = ['read_page']\n")
	s.run("table", "--json").expect(t, 1, "BLOCKED_BY_POLICY", "")
	tool("--json").expect(t, 1, "BLOCKED_BY_POLICY", "")
}

func TestTableKeepsASecretOutOfItsColumns(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.write("cic/config.toml", "[secrets.KEY]\nenv = 'KEY'\nsites = ['127.0.0.1']\n")
	s.setenv("KEY=walrus: quartz")
	s.run("open", servePages(t, map[string]string{"": "<ul><li>Other<li><b>walrus:</b> quartz<li>walrus: quartz</ul>"}))
	tab := firstGroup(`"tabId":(\d+)`, s.run("eval", "1", "--json").stdout)
	for _, args := range [][]string{{"table"}, {"table", "--list"}, {"call", "read_table", "tabId=" + tab}} {
		s.keepsOut(args[0], s.run(args...).expect(t, 0, "Other", "").stdout)
	}
}

const pagingScript = `<script>
const card = (n) => '<div style="height:60px"><h3 style=margin:0><a href=/i' + n + '>Item ' + n + '</a></h3><div>$' + n + '</div></div>'
const cards = (from, to) => Array.from({length: to - from + 1}, (_, i) => card(from + i)).join("")
</script>`

func TestTableFollowsPages(t *testing.T) {
	t.Parallel()
	numbered := func(from, to int, rest string) string {
		return fmt.Sprintf("%s<div id=l></div>%s<script>l.innerHTML = cards(%d, %d)</script>", pagingScript, rest, from, to)
	}
	site := servePages(t, map[string]string{
		"next": numbered(1, 4, "<a href=/next2>Next ›</a>"), "next2": numbered(4, 8, "<a href=/next>Previous</a> <a href=/next3>Next ›</a>"),
		"next3":   numbered(9, 9, "<button disabled>Next</button>"),
		"numbers": numbered(1, 3, "<nav><a href=/numbers aria-current=page>1</a> <a href=/next2>2</a></nav>"),
		"more":    numbered(1, 3, `<button onclick="setTimeout(() => l.innerHTML += cards(l.children.length + 1, l.children.length + 3), 200)">Load more</button>`),
		"endless": numbered(1, 40, `<p id=end>…</p><script>new IntersectionObserver(([e]) => e.isIntersecting && l.children.length < 80 &&
			setTimeout(() => l.innerHTML += cards(l.children.length + 1, l.children.length + 20), 100)).observe(end)</script>`),
		"virtual": pagingScript + `<div id=box style="height:300px;overflow:auto"><div style="height:2400px;position:relative"><div id=l style="position:absolute;width:100%"></div></div></div>
			<script>(box.onscroll = () => { const top = Math.floor(box.scrollTop / 60); l.style.top = top * 60 + "px"; l.innerHTML = cards(top + 1, Math.min(40, top + 6)) })(); box.scrollTop = 900</script>`,
		"wizard": numbered(1, 3, "<form action=/next2><button>Next</button></form>"),
		"denied": numbered(1, 3, `<a href=/next2 onclick="alert('Stay'); return false">Next</a>`),
	})
	shared := browserSandbox(t)
	shared.run("open", site)
	for _, c := range []struct {
		page, pages string
		rows, exit  int
		says        string
	}{
		{"next", "9", 9, 0, "rows: 9, pages: 3; there is no next page, and scrolling brings no more rows\ncic: rows left out because an earlier page had the same: 1"},
		{"numbers", "2", 8, 0, "that is the limit of --pages"}, {"more", "3", 9, 0, "pages: 3"}, {"endless", "9", 80, 0, "no next page"},
		{"virtual", "99", 40, 0, "no next page"}, {"wizard", "2", 3, 0, "no next page"}, {"denied", "2", 3, 1, "could not be read"},
	} {
		t.Run(c.page, func(t *testing.T) {
			t.Parallel()
			s := &sandbox{t, shared.home, shared.env}
			var rows []struct{ Title, Price string }
			s.check(json.Unmarshal([]byte(s.run("table", site+"/"+c.page, "--json", "--pages", c.pages).expect(t, c.exit, "[", c.says).stdout), &rows))
			same(t, "the rows", len(rows), c.rows)
			for i, row := range rows {
				same(t, "a row", row.Title+" "+row.Price, fmt.Sprintf("Item %d $%[1]d", i+1))
			}
		})
	}
}

func TestTableKeepsRowsThatAreOnlyEqual(t *testing.T) {
	t.Parallel()
	ledger := func(next string, items ...string) string {
		return "<table><tr><th>Item<th>Sum<tr><td>" + strings.Join(items, "<td>$3<tr><td>") + "<td>$3</table><a href=/" + next + ">Next</a>"
	}
	s, site := browserSandbox(t), servePages(t, map[string]string{
		"1": ledger("2", "Tea", "Bun", "Jam"), "2": ledger("3", "Jam", "Tea", "Egg"), "3": ledger("1", "Tea", "Egg", "Pie", "Tea"),
		"virtual": `<div id=box style="height:200px;overflow:auto"><div style="height:1500px;position:relative"><ul id=l style="position:absolute;margin:0"></ul></div></div>
			<script>(box.onscroll = () => { const top = Math.floor(box.scrollTop / 50); l.style.top = top * 50 + "px"
			l.innerHTML = Array.from({length: Math.min(5, 30 - top)}, (_, i) => "<li style=height:50px>" + "ABC"[(top + i) % 3]).join("") })()</script>`,
	})
	out := s.run("table", site+"/1", "--pages", "9", "--csv").expect(t, 0, "", "brought no new rows").expect(t, 0, "", "had the same: 2").expect(t, 0, "", "to be the same: 3")
	same(t, "the payments", strings.ReplaceAll(out.stdout, ",$3\n", " "), "Item,Sum\nTea Bun Jam Jam Tea Egg Pie Tea ")
	term := s.terminal(100, 50, "table", site+"/virtual", "--pages", "99")
	term.see("rows: 30,", strings.Repeat("A\nB\nC\n", 9))
	if !strings.Contains(term.written(), "cic: 5 rows from 1 of up to 99 pages") || strings.Contains(term.screen(), "of up to") {
		t.Errorf("the progress was not shown, or has stayed:\n%s", term.screen())
	}
}

func TestTableAndTheLogsReadTheTabInFront(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withChromium()
	s.run("browser", "start").expect(t, 0, "", "")
	tab := s.person("user").openTab(servePages(t, map[string]string{"": twoLists + "<script>console.warn('Low on tea'); setInterval(fetch, 200, '/beat')</script>"}), "0")
	s.run("tabs", "--focus", fmt.Sprint(tab)).expect(t, 0, "", "")
	s.atTerminal("cic table --front --csv && cic table --front --pick Rome && cic console --front && cic network --front", "Kettle,code 4711", "Oslo", "Low on tea", "-f prints", "exit 0")
	s.terminal(150, 20, "network", "--front", "-f").see("/beat")
	s.seeClientOf("Lists", "")
	s.run("console", "--front").expect(t, 1, "", "nobody to ask")
}

func TestTableReadsAnotherBridgesOutline(t *testing.T) {
	s, b := scriptedSandbox(t)
	b.setTabs(usersTab)
	b.on("read_page", func(r *request) {
		r.text("list [ref_1]\n listitem [ref_2]\n  link \"Kettle\" [ref_3] href=\"https://shop.example/kettle\"\n listitem [ref_4]\n  link \"Pan\" [ref_5] href=\"https://shop.example/pan\"")
	})
	s.run("table", "--csv", "--pages", "2", "--tab", fmt.Sprint(usersTab.ID)).expect(t, 0, "Kettle,https://shop.example/kettle\nPan,https://shop.example/pan\n", "no next page")
}

func TestThePageViewCopiesAndSavesAList(t *testing.T) {
	t.Parallel()
	s := browserSandbox(t)
	s.write("cic/config.toml", "[keys]\ncopy-list = 'f5'\n")
	s.run("open", servePages(t, map[string]string{"": twoLists}))
	term := s.terminal(120, 40)
	term.see("▸ Lists")
	term.press("2")
	term.see("Rome")
	term.press("/Rome" + enter + "\x1b[15~")
	term.see("the 2 rows of this list")
	if want := base64.StdEncoding.EncodeToString([]byte("text\nOslo\nRome\n")); !strings.Contains(term.written(), want) {
		t.Error("the clipboard was not offered the towns")
	}
	term.press("g\x10save the list" + enter)
	term.see("Save the 3 rows of the page's main list")
	term.press("\x15" + s.path("orders.csv") + enter)
	term.see("Saved ")
	same(t, "the file's first line", strings.SplitN(s.read("orders.csv"), "\n", 2)[0], "Item,Note,links")
}
