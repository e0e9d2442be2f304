package guard

import (
	"testing"

	"cic/session"
)

func TestAnAgentsListsOfTabsWithholdADeniedSite(t *testing.T) {
	policy := Policy{Rules: []Rule{{Effect: deny, Sites: []string{"bank.example"}}, {Effect: ask, Sites: []string{"shop.example"}}}}
	const withheld = `"[withheld]" ("about:withheld")`
	for list, want := range map[string]string{
		`{"availableTabs":[{"tabId":1,"title":"Owed","url":"https://bank.example/a"},{"url":"https://shop.example/"}]} and advice`: `{"availableTabs":[{"tabId":1,"title":"[withheld]","url":"about:withheld"},{"url":"https://shop.example/"}]} and advice`,
		`  • tabId 1: "Owed (x)" ("https://bank.example/a_(b)")`:                                                                   `  • tabId 1: ` + withheld,
		`  • tabId 1: "Owed" (https://bank.example/)`:                                                                              `  • tabId 1: ` + withheld,
		`- 0: (current) [Owed](https://bank.example/)`:                                                                             `- 0: (current) ` + withheld,
		`1: https://bank.example/ [selected]`:                                                                                      `1: ` + withheld + ` [selected]`,
		`1: Tea (https://shop.example/)`:                                                                                           `1: Tea (https://shop.example/)`,
	} {
		for client, want := range map[string]string{"agent": want, "cli": list} {
			result, err := guarded(t, instant{textResult(false, list)}, policy, client).Call(t.Context(), session.Call{Tool: "tabs_context_mcp"})
			if err != nil || result.Text() != want {
				t.Errorf("%s got %s (%v), want %s", client, result.Text(), err, want)
			}
		}
	}
}

func TestAfterATabAnotherBridgesFocusMayBeInAnyField(t *testing.T) {
	bridge := &echoing{url: "https://shop.example/", page: `textbox "Name" [ref_1]` + "\n" + `textbox "Card number" [ref_2]`}
	g := guarded(t, bridge, Policy{}, "agent")
	expect(t, g, "read_page", `{"tabId":1}`, "ref_1")
	for _, keys := range []string{`"action":"type","text":"alice\t4111"`, `"action":"key","text":"Tab 4 1"`} {
		expect(t, g, "computer", `{"tabId":1,"action":"left_click","ref":"ref_1"}`, "ref_1")
		expect(t, g, "computer", `{"tabId":1,"action":"type","text":"alice"}`, "alice")
		expect(t, g, "computer", `{"tabId":1,`+keys+`}`, "refused: payment field")
	}
}
