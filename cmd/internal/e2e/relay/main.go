// Command relay is the child process of a scripted bridge. It joins its stdio to the Unix socket named by its first
// argument, so that the test at the other end decides every byte. It exits when either side ends.
package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"os"
)

func main() {
	conn, err := net.Dial("unix", os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	_, _ = fmt.Fprintln(conn, os.Getpid())
	fmt.Fprintln(os.Stderr, "relay started")
	go func() {
		_, _ = io.Copy(conn, os.Stdin)
		os.Exit(0)
	}()
	_, _ = io.Copy(os.Stdout, conn)
	os.Exit(7)
}
