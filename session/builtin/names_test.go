//go:build unix

package builtin

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"cic/session/internal/tree"
)

// entry is an element in a form that both an outline and Chromium's tree can be brought to.
func entry(role, name string, states []string) string {
	compared := strings.Fields("checked mixed pressed selected expanded collapsed disabled required readonly invalid busy multiselectable")
	states = slices.DeleteFunc(states, func(state string) bool { return !slices.Contains(compared, state) })
	slices.Sort(states)
	return fmt.Sprintf("%s %.100q %v", role, strings.Join(strings.Fields(name), " "), states)
}

// chromiumsEntries lists the controls and headings of a page, and whatever else the page has named.
func (b *usersBrowser) chromiumsEntries(url string) (entries []string) {
	var target struct{ TargetID string }
	var attached struct{ SessionID string }
	b.call("", "Target.createTarget", args{"url": url}, &target)
	b.call("", "Target.attachToTarget", args{"targetId": target.TargetID, "flatten": true}, &attached)
	eventually(b, "the page has loaded", func() bool {
		var loaded struct{ Result struct{ Value bool } }
		b.call(attached.SessionID, "Runtime.evaluate", args{"expression": `location.protocol == "http:" && document.readyState == "complete"`}, &loaded)
		return loaded.Result.Value
	})
	var full struct{ Nodes []axNode }
	b.call(attached.SessionID, "Accessibility.getFullAXTree", args{}, &full)
	for _, node := range full.Nodes {
		if role := node.role(); !node.Ignored && (tree.Interactive(role) || role == "heading" || node.isNamedByPage()) {
			entries = append(entries, entry(role, node.Name.Value, node.states()))
		}
	}
	return entries
}

type axNode struct {
	Ignored bool
	Role    struct{ Value string }
	Name    struct {
		Value   string
		Sources []struct {
			Type  string
			Value *struct{}
		}
	}
	Properties []struct {
		Name  string
		Value struct{ Value any } // a string, a number or a boolean
	}
}

func (n axNode) role() string {
	if role, found := map[string]string{"DisclosureTriangle": "button", "Iframe": "iframe"}[n.Role.Value]; found {
		return role
	}
	return n.Role.Value
}

func (n axNode) isNamedByPage() bool {
	for _, source := range n.Name.Sources {
		if source.Value != nil {
			return source.Type != "contents" && n.Name.Value != "" && !slices.Contains([]string{"RootWebArea", "StaticText", "generic"}, n.Role.Value)
		}
	}
	return false
}

func (n axNode) states() (states []string) {
	for _, property := range n.Properties {
		switch value := fmt.Sprint(property.Value.Value); {
		case value == "mixed":
			states = append(states, value)
		case property.Name == "expanded" && value == "false":
			// A closed summary or select says nothing in an outline.
			if n.Role.Value != "DisclosureTriangle" && n.Role.Value != "combobox" {
				states = append(states, "collapsed")
			}
		case value != "false":
			states = append(states, property.Name)
		}
	}
	return states
}

// outlineEntries returns all of an outline's elements, and those that Chromium must have too.
func outlineEntries(outline string) (all, controls []string) {
	const quoted = `"(?:[^"\\]|\\.)*"`
	for _, line := range regexp.MustCompile(`(?m)^ *(\w+)(?: (`+quoted+`))?(.*)`).FindAllStringSubmatch(outline, -1) {
		name, _ := strconv.Unquote(line[2])
		rest := regexp.MustCompile(`=`+quoted+`|[()]`).ReplaceAllString(line[3], "")
		all = append(all, entry(line[1], name, strings.Fields(rest)))
		if tree.Interactive(line[1]) || line[1] == "heading" {
			controls = append(controls, all[len(all)-1])
		}
	}
	return all, controls
}

// without takes each of some entries out of a list once.
func without(list, some []string) []string {
	list = slices.Clone(list)
	for _, one := range some {
		if i := slices.Index(list, one); i >= 0 {
			list = slices.Delete(list, i, i+1)
		}
	}
	return list
}

