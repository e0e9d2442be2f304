// Command cic is a terminal cockpit for a real Chrome.
package main

import (
	"os"

	"cic/cmd/internal/cli"
	_ "cic/cmd/internal/earlyinit"
	"cic/session/builtin"
)

func main() {
	exit, startedByBridge := builtin.Main(os.Args[1:])
	if !startedByBridge {
		exit = cli.Main(os.Args[1:])
	}
	os.Exit(exit)
}
