version: "2"
linters:
  default: standard
  enable:
    - errorlint
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - wastedassign
  exclusions:
    presets:
      - std-error-handling
formatters:
  enable:
    - goimports
  settings:
    goimports:
      local-prefixes:
        - github.com/kiroify
issues:
  max-same-issues: 0
  max-issues-per-linter: 0
