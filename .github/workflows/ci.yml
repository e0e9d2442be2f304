name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    # Debian, because Ubuntu's Chromium is a snap. The tests need an init that reaps the browsers they stop.
    container:
      image: golang:1.26-bookworm
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$PWD"
      - run: .ci/run

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: brew install asciinema ffmpeg tmux
      # The tests load the extension with a flag that the ordinary Google Chrome ignores.
      - name: Install Chrome for Testing
        run: |
          installed=$(npx --yes @puppeteer/browsers@2 install chrome@stable --path "$RUNNER_TEMP")
          echo "CIC_BROWSER=${installed#* }" >>"$GITHUB_ENV"
      - run: make test

  windows:
    runs-on: windows-latest
    timeout-minutes: 30
    env:
      CIC_EXE: ${{ github.workspace }}\bin\cic.exe
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: choco install ffmpeg --no-progress
      - run: go build -o bin/cic.exe ./cmd/cic
      - run: go test -tags scratch ./...

  release:
    if: github.ref_type == 'tag'
    needs: [linux, macos, windows]
    runs-on: ubuntu-latest
    timeout-minutes: 20
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - run: make dist VERSION="$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" dist/*.{tar.gz,zip,deb} dist/SHA256SUMS --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
