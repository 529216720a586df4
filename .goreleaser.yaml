# Archives for Linux and macOS: goreleaser release --snapshot --clean
version: 2
project_name: cairn

env:
  - CGO_ENABLED=0

before:
  hooks:
    - mkdir -p .completions
    - sh -c 'go run -trimpath ./cmd/cairn completion bash > .completions/cairn.bash'
    - sh -c 'go run -trimpath ./cmd/cairn completion zsh > .completions/_cairn'
    - sh -c 'go run -trimpath ./cmd/cairn completion fish > .completions/cairn.fish'

builds:
  - &build
    id: cairn
    main: ./cmd/cairn
    goos: [linux, darwin]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true]
    ldflags: ["-s -w -X {{ .ModulePath }}/explorer/cli.release=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: cairn-temporal
    dir: cmd/cairn-temporal
    main: .
    binary: cairn-temporal
    ldflags: [-s -w]

archives:
  - id: cairn
    ids: [cairn]
    name_template: "cairn_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    files:
      - README.md
      - CHANGELOG.md
      - docs/*.*
      - docs/guides/*
      # The binary holds these too. They are here to read and to copy.
      - playbooks/*.yaml
      - playbooks/prompts/*
      - {src: .completions/*, dst: completions, strip_parent: true}
  - id: cairn-temporal
    ids: [cairn-temporal]
    name_template: "cairn-temporal_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    wrap_in_directory: true
    files: [docs/bench.md]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
