package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cairn/cairn/internal/display"
	"github.com/cairn/cairn/plugins/internal/review"
	"github.com/cairn/cairn/plugins/sdk"
)

const (
	howToWrite = "To change a file, name it, and then give the whole of its new text in a code block.\n" +
		"If you need to run a command first, give it in a code block marked sh. A reply with no command says that you are done."
	// mostNamed bounds the files that are read for the model because the task names them.
	mostNamed = 6
)

// writing is the state of a builder whose model answers as in a chat, with code blocks.
type writing struct {
	// named are the files that the task names. It is nil until they have been asked for.
	named []string
	// texts are the files as they were last read or written.
	texts map[string]string
	// unread counts the turns to come that read them.
	unread int
	// shown are their texts, which come before the task: a small model would copy what came last.
	shown string
	// finishing says that the last reply had listings and no command.
	finishing bool
	// claimed says that it has said done, and changed that a file has changed since.
	claimed, changed bool
}

var errCannotWrite = errors.New(`the form "text" needs a domain with the actions read, write and shell; give the player another form in the ledger`)

func (b *building) canWrite() bool {
	return !slices.ContainsFunc([]string{"read", "write", "shell"}, func(name string) bool {
		return !slices.ContainsFunc(b.tools, func(t *sdk.Tool) bool { return t.Name == name })
	})
}

// lead gives what the player does next without asking its model, or nil.
func (b *building) lead() *sdk.ChooseResponse {
	w := &b.writing
	if w.named == nil {
		return b.readNamed()
	} else if !w.finishing {
		return nil
	}
	w.finishing = false
	return w.claim()
}

// claim says done, unless that would only have the same work checked again.
func (w *writing) claim() *sdk.ChooseResponse {
	if w.claimed && !w.changed {
		return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: sdk.Stuck, Reason: "it was told what is unmet, and changed nothing"}}
	}
	w.claimed, w.changed = true, false
	return &sdk.ChooseResponse{Ending: &sdk.Ending{Outcome: sdk.Done, Reason: "it gave its files"}}
}

// readNamed reads the files that the task names, since a listing replaces all of one.
func (b *building) readNamed() *sdk.ChooseResponse {
	w, resp := &b.writing, &sdk.ChooseResponse{}
	w.named, w.texts = []string{}, map[string]string{}
	for _, word := range fileWord.FindAllString(review.Task(b.brief.Opening.Attempt.GetGoal()), -1) {
		if len(w.named) < mostNamed && !slices.Contains(w.named, word) {
			w.named = append(w.named, word)
			resp.Steps = append(resp.Steps, &sdk.Step{Action: &sdk.Action{Name: "read", Arguments: arguments("path", word)}})
		}
	}
	if w.unread = len(w.named); w.unread == 0 {
		return nil
	}
	return resp
}

// see takes in the reading of a named file. A word that isn't one may still be a file to be made.
func (b *building) see(t *sdk.Turn) {
	w, text := &b.writing, t.Observation.GetText()
	at := len(w.named) - w.unread
	w.unread--
	w.texts[w.named[at]] = text
	switch name := w.named[at]; {
	case t.Observation.GetEffect() == sdk.EffectNone && !strings.Contains(name, "/"):
		w.named = slices.Delete(w.named, at, at+1)
	case t.Observation.GetEffect() != sdk.EffectNone && !strings.Contains(b.brief.Opening.Attempt.GetGoal().GetDescription(), strings.TrimSpace(text)):
		w.shown += fmt.Sprintf("%s holds:\n\n```%s\n%s\n```\n\n", name, path.Ext(name)[1:], strings.TrimSuffix(keepIndent(text, b.talk.room/2/len(w.named)), "\n"))
	}
}

// carryOutBlocks writes a reply's listings, and then runs its commands.
func (b *building) carryOutBlocks(reply string) *sdk.ChooseResponse {
	listings, commands := meaningOf(reply, b.writing.named, b.writing.texts)
	var calls []*sdk.ToolCall
	for _, l := range listings {
		b.writing.texts[l.path] = l.text
		calls = append(calls, &sdk.ToolCall{Name: "write", Arguments: arguments("path", l.path, "content", l.text)})
	}
	for _, command := range commands {
		calls = append(calls, &sdk.ToolCall{Name: "shell", Arguments: arguments("command", command)})
	}
	if len(calls) > 0 {
		b.writing.finishing = len(commands) == 0
		return b.carryOut(reply, calls)
	} else if len(blocksIn(reply)) == 0 && b.talk.calls > 0 {
		b.talk.add(&exchange{said: cmp.Or(reply, nothingSaid)})
		return b.writing.claim()
	}
	return b.forfeit(display.Ends(reply, 600), "That changed no file. Give the file's path on a line of its own, and under it the whole of its text in a code block.")
}

// arguments spells pairs of a name and a text as a JSON object.
func arguments(pairs ...string) string {
	object := map[string]string{}
	for pair := range slices.Chunk(pairs, 2) {
		object[pair[0]] = pair[1]
	}
	data, _ := json.Marshal(object)
	return string(data)
}
