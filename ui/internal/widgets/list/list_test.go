package list

import (
	"strings"
	"testing"
)

// rowsOf makes a row of each word, and a heading of one that starts with #.
func rowsOf(words string) (rows []Row[string]) {
	for word := range strings.FieldsSeq(words) {
		rows = append(rows, Row[string]{Key: word, Search: word, Heading: word[0] == '#', Value: word})
	}
	return rows
}

func TestTheSelectionStaysOnItsRowAndOffHeadings(t *testing.T) {
	var l List[string]
	for _, step := range []struct {
		rows string
		move int
		want string
	}{
		{"#one a b #two c", 0, "a"}, {"", 2, "c"}, {"", -1, "b"}, {"", -9, "a"}, {"", 1, "b"},
		{"new c b a", 0, "b"}, {"new c a", 0, "a"}, {"#one", 0, ""},
	} {
		if step.rows != "" {
			l.SetRows(rowsOf(step.rows))
		}
		if l.Move(step.move); l.SelectedKey() != step.want {
			t.Fatalf("after %+v, %q is selected", step, l.SelectedKey())
		}
	}
}

func TestAFilterRanksWholeWordsFirstAndLooseMatchesLast(t *testing.T) {
	for strict, want := range map[bool]string{false: "mail mailbox gmail magical", true: "mail mailbox gmail"} {
		l := List[string]{Strict: strict}
		l.SetRows(rowsOf("#mail magical gmail much-a-do-in-all mailbox mail"))
		if l.SetFilter("MAIL"); strings.Join(l.Shown(), " ") != want {
			t.Errorf("strict %v: %v", strict, l.Shown())
		}
		l.Move(2)
		if l.SetFilter(""); l.SelectedKey() != "gmail" {
			t.Errorf("clearing the filter moved to %q", l.SelectedKey())
		}
	}
}

func TestAClickCountsFromTheTopOfTheWindow(t *testing.T) {
	var l List[string]
	l.SetRows(rowsOf("a b c d e f"))
	l.Move(5)
	l.Fit(10, 3)
	if again := l.Click(0); again || l.SelectedKey() != "d" || !l.Click(0) {
		t.Error(again, l.SelectedKey())
	}
	if l.Click(3); l.SelectedKey() != "d" {
		t.Error("a click below the rows selected", l.SelectedKey())
	}
}
