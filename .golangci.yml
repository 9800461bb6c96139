version: "2"
linters:
  default: standard
  enable: [copyloopvar, errorlint, gocritic, intrange, nilerr, revive, unconvert, unparam, usetesting]
  exclusions:
    presets: [std-error-handling]
    rules:
      # avo's instructions are meant to be dot-imported.
      - {path: '(^|/)gen/', text: 'dot.imports'}
formatters:
  enable: [gofmt]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
