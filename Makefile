PKG ?= ./...
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
STAMP = -X cic/cmd/internal/cli.version=$(VERSION)
LINT = go tool -modfile=.ci/lint.mod golangci-lint
QUICK = go test -short -vet=off -p 4 -parallel 6 -timeout 5m $(TESTFLAGS)

.PHONY: build run test quick lint lint-go lint-dead lint-js lint-release windows browser docs interop apps characters wpt web bench soak fuzz dist asciinema xvfb ffmpeg tesseract terminals demos

# Without cgo the binary is static, and starts a millisecond sooner.
build:
	CGO_ENABLED=0 go build -ldflags '$(STAMP)' -o bin/cic ./cmd/cic

run: browser build
	@bin/cic

# The tests of the binary build it themselves, which Go's test cache cannot see. CI adds TESTFLAGS=-race.
test: browser asciinema xvfb ffmpeg tesseract terminals
	go test -vet=off -count=1 -timeout 30m $(TESTFLAGS) $(PKG)

# The tests that need no browser. Many wait for a child or a timer, so more run at once than there are cores.
quick: asciinema ffmpeg terminals
	$(QUICK) $$(go list ./... | grep -v '/e2e$$')
	$(QUICK) -count=1 ./cmd/internal/e2e

# Runs the tests of the Windows build under Wine.
windows:
	.ci/windows $(PKG)

lint: lint-go lint-dead lint-js lint-release

lint-go:
	@unformatted=$$(gofmt -l cmd ui session adopt snss demo 2>/dev/null); test -z "$$unformatted" || { echo "gofmt would change: $$unformatted"; exit 1; }
	go vet -tags peers,soak,apps,wpt,web $(PKG)
	GOOS=windows go vet -tags scratch $(PKG)
	GOOS=darwin go vet $(PKG)
	go build -modfile=.ci/lint.mod -o bin/firsterror ./.ci/firsterror
	go vet -vettool=bin/firsterror -tags peers,soak,apps,wpt,web $(PKG)
	$(LINT) run $(PKG)

# Refuses a function that neither a program nor a test can reach.
lint-dead:
	@dead=$$(go tool -modfile=.ci/lint.mod deadcode -test -tags peers,soak,apps,wpt,web ./...) && test -z "$$dead" || { echo "$$dead"; exit 1; }

lint-js:
	.ci/lint-js

lint-release:
	.ci/lint-release

browser:
	@.ci/need-browser

# Tests against the real Claude Code, Playwright MCP, Chrome DevTools MCP, server-everything and editors, from npm, and
# MCP's conformance suite, which needs a newer Node than Debian's.
interop: browser
	test -x bin/peers/node/bin/node || micromamba create --yes --quiet --prefix "$$PWD/bin/peers/node" --channel conda-forge 'nodejs>=24'
	CIC_PEERS=$$(.ci/peers) go test -count=1 -timeout 30m -tags peers -run Interop -v ./cmd/internal/e2e ./session/builtin

# Tests against real web applications: Gitea, Python's manual, four editors and more.
apps: browser
	apps=$$(.ci/apps) && CIC_APPS=$$apps go test -count=1 -tags apps -run '^TestApps' -v ./cmd/internal/e2e

# Checks accessible names against a copy of web-platform-tests, whose folder CIC_WPT names.
wpt: browser
	CIC_WPT=$(abspath $(CIC_WPT)) go test -count=1 -tags wpt -run WebPlatform -v ./session/builtin

# Counts the words that are lost or wrongly shown on saved sites. WEB is an archive of a folder "web", with one folder for each.
WEB ?= ../shared/data/web.tar.xz
web: browser
	mkdir -p bin && tar -xf '$(WEB)' -C bin
	CIC_WEB=$(abspath bin/web) go test -count=1 -tags web -run '^TestWeb' -v ./ui/internal/document/layout

# Counts the characters that an agent needs for a journey through Gitea, with cic and with its peers.
characters: browser
	apps=$$(.ci/apps) && CIC_APPS=$$apps CIC_PEERS=$$(.ci/peers) go test -count=1 -tags apps,peers -run '^TestCharacters' -v ./cmd/internal/e2e

# Measures the figures of docs/performance.md, one package at a time. BENCH narrows it.
BENCH ?= .
bench: browser
	CIC_PEERS=$$(.ci/peers) CIC_APPS=$$(.ci/apps) go test -p 1 -tags peers,apps -timeout 30m -run '^$$' -bench '$(BENCH)' $(BENCHFLAGS) $(PKG)

soak: browser
	go test -count=1 -tags soak -timeout 30m -run Soak -v ./...

FUZZTIME ?= 20s
fuzz:
	.ci/fuzz $(FUZZTIME) $(PKG)

dist:
	.ci/dist '$(VERSION)'

# Rewrites the generated reference pages.
docs:
	UPDATE_DOCS=1 go test -count=1 -run 'Doc|Reference' ./...

xvfb:
	@.ci/need-xvfb

ffmpeg:
	@.ci/need-ffmpeg

tesseract:
	@.ci/need-tesseract

terminals:
	@.ci/need-terminals

asciinema:
	@.ci/need-asciinema

# Records docs/demos/*.gif from their tapes, in the sandbox of the test that plays them.
demos: browser
	apps=$$(.ci/apps) && CIC_APPS=$$apps UPDATE_DEMOS=1 go test -count=1 -parallel 1 -tags apps -run '^TestDemoTapes|^TestAppsTour' ./cmd/internal/e2e
