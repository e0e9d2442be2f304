package element

import "testing"

func TestNumbersStepWithinTheirLimits(t *testing.T) {
	for _, test := range []struct {
		Range
		from      string
		direction int
		want      string
	}{
		{Range{}, "", 1, "1"},
		{Range{Step: "0.1"}, "0.2", 1, "0.3"},
		{Range{Min: "5", Max: "9", Step: "3"}, "8", 1, "9"},
		{Range{Step: "any"}.Slider(), "0", -1, "0"},
	} {
		if got := test.Add(test.from, test.direction); got != test.want {
			t.Errorf("%+v gave %s", test, got)
		}
	}
}

func TestTimesStepAtTheCursor(t *testing.T) {
	for _, test := range []struct {
		kind, from string
		cursor     int
		want       string
	}{
		{"date", "2024-01-31", 10, "2024-02-01"},
		{"date", "2024-01-31", 6, "2024-02-29"},
		{"date", "2024-02-29", 0, "2025-02-28"},
		{"time", "23:59", 5, "00:00"},
		{"time", "10:20:30", 8, "10:20:31"},
		{"datetime-local", "2024-01-31T10:20", 12, "2024-01-31T11:20"},
	} {
		if got := StepTime(test.kind, test.from, test.cursor, 1); got != test.want {
			t.Errorf("%+v gave %s", test, got)
		}
	}
	if CheckTime("date", "2023-02-29") == nil || CheckTime("date", "") != nil {
		t.Error("a wrong date was taken, or an empty one refused")
	}
}
