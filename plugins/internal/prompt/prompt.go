// Package prompt turns prompt files into questions, and models' replies into something usable.
//
// A prompt file has two parts, each under a heading on a line of its own, and each a
// [text/template]. Whatever comes before the first heading is a comment.
//
//	# Instructions
//	The statement of the role.
//
//	# Message
//	What was lived: {{.turns}}
package prompt

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"text/template"
	"text/template/parse"

	"github.com/cairn/cairn/plugins/sdk"
)

const (
	instructionsHeading = "# Instructions"
	messageHeading      = "# Message"
)

// Render fills in a prompt file, given as its text. The question has one message, from the user.
// A variable that data lacks is an error, even in a branch that isn't taken. Templates can call
// join, which is [strings.Join].
func Render(file string, data map[string]any) (*sdk.Question, error) {
	lines := strings.Split(strings.TrimPrefix(file, "\uFEFF"), "\n")
	first, second := heading(lines, instructionsHeading), heading(lines, messageHeading)
	if first < 0 || second < first {
		return nil, fmt.Errorf("the prompt file needs a line %q and, after it, a line %q", instructionsHeading, messageHeading)
	}
	instructions, err := fill(lines[:second], first, data)
	if err != nil {
		return nil, err
	}
	message, err := fill(lines, second, data)
	if err != nil {
		return nil, err
	}
	if message == "" {
		return nil, fmt.Errorf("the prompt file gives no text under %q", messageHeading)
	}
	return &sdk.Question{Instructions: instructions, Messages: []*sdk.Message{{Text: message}}}, nil
}

func heading(lines []string, want string) int {
	return slices.IndexFunc(lines, func(line string) bool { return strings.EqualFold(strings.TrimSpace(line), want) })
}

// fill executes the lines after the heading at index at. Errors count lines from the file's top.
func fill(lines []string, at int, data map[string]any) (string, error) {
	text := strings.Repeat("\n", at+1) + strings.Join(lines[at+1:], "\n")
	t, err := template.New("line").Option("missingkey=error").Funcs(template.FuncMap{"join": strings.Join}).Parse(text)
	if err != nil {
		return "", inFile(err)
	}
	if t.Tree == nil {
		return "", nil
	}
	if name, pos := unknown(t.Root, data, true); name != "" {
		return "", fmt.Errorf("prompt file, line %d: there is no variable .%s; there are .%s",
			strings.Count(text[:pos], "\n")+1, name, strings.Join(slices.Sorted(maps.Keys(data)), ", ."))
	}
	var out strings.Builder
	if err := t.Execute(&out, data); err != nil {
		return "", inFile(err)
	}
	return Valid(strings.TrimSpace(out.String())), nil
}

func inFile(err error) error {
	return errors.New("prompt file, line " + Valid(strings.TrimPrefix(err.Error(), "template: line:")))
}

// unknown finds the first variable under n that data lacks. top says that dot is still data.
func unknown(n parse.Node, data map[string]any, top bool) (string, parse.Pos) {
	var name string
	var here, inner []parse.Node
	branch := func(b *parse.BranchNode, movesDot bool) {
		here = append(here, b.Pipe)
		if movesDot {
			inner = append(inner, b.List)
		} else {
			here = append(here, b.List)
		}
		if b.ElseList != nil {
			here = append(here, b.ElseList)
		}
	}
	switch n := n.(type) {
	case *parse.FieldNode:
		if top {
			name = n.Ident[0]
		}
	case *parse.VariableNode:
		if n.Ident[0] == "$" && len(n.Ident) > 1 {
			name = n.Ident[1]
		}
	case *parse.ListNode:
		here = n.Nodes
	case *parse.ActionNode:
		here = append(here, n.Pipe)
	case *parse.PipeNode:
		for _, command := range n.Cmds {
			here = append(here, command.Args...)
		}
	case *parse.IfNode:
		branch(&n.BranchNode, false)
	case *parse.RangeNode:
		branch(&n.BranchNode, true)
	case *parse.WithNode:
		branch(&n.BranchNode, true)
	}
	if _, known := data[name]; name != "" && !known {
		return name, n.Position()
	}
	for i, child := range append(slices.Clip(here), inner...) {
		if name, pos := unknown(child, data, top && i < len(here)); name != "" {
			return name, pos
		}
	}
	return "", 0
}
