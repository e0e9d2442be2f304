package action

import "testing"

func TestAnActionLosesItsKeyToTheUserAndStaysInThePalette(t *testing.T) {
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

func TestTwoOfTheUsersKeysMayNotMeet(t *testing.T) {
	table := Table{{ID: "close", Keys: Keys("x"), Scope: 0x3}, {ID: "sort", Keys: Keys("s"), Scope: 0x2}}
	if err := table.Rebind(map[string]string{"close": "z", "sort": "z"}, 0); err == nil {
		t.Error("one key was given to both")
	}
}
