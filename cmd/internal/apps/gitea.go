//go:build unix && apps

package apps

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// The account that Gitea is given. It owns the repository "kettle".
const (
	User     = "demo"
	Password = "kettle-demo-1"
)

// nobody is the user that Gitea runs as in place of root, which it refuses.
const nobody = 65534

// Gitea is a running server with data of its own.
type Gitea struct {
	// URL has no slash at its end.
	URL             string
	installed, home string
	server          *exec.Cmd
}

// StartGitea starts a server on a free port, and fills it with a repository, its history, and issues with labels.
func StartGitea(ctx context.Context, installed string) (*Gitea, error) {
	home, err := os.MkdirTemp("", "cic-gitea")
	if err != nil {
		return nil, err
	}
	g := &Gitea{installed: installed, home: home}
	for _, step := range []func(context.Context) error{g.configure, g.start, g.seed} {
		if err := step(ctx); err != nil {
			g.Close()
			return nil, fmt.Errorf("cannot start Gitea: %w", err)
		}
	}
	return g, nil
}

// Close stops the server and removes its data.
func (g *Gitea) Close() {
	if g.server != nil && g.server.Process != nil {
		_ = syscall.Kill(-g.server.Process.Pid, syscall.SIGKILL)
		_ = g.server.Wait()
	}
	_ = os.RemoveAll(g.home)
}

func (g *Gitea) command(ctx context.Context, args ...string) *exec.Cmd {
	programs := filepath.Join(g.installed, "gitea", "bin")
	cmd := exec.CommandContext(ctx, filepath.Join(programs, "gitea"), append(args, "--config", filepath.Join(g.home, "app.ini"))...)
	cmd.Dir, cmd.Env = g.home, []string{"HOME=" + g.home, "USER=gitea", "GITEA_WORK_DIR=" + g.home, "PATH=" + programs + ":/usr/bin:/bin"}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if os.Geteuid() == 0 {
		cmd.SysProcAttr.Credential = &syscall.Credential{Uid: nobody, Gid: nobody}
	}
	return cmd
}

const settings = `APP_NAME = Gitea
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = %d
ROOT_URL = %s/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
[log]
LEVEL = Error
`

func (g *Gitea) configure(ctx context.Context) error {
	port, err := freePort()
	if err != nil {
		return err
	}
	g.URL = fmt.Sprint("http://127.0.0.1:", port)
	config := filepath.Join(g.home, "app.ini")
	err = os.WriteFile(config, fmt.Appendf(nil, settings, port, g.URL), 0o600)
	if err == nil && os.Geteuid() == 0 {
		err = errors.Join(os.Chown(g.home, nobody, nobody), os.Chown(config, nobody, nobody))
	}
	if err != nil {
		return err
	}
	for _, args := range [][]string{
		{"migrate"},
		{"admin", "user", "create", "--admin", "--username", User, "--password", Password, "--email", "demo@example.com", "--must-change-password=false"},
	} {
		if out, err := g.command(ctx, args...).CombinedOutput(); err != nil {
			return fmt.Errorf("gitea %s: %w\n%s", args[0], err, out)
		}
	}
	return nil
}

func (g *Gitea) start(ctx context.Context) error {
	g.server = g.command(context.WithoutCancel(ctx), "web")
	g.server.Stderr = os.Stderr
	if err := g.server.Start(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	for tick := time.Tick(50 * time.Millisecond); ; <-tick {
		_, err := g.API(ctx, http.MethodGet, "/version", nil)
		if err == nil || ctx.Err() != nil {
			return err
		}
	}
}

// API calls Gitea's own interface as the user, with a path such as "/repos/demo/kettle/issues".
func (g *Gitea) API(ctx context.Context, method, path string, body map[string]any) ([]byte, error) {
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, method, g.URL+"/api/v1"+path, bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	request.SetBasicAuth(User, Password)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusBadRequest {
		err = fmt.Errorf("%s %s: %s: %s", method, path, response.Status, reply)
	}
	return reply, err
}
