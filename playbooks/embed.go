// Package playbooks holds the bundled playbooks, prompt files and benchmarks.
package playbooks

import "embed"

// Files holds NAME.yaml for each playbook, prompts/SLOT.md for each slot, and the benchmarks.
//
//go:embed *.yaml prompts/*.md benchmarks
var Files embed.FS
