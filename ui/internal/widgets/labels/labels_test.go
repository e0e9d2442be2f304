package labels

import "testing"

func TestEveryThingCanBeChosenByItsLabel(t *testing.T) {
	for _, count := range []int{1, 20, 21, 39, 40, 400, 401, 450} {
		things := make([]int, count)
		for i := range things {
			things[i] = i
		}
		var set Set[int]
		set.Assign(things)
		for _, thing := range things {
			trial, label := set, set.Of(thing)
			for i, letter := range label {
				chosen, whole := trial.Type(string(letter))
				if last := i == len(label)-1; whole != last || whole && chosen != thing {
					t.Fatalf("of %d, %q chose %d after %d letters", count, label, chosen, i+1)
				}
			}
			if label == "" || count <= 20 && len(label) > 1 || count <= 400 && len(label) > 2 {
				t.Fatalf("of %d, number %d has the label %q", count, thing, label)
			}
		}
	}
}
