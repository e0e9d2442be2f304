// Command libraries does nothing but start, with the libraries of the cockpit and of the PDF reader.
package main

import (
	_ "github.com/charmbracelet/bubbles/textinput"
	_ "github.com/klippa-app/go-pdfium/webassembly"

	_ "cic/cmd/internal/earlyinit"
)

func main() {}
