// Package playbooks holds the bundled playbooks and prompt files.
package playbooks

import "embed"

// Files holds NAME.yaml for each playbook, and prompts/SLOT.md for each slot.
//
//go:embed *.yaml prompts/*.md
var Files embed.FS
