//go:build unix && apps

package apps

import (
	"context"
	"embed"
	"fmt"
	"io/fs"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

//go:embed all:homes
var homes embed.FS

// Server is a running application with data of its own, in Home.
type Server struct {
	// URL is its first page.
	URL, Home string
	installed string
	process   *exec.Cmd
}

// Starter starts an application from the directory that .ci/apps fills.
type Starter func(ctx context.Context, installed string) (*Server, error)

// StartDjango starts Django's admin for a small shop. User and Password sign in to it.
func StartDjango(ctx context.Context, installed string) (*Server, error) {
	return start(ctx, installed, "django", "/admin/", "python", "serve.py", "PORT", User, Password)
}

// StartJupyter starts JupyterLab on a folder "work", with a notebook and two text files.
func StartJupyter(ctx context.Context, installed string) (*Server, error) {
	return start(ctx, installed, "jupyter", "/lab", "jupyter-lab", "--config=config.json", "--port=PORT")
}

// StartNodeRED starts Node-RED with no flow. Its flows are in flows.json.
func StartNodeRED(ctx context.Context, installed string) (*Server, error) {
	red := filepath.Join(installed, "node-red", "node_modules", "node-red", "red.js")
	return start(ctx, installed, "node-red", "/", "node", red, "--userDir", ".", "--settings", "./settings.json", "--port", "PORT")
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	defer listener.Close()
	return listener.Addr().(*net.TCPAddr).Port, nil
}

// start runs a command in a copy of a folder of homes, with a free port for PORT, and waits until its page answers.
func start(ctx context.Context, installed, name, page string, command ...string) (s *Server, err error) {
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	s = &Server{URL: fmt.Sprint("http://127.0.0.1:", port, page), installed: installed}
	if s.Home, err = os.MkdirTemp("", "cic-"+name); err != nil {
		return nil, err
	}
	files, _ := fs.Sub(homes, "homes/"+name) // the path is well formed
	for i := range command {
		command[i] = strings.ReplaceAll(command[i], "PORT", fmt.Sprint(port))
	}
	var output strings.Builder
	s.process = s.Command(context.WithoutCancel(ctx), command...)
	s.process.Stdout, s.process.Stderr = &output, &output
	if err = os.CopyFS(s.Home, files); err == nil {
		err = s.process.Start()
	}
	if err == nil {
		err = s.await(ctx)
	}
	if err != nil {
		s.Close()
		return nil, fmt.Errorf("cannot start %s: %w\n%s", name, err, output.String())
	}
	return s, nil
}

// Command is a program to run in the application's home, with its Python on the path.
func (s *Server) Command(ctx context.Context, args ...string) *exec.Cmd {
	path := "PATH=" + filepath.Join(s.installed, "jupyter", "bin") + ":" + os.Getenv("PATH")
	cmd := exec.CommandContext(ctx, "env", append([]string{path}, args...)...)
	cmd.Dir, cmd.Env, cmd.SysProcAttr = s.Home, []string{"HOME=" + s.Home}, &syscall.SysProcAttr{Setpgid: true}
	return cmd
}

func (s *Server) await(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, s.URL, nil)
	if err != nil {
		return err
	}
	for tick := time.Tick(100 * time.Millisecond); ctx.Err() == nil; <-tick {
		if response, err := http.DefaultClient.Do(request); err == nil {
			response.Body.Close()
			if response.StatusCode == http.StatusOK {
				return nil
			}
		}
	}
	return ctx.Err()
}

// Close stops the application and removes its data.
func (s *Server) Close() {
	if s.process.Process != nil {
		_ = syscall.Kill(-s.process.Process.Pid, syscall.SIGTERM) // JupyterLab then ends its kernels
		_ = s.process.Wait()
	}
	_ = os.RemoveAll(s.Home)
}
