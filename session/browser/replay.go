package browser

// Replay is what a call needs beside its arguments to mean the same thing another day.
type Replay struct {
	// Opens is set for the call that loaded a page into a new tab, and is the id that the tab had.
	Opens int64 `json:"opens,omitempty"`
	// Page is the origin and path that the tab showed, for a tab that the recorded calls did not open.
	Page string `json:"page,omitempty"`
	// Element describes what the call's ref stood for.
	Element *Locator `json:"element,omitempty"`
	// Selector stands for the ref of a place that is no control, and StartSelector for where a drag began.
	Selector      string `json:"selector,omitempty"`
	StartSelector string `json:"startSelector,omitempty"`
}

// Locator names an element by what a person sees of it.
type Locator struct {
	Role string `json:"role"`
	Name string `json:"name"`
	// Index counts the earlier elements of the same role and name.
	Index int `json:"index,omitempty"`
}

// Locate describes the element with that ref, or returns nil.
func (p Page) Locate(ref string) *Locator {
	earlier := map[Locator]int{}
	for _, e := range p.Elements {
		like := Locator{Role: e.Role, Name: e.Name}
		if e.Ref == ref && ref != "" {
			return &Locator{e.Role, e.Name, earlier[like]}
		}
		earlier[like]++
	}
	return nil
}

// Find returns the ref of the element that the locator describes, or "".
func (p Page) Find(l Locator) string {
	for _, e := range p.Elements {
		if e.Role == l.Role && e.Name == l.Name {
			l.Index--
			if l.Index < 0 {
				return e.Ref
			}
		}
	}
	return ""
}
