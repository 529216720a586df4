package mapview_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cairn/cairn/explorer/internal/view/mapview"
	"github.com/cairn/cairn/plugins/sdk"
)

func TestAnOutlineGroupsWaysByVerbAndHasNoStart(t *testing.T) {
	state := sdk.NewState()
	state.Apply(
		sdk.Put(&sdk.Place{Id: "web", Name: "web", Spawn: true, Scenes: []*sdk.Scene{{Description: "Serves\npages."}}}),
		sdk.Put(&sdk.Place{Id: "db", Name: "db"}), sdk.Put(&sdk.Place{Id: "tax", Name: "tax"}),
		edge("web", "import tax", "tax", sdk.Walked, ""), edge("web", "import db", "db", sdk.Walked, ""), edge("web", "open db", "db", sdk.Walked, ""),
	)
	want := "web\n  Serves pages.\n    import: db, tax\n    open: db\n\ndb\n\ntax\n"
	if diff := cmp.Diff(want, mapview.Outline(state.Map, 60)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
