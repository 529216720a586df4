package sdk

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// tallier reads its tallies once, and sets one while it loads and two more when it is asked for help.
type tallier struct {
	memory *Memory
	read   []string
}

func (t *tallier) Load(state *State) {
	t.memory = state.Memory
	for key, value := range t.memory.ReadOnce("tally/") {
		t.read = append(t.read, key+string(value))
	}
	t.memory.Set("tally/b", []byte("2"))
}

func (t *tallier) Help(context.Context, *HelpRequest) (*HelpResponse, error) {
	t.memory.Set("tally/c", []byte("3"))
	t.memory.Set("other", []byte("4"))
	return &HelpResponse{}, nil
}

func TestWhatIsReadOnceIsSentAndNotKept(t *testing.T) {
	helper := &tallier{}
	s, _ := newServer(helper)
	stored := []*Edit{memo("tally/a", []byte("1")), memo("name", []byte("x"))}
	if _, err := s.Load(t.Context(), &pb.LoadRequest{First: true, Last: true, Edits: stored}); err != nil {
		t.Fatal(err)
	}
	resp, err := (&helperServer{server: s, helper: helper}).Help(t.Context(), &HelpRequest{})
	var sent []string
	for _, e := range resp.GetEdits() {
		sent = append(sent, e.GetMemo().Key+string(e.GetMemo().Value))
	}
	slices.Sort(sent)
	got := fmt.Sprint(helper.read, sent, slices.Sorted(maps.Keys(helper.memory.values)), err)
	if want := "[a1] [other4 tally/b2 tally/c3] [name other] <nil>"; got != want {
		t.Errorf("read, sent and kept: got %s, want %s", got, want)
	}
}
