package overlay

import (
	"strconv"
	"strings"

	tea "github.com/charmbracelet/bubbletea"

	"cic/ui/internal/display/draw"
	"cic/ui/internal/display/theme"
	"cic/ui/internal/widgets/input"
	"cic/ui/internal/widgets/list"
)

// Item is one thing that can be picked.
type Item struct {
	Label string
	Note  string
	// Key stands at the right edge.
	Key string
	// Also is more words that find the item.
	Also string
	// Dim marks an item that is not available. Its Note says why.
	Dim bool
	// Current is where the selection starts.
	Current bool
	Run     func()

	index int
}

// Picker chooses one of many by typing.
type Picker struct {
	title  string
	query  *input.Editor
	items  list.List[Item]
	count  int
	widest int
	// done is set for a picker of several, and ticked then says which items are in.
	done   func(ticked []bool)
	ticked []bool
	// spent says that a match of the filter has been ticked. It stays for the others, until a letter starts the next.
	spent bool
}

// NewPicker lists the items in the order given.
func NewPicker(title string, items []Item) *Picker {
	p := &Picker{title: title, query: input.New(""), count: len(items)}
	rows, current := make([]list.Row[Item], len(items)), "0"
	for i, item := range items {
		item.index = i
		rows[i] = list.Row[Item]{Key: strconv.Itoa(i), Search: strings.ToLower(strings.TrimSpace(item.Label + " " + item.Also)), Value: item}
		if item.Current {
			current = rows[i].Key
		}
		p.widest = max(p.widest, draw.Width(item.Label))
	}
	p.items.SetRows(rows)
	p.items.Select(current)
	return p
}

// Typed starts the search with some text.
func (p *Picker) Typed(text string) *Picker {
	if text != "" {
		p.query.SetText(text)
		p.items.SetFilter(text)
	}
	return p
}

// NewTicker lets the user tick any number of the items. Those that are Current start ticked.
func NewTicker(title string, items []Item, done func(ticked []bool)) *Picker {
	p := NewPicker(title, items)
	p.items.Move(-len(items))
	p.done = done
	for _, item := range items {
		p.ticked = append(p.ticked, item.Current)
	}
	return p
}

// Key implements Overlay.
func (p *Picker) Key(key tea.KeyMsg) bool {
	switch {
	case key.Type == tea.KeyEsc:
		return true
	case p.done != nil && key.Type == tea.KeyEnter:
		p.done(p.ticked)
		return true
	case p.done != nil && (key.Type == tea.KeyTab || key.Type == tea.KeySpace):
		if item, ok := p.items.Selected(); ok && !item.Dim {
			p.ticked[item.index] = !p.ticked[item.index]
		}
		p.spent = true
	case key.Type == tea.KeyEnter:
		item, ok := p.items.Selected()
		if ok {
			item.Run()
		}
		return ok
	case motion(key) != 0:
		p.items.Move(motion(key))
	default:
		if p.spent && key.Type == tea.KeyRunes {
			p.query.SetText("")
		}
		p.spent = false
		p.query.Key(key)
		p.items.SetFilter(p.query.Text())
	}
	return false
}

// Click implements Clickable.
func (p *Picker) Click(_ draw.Frame, line int) (again bool) {
	again = line > 0 && p.items.Click(line-1)
	if again && p.done != nil {
		return p.Key(tea.KeyMsg{Type: tea.KeyTab})
	}
	return again
}

func (p *Picker) listHeight(f draw.Frame) int { return max(1, min(f.H-3, p.count, 16)) }

func (p *Picker) fit(f draw.Frame) { p.items.Fit(f.W, p.listHeight(f)) }

// View implements Overlay.
func (p *Picker) View(f draw.Frame) View {
	inner := inside(f, 96)
	field, body := inner, inner
	field.W, field.H, body.H = inner.W-2, 1, p.listHeight(f)
	rows := make([]string, 1+body.H)
	rows[0] = f.Paint(theme.Key, "› ") + p.query.View(field)[0]
	copy(rows[1:], p.items.Draw(body, func(item Item) string {
		role := theme.Plain
		if item.Dim {
			role = theme.Muted
		}
		label := inner.Safe(item.Label)
		if p.done != nil && p.ticked[item.index] {
			label = "[x] " + label
		} else if p.done != nil {
			label = "[ ] " + label
		}
		if item.Note != "" {
			label = draw.Fit(label, min(p.widest, inner.W*3/5))
		}
		return draw.Spread(f.Paint(role, label)+"  "+f.Paint(theme.Muted, inner.Safe(item.Note)), f.Paint(theme.Key, item.Key), inner.W-2)
	}))
	hints := []draw.Hint{{Key: "Enter", Does: "choose"}, {Key: "↑↓", Does: "move"}, {Key: "Esc", Does: "cancel"}}
	if p.done != nil {
		hints = append([]draw.Hint{{Key: "Space", Does: "tick"}, {Key: "Enter", Does: "set"}}, hints[1:]...)
	}
	return View{Box: box(inner, p.title, "", rows), Hints: hints}
}
