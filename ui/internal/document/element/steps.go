package element

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// Range is the limits of a slider or a number, as the page wrote them. Any may be empty.
type Range struct{ Min, Max, Step string }

// Slider fills in the limits that a browser gives a slider which names none.
func (r Range) Slider() Range { return Range{cmp.Or(r.Min, "0"), cmp.Or(r.Max, "100"), r.Step} }

func number(text string, otherwise float64) float64 {
	if value, err := strconv.ParseFloat(text, 64); err == nil && !math.IsNaN(value) && !math.IsInf(value, 0) {
		return value
	}
	return otherwise
}

func decimals(text string) int {
	_, fraction, _ := strings.Cut(text, ".")
	return len(fraction)
}

// Add moves a number by one step, within the limits.
func (r Range) Add(text string, direction int) string {
	value := number(text, number(r.Min, 0)) + float64(direction)*number(r.Step, 1)
	value = max(number(r.Min, math.Inf(-1)), min(value, number(r.Max, math.Inf(1))))
	return strconv.FormatFloat(value, 'f', max(decimals(r.Step), decimals(r.Min), decimals(text)), 64)
}

// Bar draws a slider's value between its limits.
func (r Range) Bar(text string) string {
	const cells = 24
	low, high := number(r.Min, 0), number(r.Max, 100)
	at := 0
	if share := (number(text, low) - low) / (high - low); high > low && share > 0 {
		at = int(math.Round(min(share, 1) * cells))
	}
	return fmt.Sprintf("%g %s●%s %g", low, strings.Repeat("━", at), strings.Repeat("─", cells-at), high)
}

// timeLayout gives the form of each type of input that holds a time.
func timeLayout(inputType, text string) string {
	layout := map[string]string{"date": "2006-01-02", "month": "2006-01", "time": "15:04", "datetime-local": "2006-01-02T15:04"}[inputType]
	if strings.Count(text, ":") == 2 {
		layout += ":05"
	}
	return layout
}

// HoldsTime reports whether an input of that type holds a date or a time that StepTime can change.
func HoldsTime(inputType string) bool { return timeLayout(inputType, "") != "" }

// CheckTime says what is wrong with a date or a time. An empty one is fine.
func CheckTime(inputType, text string) error {
	layout := timeLayout(inputType, text)
	if _, err := time.Parse(layout, text); err != nil && text != "" {
		return fmt.Errorf("that is no %s; write it like %s", strings.TrimSuffix(inputType, "-local"), time.Now().Format(layout))
	}
	return nil
}

// Weekday names the day of a date, and is empty for anything else.
func Weekday(inputType, text string) string {
	if at, err := time.Parse(timeLayout(inputType, text), text); err == nil && strings.HasPrefix(inputType, "date") {
		return at.Format("Monday 2 January 2006")
	}
	return ""
}

// StepTime changes the part of a date or a time that the cursor is in. Text that is neither becomes the present moment.
func StepTime(inputType, text string, cursor, direction int) string {
	layout := timeLayout(inputType, text)
	at, err := time.Parse(layout, text)
	if err != nil {
		return time.Now().Format(layout)
	}
	isMark := func(r rune) bool { return r < '0' || r > '9' }
	parts := strings.FieldsFunc(layout, isMark)
	before := len(strings.Map(func(r rune) rune {
		if isMark(r) {
			return r
		}
		return -1
	}, text[:min(cursor, len(text))]))
	switch parts[min(before, len(parts)-1)] {
	case "2006":
		at = addMonths(at, 12*direction)
	case "01":
		at = addMonths(at, direction)
	case "02":
		at = at.AddDate(0, 0, direction)
	case "15":
		at = at.Add(time.Duration(direction) * time.Hour)
	case "04":
		at = at.Add(time.Duration(direction) * time.Minute)
	default:
		at = at.Add(time.Duration(direction) * time.Second)
	}
	return at.Format(layout)
}

// addMonths ends on the month's last day where that has too few, and does not run over into the next.
func addMonths(at time.Time, months int) time.Time {
	moved := at.AddDate(0, months, 0)
	if moved.Day() != at.Day() {
		return moved.AddDate(0, 0, -moved.Day())
	}
	return moved
}
