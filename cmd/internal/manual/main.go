// Command manual prints cic's manual page, for the release build.
package main

import (
	"fmt"

	"cic/cmd/internal/cli"
	_ "cic/cmd/internal/earlyinit"
)

func main() { fmt.Print(cli.Manual()) }
