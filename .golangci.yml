version: "2"
run:
  allow-parallel-runners: true
  build-tags: [peers, soak, apps, wpt, web]
linters:
  default: standard
  enable: [errorlint, misspell, nilerr, unconvert, unparam, usestdlibvars, wastedassign]
  exclusions:
    presets: [std-error-handling]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
