version: "2"

linters:
  default: standard
  enable:
    - depguard
    - errorlint
    - gocritic
    - misspell
    - nilerr
    - revive
    - unconvert
    - unparam
    - usetesting
  settings:
    depguard:
      rules:
        root:
          files: ["**/explorer/**", "!$test"]
          deny:
            - pkg: github.com/cairn/cairn/plugins/domains
              desc: the root knows no domain
            - pkg: github.com/cairn/cairn/plugins/players
              desc: the root reaches players only over gRPC
            - pkg: github.com/cairn/cairn/plugins/helpers
              desc: the root reaches helpers only over gRPC
        plugins:
          files: ["**/plugins/**"]
          deny:
            - pkg: github.com/cairn/cairn/explorer
              desc: bundled plugins use the same SDK as anyone else's
            - pkg: github.com/sashabaranov/go-openai
              desc: plugins don't call models; they return a question
  exclusions:
    presets: [std-error-handling]

formatters:
  enable: [gofmt, goimports]
