//go:build unix && apps

// Package apps runs real web applications on loopback, from the directory that .ci/apps fills.
package apps

import (
	_ "embed"
	"html/template"
	"net/http"
)

//go:embed pages.html
var pagesSource string

// Static serves Python's manual under /python/, npm's packages under /node_modules/, and pages that use them:
// /quill, /prosemirror, /codemirror, /monaco and /swagger.
func Static(installed string) http.Handler {
	pages := template.Must(template.New("").Parse(pagesSource))
	files := http.FileServer(http.Dir(installed))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		page := pages.Lookup(r.URL.Path)
		if page == nil {
			files.ServeHTTP(w, r)
			return
		}
		if err := page.Execute(w, nil); err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
		}
	})
}
