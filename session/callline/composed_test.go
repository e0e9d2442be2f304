package callline

import (
	"encoding/json"
	"os"
	"testing"
)

func TestPairsAreTypedByTheAlternativeThatTheyChoose(t *testing.T) {
	var schemas map[string]json.RawMessage
	text, _ := os.ReadFile("../schema/testdata/composed.json")
	if err := json.Unmarshal(text, &schemas); err != nil {
		t.Fatal(err)
	}
	for _, c := range [][3]string{
		{"union", "code=10115 by=post", `{"code":"10115","by":"post"}`},
		{"union", "by=locker code=7", `{"by":"locker","code":7}`},
		{"union", "by=locker code=seven", `code takes integer, not "seven"`},
		{"beside", "kind=a id=1 note=2", `{"kind":"a","id":"1","note":"2"}`},
		{"beside", "kind=b id=1", `{"kind":"b","id":1}`},
		{"constraint", "city=1 postcode=2", `{"city":"1","postcode":"2"}`},
		{"conditional", "country=US zip=90210", `{"country":"US","zip":"90210"}`},
		{"conditional", "country=DE zip=10115", `{"country":"DE","zip":10115}`},
		{"several", "op=name value=3", `{"op":"name","value":"3"}`},
		{"several", "op=add value=3", `{"op":"add","value":3}`},
		{"presence", "id=5 sku=1", `{"id":"5","sku":"1"}`},
		{"presence", "id=5 row=true", `{"id":5,"row":true}`},
		{"dependent", "card=4242 cvc=007", `{"card":"4242","cvc":"007"}`},
		{"refined", "n=2 s=12 mode=12", `{"n":2,"s":"12","mode":"12"}`},
		{"refined", "n=2.5", `n takes integer, not "2.5"`},
	} {
		got, err := Parse(c[1], schemas[c[0]])
		if err != nil {
			got = []byte(err.Error())
		}
		if string(got) != c[2] {
			t.Errorf("%s with %s gives %s", c[0], c[1], got)
		}
	}
}
