// Package shopsite is a small made-up shop on loopback, for tests, demos and benchmarks. It remembers what it receives.
package shopsite

import (
	_ "embed"
	"fmt"
	"html/template"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed pages.html
var pagesSource string

// Site is an http.Handler.
type Site struct {
	pages    *template.Template
	mu       sync.Mutex
	received []string
}

// New returns a site that has received nothing.
func New() *Site { return &Site{pages: template.Must(template.New("").Parse(pagesSource))} }

// Received lists each request as "METHOD host/path", followed for a POST by its fields, sorted, as " name=value".
func (s *Site) Received() []string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.received)
}

type pageData struct {
	Fields map[string]string
	Rows   []struct{}
}

func (s *Site) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	data := pageData{Fields: fieldsOf(r)}
	host, _, _ := strings.Cut(r.Host, ":")
	var posted []string
	for name, value := range data.Fields {
		if r.Method == http.MethodPost {
			posted = append(posted, fmt.Sprintf(" %s=%s", name, value))
		}
	}
	slices.Sort(posted)
	s.mu.Lock()
	s.received = append(s.received, r.Method+" "+host+r.URL.Path+strings.Join(posted, ""))
	s.mu.Unlock()

	rows, _ := strconv.Atoi(data.Fields["rows"])
	data.Rows = make([]struct{}, max(0, min(rows, 50_000)))
	switch page := s.pages.Lookup(r.Method + " " + r.URL.Path); {
	case r.URL.Path == "/redirect":
		http.Redirect(w, r, data.Fields["to"], http.StatusFound)
	case r.URL.Path == "/favicon.ico":
		w.WriteHeader(http.StatusNoContent)
	case page == nil:
		http.NotFound(w, r)
	default:
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		_ = page.Execute(w, data) // fails only when the browser has gone
	}
}

// fieldsOf gives an uploaded file as its name and its content.
func fieldsOf(r *http.Request) map[string]string {
	fields := map[string]string{}
	_ = r.ParseMultipartForm(1 << 20) // which also parses a plain form
	for name := range r.Form {
		fields[name] = r.FormValue(name)
	}
	if file, header, err := r.FormFile("artwork"); err == nil {
		content, _ := io.ReadAll(file)
		fields["artwork"] = header.Filename + ":" + string(content)
	}
	return fields
}
