// Package logs is the form in which the built-in host gives a tab's console and network logs to cic itself.
package logs

import "time"

// Feed is a part of a log, oldest first. Ids count up from 1.
type Feed[T Message | Request] struct {
	Entries []T `json:"entries"`
	// Oldest is the id of the first entry that the log still has, or else of the next to come.
	Oldest int `json:"oldest"`
}

// Message is a call of the console, or an uncaught exception.
type Message struct {
	ID    int       `json:"id"`
	Time  time.Time `json:"time"`
	Level string    `json:"level"`
	Text  string    `json:"text"`
	// Place is the script's address, line and column.
	Place  string `json:"place"`
	Failed bool   `json:"failed"`
	// Gap marks cic's own word that lines are missing.
	Gap bool `json:"gap,omitempty"`
}

// Request is one exchange. Each hop of a redirect is one.
type Request struct {
	ID     int       `json:"id"`
	Time   time.Time `json:"time"`
	Method string    `json:"method"`
	URL    string    `json:"url"`
	Type   string    `json:"type"`
	// Status is 0 without an answer, and Failure is then the browser's reason, if it has given up.
	Status       int    `json:"status"`
	Failure      string `json:"failure"`
	Failed       bool   `json:"failed"`
	Done         bool   `json:"done"`
	Bytes        int    `json:"bytes"`
	Milliseconds int64  `json:"ms"`
}
