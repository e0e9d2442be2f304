// Command cic is a terminal cockpit for a real Chrome.
package main

import (
	"os"

	"cic/cmd/internal/cli"
	_ "cic/cmd/internal/earlyinit"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
