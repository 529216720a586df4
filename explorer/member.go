package explorer

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/explorer/internal/host"
	"github.com/cairn/cairn/explorer/internal/ledger"
	"github.com/cairn/cairn/explorer/internal/store"
	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

const (
	// startTime is how long a plugin may take to describe itself, and to load each page of state.
	startTime = time.Minute
	pageSize  = 1 << 20
	// mostNews is how many edits may wait for a plugin before it is cheaper to load it afresh.
	mostNews = 50_000
)

var errNoModel = errors.New("it asked for a model, and the ledger gives its slot none")

// member is the plugin in a slot. Its process is started again whenever it has failed.
type member struct {
	ledger.Binding
	baton *baton
	kind  pb.Kind
	spec  host.Spec
	setup *pb.DescribeRequest
	about *pb.DescribeResponse
	// plugin is nil while there is no process.
	plugin *host.Plugin
	// loaded says that the process's state, with news applied, is the root's.
	loaded bool
	news   []*sdk.Edit
	shift  shift
}

// shift is a member's part in the run in hand.
type shift struct {
	usage store.Usage
	// unseen are the turns that wait for Observe, which was last called at shown.
	unseen []*sdk.Turn
	shown  time.Time
	notes  []*sdk.Note
	// lapses counts its failed calls, of which lapse is the last.
	lapses int
	lapse  error
}

// name is the plugin's, wherever it lies.
func (m *member) name() string { return strings.TrimPrefix(filepath.Base(m.Plugin), "cairn-") }

// owner names the member's memory in the store.
func (m *member) owner() string { return m.Slot + "/" + m.name() }

// startsLike reports whether another member's process would do for this one.
func (m *member) startsLike(other *member) bool {
	a, b := m.spec, other.spec
	return slices.Equal(a.Command, b.Command) && slices.Equal(a.Env, b.Env) && slices.Equal(a.Secrets, b.Secrets) &&
		proto.Equal(m.setup, other.setup)
}

func (m *member) filler() store.Filler {
	f := store.Filler{Plugin: m.Plugin, Usage: m.shift.usage}
	if m.Model != nil {
		f.Model = m.Model.Name
	}
	return f
}

func (m *member) blame(err error) error {
	return fmt.Errorf("the %s (%s): %w", strings.ReplaceAll(m.Slot, "_", " "), m.name(), err)
}

// call makes a call, after starting the process and loading its state if need be.
func (m *member) call(ctx context.Context, known *knowledge, allowance time.Duration, rpc func(context.Context) error) error {
	if err := m.ready(ctx, known); err != nil {
		return err
	}
	return m.callRunning(ctx, allowance, rpc)
}

// callRunning makes a call that only the process which had the earlier ones can answer.
// If it fails, the process is dropped, so that no half-made change lives on in it.
// The rpc runs without the baton.
func (m *member) callRunning(ctx context.Context, allowance time.Duration, rpc func(context.Context) error) (err error) {
	ctx, cancel := context.WithTimeout(ctx, allowance)
	defer cancel()
	if m.baton.aside(func() { err = rpc(ctx) }); err != nil {
		m.drop()
		return m.blame(err)
	}
	return nil
}

// ready starts the process and loads its state, if need be.
func (m *member) ready(ctx context.Context, known *knowledge) error {
	if m.plugin != nil && !m.plugin.Alive() {
		m.drop()
	}
	if m.plugin == nil {
		if err := m.start(ctx); err != nil {
			m.drop()
			return m.blame(err)
		}
	}
	if m.loaded && len(m.news) <= mostNews || !m.about.Loads {
		return nil
	}
	memory, err := known.memory(m.owner())
	if err != nil {
		return m.blame(err)
	}
	var state []*sdk.Edit
	if m.kind != pb.Kind_KIND_DOMAIN {
		state = known.Snapshot()
	}
	for key, value := range memory {
		state = append(state, &sdk.Edit{Change: &pb.Edit_Memo{Memo: &sdk.Memo{Key: key, Value: value}}})
	}
	m.news, m.loaded = nil, true
	return m.load(ctx, state)
}

func (m *member) start(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, startTime)
	defer cancel()
	var about *pb.DescribeResponse
	m.baton.aside(func() {
		if m.plugin, err = host.Start(m.spec); err == nil {
			about, err = pb.NewPluginServiceClient(m.plugin).Describe(ctx, m.setup)
		}
	})
	if err != nil {
		return err
	} else if about.Kind != m.kind {
		return fmt.Errorf("it is a %s plugin, and this takes a %s", store.Word(about.Kind), store.Word(m.kind))
	}
	m.about, m.loaded = about, false
	return nil
}

func (m *member) load(ctx context.Context, state []*sdk.Edit) error {
	for page := (&pb.LoadRequest{First: true}); ; page = (&pb.LoadRequest{}) {
		n := 0
		for size := 0; n < len(state) && size < pageSize; n++ {
			size += proto.Size(state[n])
		}
		page.Edits, page.Last, state = state[:n], n == len(state), state[n:]
		err := m.callRunning(ctx, startTime, func(ctx context.Context) error {
			_, err := pb.NewPluginServiceClient(m.plugin).Load(ctx, page)
			return err
		})
		if err != nil || page.Last {
			return err
		}
	}
}

func (m *member) takeNews() (news []*sdk.Edit) {
	news, m.news = m.news, nil
	return news
}

func (m *member) drop() {
	if m.plugin != nil {
		m.plugin.Kill()
	}
	m.plugin, m.loaded, m.news = nil, false, nil
}
