package table

import "testing"

func TestNoCellCanRunAsAFormula(t *testing.T) {
	for cell, want := range map[string]string{
		"=1+1": "'=1+1", "+A1": "'+A1", "-2+3": "'-2+3", "@SUM(A1)": "'@SUM(A1)", "＝1": "'＝1", "a;=1": "a;'=1", `a;"=1`: `a;'"=1`,
		"-4.50": "-4.50", "+1,200": "+1,200", "-": "-", "a=b": "a=b", "": "",
	} {
		if got := inert(cell); got != want {
			t.Errorf("%q becomes %q, not %q", cell, got, want)
		}
	}
}

func TestFormatsKeepTextAsItIs(t *testing.T) {
	rows := Table{[]string{"=name", "size"}, []Row{{[]string{`a, "b"`, ""}, []string{"http://x/1", "http://x/2"}}, {[]string{"c", "2"}, nil}}}
	for got, want := range map[string]string{
		rows.CSV():          "'=name,size,links\n\"a, \"\"b\"\"\",,http://x/1 http://x/2\nc,2,\n",
		string(rows.JSON()): `[{"=name":"a, \"b\"","size":null,"links":["http://x/1","http://x/2"]},{"=name":"c","size":"2","links":[]}]`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