func TestRolesNamesAndStatesAreChromiums(t *testing.T) {
	t.Parallel()
	pages := map[string]string{"/order.html": orderForm}
	paths, err := filepath.Glob("testdata/*/*.html")
	check(t, err)
	for _, path := range paths {
		html, err := os.ReadFile(path)
		check(t, err)
		pages["/"+filepath.Base(path)] = string(html)
	}
	// An outline lists hidden inputs that can be used, editors, and what is in frames. It takes an icon's tip for its
	// button's name, and knows that a number can be read-only.
	onlyOurs := map[string][]string{
		"/order.html":   {`button "CV" []`},
		"/content.html": {`button "Discard" []`},
		"/page.html":    {`checkbox "Styled box" []`, `button "Photo" []`, `textbox "Draft" []`, `button "In frame" []`, `spinbutton "Count" [readonly]`},
	}
	// It leaves out pictures that a name has told of, the browser's own summary, and a select's groups and hidden options.
	onlyChromiums := map[string][]string{
		"/content.html": {`button "" []`, `image "green" []`, `image "black" []`, `image "Magnify" []`, `image "Fax" []`, `image "arrow" []`, `image "cup" []`},
		"/roles.html":   {`button "Details" []`},
		"/page.html":    {`spinbutton "Count" []`, `option "Gone" []`, `group "More" []`},
	}

	s := serve(t, pages)
	chromium := startUsersBrowser(t, shared, t.TempDir(), "--headless")
	c := open(t, s.url+"/order.html")
	for path := range pages {
		c.do("navigate", args{"url": s.url + path})
		all, controls := outlineEntries(c.do("read_page", nil))
		theirs := chromium.chromiumsEntries(s.url + path)
		t.Logf("%s: %d elements", path, len(theirs))
		if len(theirs) == 0 {
			t.Errorf("%s: Chromium's tree is empty", path)
		}
		for _, missing := range without(without(theirs, all), onlyChromiums[path]) {
			t.Errorf("%s: only Chromium has %s", path, missing)
		}
		for _, extra := range without(without(controls, theirs), onlyOurs[path]) {
			t.Errorf("%s: only the outline has %s", path, extra)
		}
	}
}

func TestAPasswordIsInNoName(t *testing.T) {
	c := show(t, `<label><input type=checkbox>Keep <input id=a type=password value=hunter2> safe</label>
		<button aria-labelledby="go a">x</button><i id=go>Go</i><button aria-labelledby=box></button>
		<p id=box hidden>Box <input type=password role=textbox value=hunter2><input type=password role=slider value=hunter2 aria-valuetext=hunter2></p>
		<div onclick="">Row <input autocomplete=new-password value=hunter2></div><h2>Title <input type=password role=combobox value=hunter2></h2>
		<input id=me type=password value=hunter2 aria-labelledby="go me"><div role=listbox aria-activedescendant=o><p id=o>Opt <input type=password value=hunter2></div>
		<x-box tabindex=0 aria-labelledby="go a"></x-box>
		<script>customElements.define("x-box", class extends HTMLElement { state = Object.assign(this.attachInternals(), {role: "switch"}) })</script>`)
	for _, kind := range []string{"password", "text", "button"} {
		c.js(fmt.Sprintf("a.type = %q", kind))
		outline := c.do("read_page", nil, `checkbox "Keep safe"`, `button "Go"`, `button "Box"`, `generic "Row"`, `heading "Title"`, `switch "Go"`)
		c.lacks(outline+c.do("find", args{"query": "keep go box row title"})+c.method("cic/document", args{"tabId": c.tab}).text(), "hunter2")
	}
}

