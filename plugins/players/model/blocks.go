package model

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/cairn/cairn/internal/lazy"
)

var (
	// markdown knows no HTML, which would hide a block that follows a tag.
	markdown = parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewListParser(), 1), util.Prioritized(parser.NewListItemParser(), 2),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 3), util.Prioritized(parser.NewParagraphParser(), 4),
	))
	closingFence = lazy.MustCompile("^[ \t]*(`{3,}|~{3,})[ \t\r]*(\n|$)")
	// fileWord is a word that may be a file's path.
	fileWord = lazy.MustCompile(`(?:[\pL\pN_.-]+/)*[\pL\pN_-][\pL\pN_.-]*\.[a-zA-Z][a-zA-Z0-9]{0,4}\b`)
	// definition is the start of a line that opens a function or a class, up to its parameters.
	definition = lazy.MustCompile(`(?m)^(\pL[^(\n]*)\(.*[:{][ \t\r]*$`)
	shellMarks = []string{"sh", "bash", "shell"}
	// otherMarks are those of blocks that only tell of a file.
	otherMarks = []string{"diff", "patch", "console"}
)

// block is a fenced code block, with its language and the prose that leads up to it.
type block struct{ lead, mark, text string }

// blocksIn stops at a block that is never closed: it may be only a part of a file.
func blocksIn(reply string) (blocks []block) {
	source, read := []byte(reply), 0
	_ = ast.Walk(markdown.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		code, ok := n.(*ast.FencedCodeBlock)
		if !ok || !entering {
			return ast.WalkContinue, nil
		}
		_, rest, _ := strings.Cut(reply[code.Pos():], "\n")
		if lines := code.Lines(); lines.Len() > 0 {
			rest = reply[lines.At(lines.Len()-1).Stop:]
		}
		fence := closingFence.FindString(rest)
		if fence == "" || code.Pos() < read {
			return ast.WalkStop, nil
		}
		blocks = append(blocks, block{reply[read:code.Pos()], strings.ToLower(string(code.Language(source))), string(code.Lines().Value(source))})
		read = len(reply) - len(rest) + len(fence)
		return ast.WalkContinue, nil
	})
	return blocks
}

// heading is the path that stands by itself on the line above the block, or empty.
func (b block) heading() string {
	lead := strings.TrimSpace(b.lead)
	line := strings.Trim(lead[strings.LastIndex(lead, "\n")+1:], "#*`: ")
	if fileWord.FindString(line) != line {
		return ""
	}
	return line
}

// mentioned is the last of these files that the lead speaks of, or empty.
func (b block) mentioned(files []string) string {
	for _, word := range slices.Backward(fileWord.FindAllString(b.lead, -1)) {
		if i := slices.IndexFunc(files, func(file string) bool { return strings.HasSuffix("/"+word, "/"+file) || path.Base(file) == word }); i >= 0 {
			return files[i]
		}
	}
	return ""
}

// listing is the whole of a file's text.
type listing struct{ path, text string }

// couldReplace reports whether the block has any of a file's definitions, or the file has none.
// One that has none of them is a test or an example, and would destroy the file.
func (b block) couldReplace(file string) bool {
	defined := definition.FindAllStringSubmatch(file, -1)
	return len(defined) == 0 || slices.ContainsFunc(defined, func(d []string) bool { return strings.Contains(b.text, d[1]) })
}

// meaningOf sorts a reply's blocks into listings and commands. files are those that the task
// names: if there is just one, a first block that names none is for it. Of two blocks for a file
// the longer holds, since the other is an excerpt or an example of its use. texts are the files
// as they were last read or written.
func meaningOf(reply string, files []string, texts map[string]string) (listings []listing, commands []string) {
	for i, b := range blocksIn(reply) {
		heading := b.heading()
		if heading == "" && slices.Contains(shellMarks, b.mark) {
			commands = append(commands, strings.TrimSpace(b.text))
			continue
		} else if slices.Contains(otherMarks, b.mark) || heading == "" && strings.TrimSpace(b.text) == "" {
			continue
		}
		l := listing{cmp.Or(heading, b.mentioned(files)), b.text}
		if l.path == "" && i == 0 && len(files) == 1 {
			l.path = files[0]
		}
		switch at := slices.IndexFunc(listings, func(old listing) bool { return old.path == l.path }); {
		case l.path == "", heading == "" && !b.couldReplace(texts[l.path]):
		case at < 0:
			listings = append(listings, l)
		case len(l.text) >= len(listings[at].text):
			listings[at] = l
		}
	}
	return listings, commands
}
