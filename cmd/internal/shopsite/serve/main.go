// Command serve puts the made-up shop on a loopback port, for trying cic by hand.
package main

import (
	"flag"
	"log"
	"net/http"

	"cic/cmd/internal/shopsite"
)

func main() {
	port := flag.String("port", "8421", "the port to listen on")
	flag.Parse()
	log.Printf("http://shop.localhost:%s/", *port)
	log.Fatal(http.ListenAndServe("127.0.0.1:"+*port, shopsite.New()))
}