func TestOutlineTellsStatesSpansAndOverriddenText(t *testing.T) {
	c := show(t, `<a href=#a aria-current=page>Home</a><button aria-expanded=false aria-haspopup=menu>Menu</button><input type=range title=Heat min=1 max=9 value=2>
		<input role=combobox title=Town aria-activedescendant=o><p role=option id=o>Oslo</p>
		<table><tr><th colspan=2 aria-sort=ascending>Year<tr aria-level=2><th rowspan=2>Tea<td>1</table>
		<button aria-label=Basket>2 teas</button><button aria-label="Close box">Close</button><button aria-label=Quit>×</button>
		<a href=#b aria-label=More><h3>Prices fall</h3></a><label>Drawn words <input aria-label=Stated></label>`)
	outline := regexp.MustCompile(` \[ref_\d+\]`).ReplaceAllString(c.do("read_page", nil), "")
	c.holds(outline, `link "Home" href="#a" current="page"`, `button "Menu" collapsed haspopup="menu"`, `value="2" min="1" max="9"`, `active="Oslo"`,
		`columnheader "Year" sort="ascending" colspan="2"`, `row level="2"`, `rowheader "Tea" rowspan="2"`,
		"button \"Basket\"\n text \"2 teas\"\nbutton \"Close box\"\nbutton \"Quit\"\nlink \"More\" href=\"#b\"\n heading \"Prices fall\"",
		"text \"Drawn words\"\ntextbox \"Stated\"")
}

func TestWhateverTakesAClickIsListedAndCanBeClicked(t *testing.T) {
	c := show(t, `<style>.icon { display: inline-block; width: 14px; height: 14px }</style>
		<div id=bare>Bare</div><div id=heard>Heard</div><div id=swatch class=icon></div><div id=handle class=icon tabindex=0 aria-label=Handle></div>
		<div id=card draggable=true>Card</div><a id=twin href=#t aria-hidden=true tabindex=-1>Twin</a><div aria-hidden=true><a href=#u>Behind</a></div>
		<div id=row style="cursor: pointer">Mail <span id=bin class=icon title=Bin></span> <span id=star onclick="">Star</span></div>
		<div role=tab>Notes <span id=cross class=icon title=Shut></span></div>
		<label><input id=monthly type=radio name=p hidden checked>Monthly</label><label><input id=yearly type=radio name=p style="visibility: hidden">Yearly</label>
		<x-lamp id=lamp tabindex=0>Lamp</x-lamp><svg><rect id=mark width=9 height=9 /></svg><nav id=bar><a href=#v>Delegated</a></nav><div style="height: 200vh"></div>
		<img usemap=#m width=200 height=100 src="data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==">
		<map name=m><area id=west alt=West coords=0,0,50,100 href=#w><area id=pond alt=Pond shape=circle coords=75,50,9 href=#p>
		<area id=bend alt=Bend shape=poly coords=100,0,200,0,200,100,190,100,190,10,100,10 href=#b></map><map name=unused><area alt=Nowhere href=#n></map>
		<script>
		customElements.define("x-lamp", class extends HTMLElement { state = Object.assign(this.attachInternals(), {role: "switch", ariaChecked: "false"}) });
		lamp.onclick = () => lamp.state.ariaChecked = "true";
		bare.onclick = () => {};
		for (const each of [heard, swatch, cross, mark, bar]) each.addEventListener("click", () => {});
		var last;
		addEventListener("click", (event) => { last = event.target.id; if (event.target.href) event.preventDefault() });
		</script>`)
	c.lacks(c.do("read_page", args{"filter": "interactive"}, `generic "Bare"`, "clickable\ngeneric [ref_3] clickable\n", "clickable draggable", `type="radio" checked`),
		"Behind", "Nowhere", "navigation", "clickable\nlink \"Delegated")
	for _, name := range strings.Fields("Bare Heard Handle Card Twin Bin Star Yearly Monthly Lamp West Pond Bend") {
		c.click(name)
		c.is("last", strings.ToLower(name))
	}
	c.click("Shut")
	c.is("last", "cross")
	c.do("form_input", args{"ref": c.ref("Yearly"), "value": true})
	c.is("yearly.checked", "true")
	c.do("read_page", nil, `switch "Lamp" [`+c.ref("Lamp")+"] checked")
}
