//go:build unix && apps

package apps

import (
	"context"
	"crypto/sha1"
	"fmt"
	"net/http"
	"strings"
)

const readme = "# Kettle\n\nA small library that **boils water**, and stops when it should. See [the manual](docs/manual.md) for `boil()` and the rest.\n\n" +
	"## Use\n\n```go\nk := kettle.New()\nk.Boil()\n```\n\n1. Fill it.\n2. Switch it on.\n\n> Never run it dry.\n"

const source = `package kettle

// Kettle heats water.
type Kettle struct {
	Degrees int
}

// Boil heats until the water boils.
func (k *Kettle) Boil() string {
	for k.Degrees < 92 {
		k.Degrees++
	}
	return "ready"
}
`

const report = "Seen twice. See #1 and the `Boil()` loop.\n\n| Height | Stops at |\n|---|--:|\n| 0 m | 100 |\n| 2,000 m | 92 |\n\n- [x] Reproduce it\n- [ ] Mend it\n"

// seed fills the repository. Its last commit changes a line of kettle.go.
func (g *Gitea) seed(ctx context.Context) (err error) {
	type object = map[string]any
	const repo = "/repos/" + User + "/kettle"
	send := func(method, path string, body object) {
		if err == nil {
			_, err = g.API(ctx, method, path, body)
		}
	}
	send(http.MethodPost, "/user/repos", object{"name": "kettle", "description": "Boils water, and stops when it should", "default_branch": "main"})
	for _, file := range [][3]string{
		{"README.md", readme, "Describe the library"},
		{"docs/manual.md", "# Manual\n", "Start a manual"},
		{"kettle.go", source, "Add the kettle"},
	} {
		send(http.MethodPost, repo+"/contents/"+file[0], object{"content": []byte(file[1]), "message": file[2]})
	}
	blob := fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(source), source)))
	send(http.MethodPut, repo+"/contents/kettle.go", object{"content": []byte(strings.Replace(source, "92", "100", 1)), "message": "Boil to 100 degrees", "sha": blob})

	for _, label := range [][2]string{{"bug", "#ee0701"}, {"enhancement", "#84b6eb"}, {"help wanted", "#128a0c"}} {
		send(http.MethodPost, repo+"/labels", object{"name": label[0], "color": label[1]})
	}
	send(http.MethodPost, repo+"/issues", object{"title": "The lid rattles", "body": "Only when it is full."})
	send(http.MethodPost, repo+"/issues", object{"title": "Add a keep-warm timer", "labels": []int{2, 3}})
	send(http.MethodPost, repo+"/issues", object{"title": "Boil stops at 92 degrees above 2,000 m", "body": report, "labels": []int{1}})
	send(http.MethodPost, repo+"/issues/3/comments", object{"body": "Water boils sooner up there, so this is ~~a bug~~ *physics*."})
	return err
}
