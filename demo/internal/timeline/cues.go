package timeline

import (
	"cmp"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"cic/demo/internal/screen"
)

// The pointer sets out so early that it has arrived, and begun its ripple, before the click's effect shows.
const (
	travel, ripple = 360 * time.Millisecond, 280 * time.Millisecond
	lead           = 160 * time.Millisecond
	step           = 40 * time.Millisecond
	keysStay       = 1200 * time.Millisecond
	mostKeys       = 60
)

// Click is a click in the page.
type Click struct {
	At time.Duration
	screen.Spot
}

// Key is a key by its name, or the character that it types.
type Key struct {
	At   time.Duration
	Name string
}

// Cues are the clicks and keys of a recording, each in the order of time.
type Cues struct {
	Clicks []Click
	Keys   []Key
}

// On returns the cues that a timeline keeps before the end, at the times that it shows them.
func (c Cues) On(t Timeline, end time.Duration) (shown Cues) {
	for _, click := range c.Clicks {
		if at, kept := t.Shown(click.At); kept && click.At < end {
			shown.Clicks = append(shown.Clicks, Click{at, click.Spot})
		}
	}
	for _, key := range c.Keys {
		if at, kept := t.Shown(key.At); kept && key.At < end {
			shown.Keys = append(shown.Keys, Key{at, key.Name})
		}
	}
	return shown
}

// Moments lists, in order, the times at which the pointer or the keys change.
func (c Cues) Moments() (moments []time.Duration) {
	for _, click := range c.Clicks {
		for at := click.At - lead - travel; at <= click.At-lead+ripple; at += step {
			moments = append(moments, max(0, at))
		}
	}
	for _, key := range c.Keys {
		moments = append(moments, key.At, key.At+keysStay)
	}
	slices.Sort(moments)
	return slices.Compact(moments)
}

// PointerAt is not shown until it sets out for the first click.
func (c Cues) PointerAt(at time.Duration) screen.Pointer {
	begun, _ := slices.BinarySearchFunc(c.Clicks, at+lead+travel+1, func(click Click, at time.Duration) int { return cmp.Compare(click.At, at) })
	if begun == 0 {
		return screen.Pointer{}
	}
	from, click := screen.Spot{X: 0.5, Y: 0.6}, c.Clicks[begun-1]
	if begun > 1 {
		from = c.Clicks[begun-2].Spot
	}
	arrival := click.At - lead
	left := max(0, float64(arrival-at)/float64(travel))
	left = left * left * (3 - 2*left) // it starts and stops gently
	pointer := screen.Pointer{Shown: true, Spot: screen.Spot{X: click.X + (from.X-click.X)*left, Y: click.Y + (from.Y-click.Y)*left}}
	if at >= arrival && at < arrival+ripple {
		pointer.Ripple = float64(at-arrival+step) / float64(ripple+step)
	}
	return pointer
}

// KeysAt returns the latest run of keys. Characters are joined into one, and a key that is repeated has a count.
func (c Cues) KeysAt(at time.Duration) (labels []string) {
	end, _ := slices.BinarySearchFunc(c.Keys, at+1, func(key Key, at time.Duration) int { return cmp.Compare(key.At, at) })
	start := end
	for next := at; start > max(0, end-mostKeys) && next-c.Keys[start-1].At < keysStay; next = c.Keys[start].At {
		start--
	}
	isText := func(key Key) bool { return utf8.RuneCountInString(key.Name) == 1 }
	count := 0
	for i := start; i < end; i++ {
		switch key := c.Keys[i]; {
		case i > start && isText(key) && isText(c.Keys[i-1]) && key.At-c.Keys[i-1].At < keysStay/3:
			labels[len(labels)-1] += key.Name
		case i > start && !isText(key) && key.Name == c.Keys[i-1].Name:
			count++
			labels[len(labels)-1] = fmt.Sprint(key.Name, " ×", count)
		case key.Name == " ":
			labels = append(labels, "␣")
		default:
			labels, count = append(labels, key.Name), 1
		}
	}
	return labels
}
