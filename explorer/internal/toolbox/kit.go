package toolbox

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/cairn/cairn/explorer/internal/config/plan"
)

var (
	//go:embed instructions.md
	instructions string
	//go:embed bare.md
	bareInstructions string
)

// bareTools are those that no play can do without, as they are described where there are no others.
var bareTools = map[string]string{
	"look":    "The world's rules and the latest turn. Costs no turn.",
	"act":     "Take up to 256 actions, in order. Add what you expect, as in \"north => Kitchen\", and it stops at the first miss.",
	"end_run": "End this run, and get the next one's opening.",
}

// Kit is what one session gives its player.
type Kit struct {
	Instructions string
	Tools        []Tool
}

// KitFor is all the tools but those that a plan withholds. The instructions name no other.
func KitFor(p *plan.Plan) Kit {
	k := Kit{Instructions: instructions}
	if p.Bare {
		k.Instructions = bareInstructions
	}
	for _, t := range Tools() {
		if p.Bare {
			t.Description = bareTools[t.Name]
		}
		if t.Description != "" && !slices.Contains(p.Without, t.Name) {
			k.Tools = append(k.Tools, t)
			continue
		}
		lines := slices.Collect(strings.Lines(k.Instructions))
		lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "`"+t.Name+"`") })
		k.Instructions = strings.Join(lines, "")
	}
	return k
}

// Find gives the tool of a name, or an error that lists them.
func (k Kit) Find(name string) (Tool, error) {
	var names []string
	for _, t := range k.Tools {
		if t.Name == name {
			return t, nil
		}
		names = append(names, t.Name)
	}
	return Tool{}, fmt.Errorf("there is no tool %.40q; the tools are %s", name, strings.Join(names, ", "))
}

func (k Kit) has(name string) bool {
	_, withheld := k.Find(name)
	return withheld == nil
}

// Whole is the kit of a session that withholds nothing.
func Whole() Kit { return KitFor(&plan.Plan{}) }

// CanWithhold says why a session can't do without a tool, or returns nil.
func CanWithhold(name string) error {
	if bareTools[name] != "" {
		return fmt.Errorf("nobody can play without %s", name)
	}
	_, err := Whole().Find(name)
	return err
}
