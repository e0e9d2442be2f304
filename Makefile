PKG ?= ./...
LINT = go tool -modfile=.ci/lint.mod golangci-lint

.PHONY: build run test lint lint-go lint-js browser docs

build:
	go build -o bin/cic ./cmd/cic

run: browser build
	@bin/cic

# The tests of the binary build it themselves, which Go's test cache cannot see.
test: browser
	go test -race -count=1 $(PKG)

lint: lint-go lint-js

lint-go:
	@unformatted=$$(gofmt -l cmd ui session adopt snss demo 2>/dev/null); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet $(PKG)
	$(LINT) run $(PKG)

lint-js:
	.ci/lint-js

browser:
	@.ci/need-browser

# Rewrites the generated reference pages.
docs:
	UPDATE_DOCS=1 go test -count=1 -run 'Doc|Reference' ./...
