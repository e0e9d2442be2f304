# Shared by the demos. It needs the shop, `go run ./cmd/internal/fixtures/shopsite/serve`, and CIC_BRIDGE=private.
Require cic
Set Columns 130
Set Rows 28
Set Title "cic"
Set WaitTimeout 40s
Set TypingSpeed 70ms
