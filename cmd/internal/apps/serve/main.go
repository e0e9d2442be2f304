//go:build unix && apps

// Command serve runs the applications of `make apps` until it is interrupted, to try them by hand:
//
//	go run -tags apps ./cmd/internal/apps/serve "$(.ci/apps)"
package main

import (
	"context"
	"fmt"
	"log"
	"net/http/httptest"
	"os"
	"os/signal"
	"syscall"

	"cic/cmd/internal/apps"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("name the directory that .ci/apps prints")
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	gitea, err := apps.StartGitea(ctx, os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	defer gitea.Close()
	for name, start := range map[string]apps.Starter{"Django's admin": apps.StartDjango, "JupyterLab": apps.StartJupyter, "Node-RED": apps.StartNodeRED} {
		server, err := start(ctx, os.Args[1])
		if err != nil {
			log.Print(err)
			return
		}
		defer server.Close()
		fmt.Printf("%s: %s\n", name, server.URL)
	}
	static := httptest.NewServer(apps.Static(os.Args[1]))
	defer static.Close()
	fmt.Printf("Gitea: %s (%s, %s)\nThe rest: %s/python/\n", gitea.URL, apps.User, apps.Password, static.URL)
	<-ctx.Done()
}
