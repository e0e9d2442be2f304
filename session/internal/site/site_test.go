package site

import "testing"

func TestEverySpellingOfAHostMatches(t *testing.T) {
	patterns := []string{"*.Bank.example", "bücher.example", "127.0.0.1", "::1"}
	for address, want := range map[string]bool{
		"https://www.bank.example/": true, "HTTPS://BANK.EXAMPLE.:8443": true, "bank.example:8443/x": true,
		"https://shop.example:x@bank.example/": true, "shop.example@bank.example": true, `https:\\bank.example\@shop.example`: true,
		" ht\ttps:bank%2Eexample": true, "https://ｂａｎｋ。example": true, "blob:https://bank.example/1": true,
		"view-source:https://bank.example": true, "https://xn--bcher-kva.example": true, "http://127.0.0.1:80": true, "http://[0:0::1]:80/": true,
		"https://bank.example@shop.example/": false, "https://bank.example.shop.example": false, "https://notbank.example": false,
		"https://shop.example/?bank.example": false, "https://shop.example#@bank.example": false, "data:text/html,bank.example": false,
	} {
		if parsed, err := Parse(address); err != nil || Matches(patterns, parsed.Host) != want {
			t.Errorf("%q is %+v (%v), and should match: %v", address, parsed, err, want)
		}
	}
	for _, address := range []string{"http://2130706433/", "http://0x7f.1", "http://127.1", "https://", "https://a b.example"} {
		if parsed, err := Parse(address); err == nil {
			t.Errorf("%q passed as %+v", address, parsed)
		}
	}
}

func TestPatternsAreHostsOnly(t *testing.T) {
	for _, pattern := range []string{"https://a.example", "a.example/path", "a.example:80", ""} {
		if _, err := Pattern(pattern); err == nil {
			t.Errorf("%q was accepted", pattern)
		}
	}
	if !Matches([]string{"*"}, "a.example") || !Matches([]string{"10.0.*"}, "10.0.0.1") || !Matches([]string{"*bank*"}, "my.banking.example") {
		t.Error("a star does not stand for anything")
	}
}

func TestOffLimits(t *testing.T) {
	for address, want := range map[string]bool{
		"chrome://settings": true, "FILE:/etc/hosts": true, "about:version": true, "view-source:https://a.example": true, "edge://flags": true,
		"chromewebstore.google.com/x": true, "https://chrome.google.com/a/../webstore": true, "localhost:3000": false, "https://a.example": false,
	} {
		if parsed, _ := Parse(address); parsed.OffLimits() != want {
			t.Errorf("%q should be off limits: %v", address, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("https://u:p@Bücher.example.:80/a?b#c")
	f.Fuzz(func(t *testing.T, address string) {
		if parsed, err := Parse(address); err == nil && parsed.Host != "" && !Matches([]string{"*"}, parsed.Host) {
			t.Errorf("the host %q escapes a rule for all sites", parsed.Host)
		}
	})
}
