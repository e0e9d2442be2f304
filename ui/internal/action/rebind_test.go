package action

import "testing"

func TestALaterActionLosesItsKeyToTheUserAndStaysInThePalette(t *testing.T) {
	table := Table{
		{ID: "later", Keys: Keys("X"), Label: "Do the new thing", Scope: 0x2},
		{ID: "sort", Keys: Keys("s"), Scope: 0x2},
	}
	if err := table.Rebind(map[string]string{"sort": "X"}, 0); err != nil {
		t.Fatal(err)
	}
	if a, _ := table.Find("X", 0x2); a.ID != "sort" || table.Say("{later}") != "“Do the new thing” in the palette" {
		t.Errorf("X runs %s, and advice names %s", a.ID, table.Say("{later}"))
	}
}

func TestAnActionThatReachesMorePanesGivesWayOnlyThere(t *testing.T) {
	table := Table{{ID: "close", Keys: Keys("x"), Scope: 0x3}, {ID: "sort", Keys: Keys("s"), Scope: 0x2}}
	if err := table.Rebind(map[string]string{"sort": "x"}, 0); err != nil {
		t.Fatal(err)
	}
	for pane, want := range map[Scope]string{0x1: "close", 0x2: "sort"} {
		if a, _ := table.Find("x", pane); a.ID != want {
			t.Errorf("in pane %d, x runs %s", pane, a.ID)
		}
	}
}
