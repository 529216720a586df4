package launch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// worker does as a request's slot says.
type worker struct{}

func (worker) Help(ctx context.Context, req *sdk.HelpRequest) (*sdk.HelpResponse, error) {
	switch req.Slot {
	case "busy":
		for began := time.Now(); time.Since(began) < 2*time.Second; {
			continue
		}
	case "hangs":
		<-ctx.Done()
		return nil, ctx.Err()
	case "prints", "prints and dies":
		fmt.Print(longSpeech)
		fmt.Fprint(os.Stderr, longSpeech)
		if req.Slot != "prints" {
			os.Exit(3)
		}
	case "errs":
		return nil, errors.New("it went wrong")
	}
	_, timed := ctx.Deadline()
	return &sdk.HelpResponse{Summary: fmt.Sprint(req.Slot, " ", timed)}, nil
}

// reciter is a player that names its offers, or fails when the run is over.
type reciter struct{}

func (reciter) Choose(_ context.Context, req *sdk.ChooseRequest) (*sdk.ChooseResponse, error) {
	if req.Over {
		return nil, errors.New("it went wrong")
	}
	resp := &sdk.ChooseResponse{}
	for _, offer := range req.Turns[0].Observation.Offers {
		resp.Forfeit += offer.Action.Name
	}
	return resp, nil
}

func TestMain(m *testing.M) {
	switch os.Getenv("SERVE") {
	case "worker":
		sdk.ServeLean(worker{})
	case "reciter":
		sdk.ServeLean(reciter{})
	default:
		os.Exit(m.Run())
	}
}

// startWorker gives a plugin that is called over a stream, or by unary calls.
func startWorker(t *testing.T, streams bool) (*Plugin, pb.HelperServiceClient) {
	self, _ := os.Executable()
	p, err := Start(Spec{Command: []string{self}, Env: []string{"SERVE=worker"}})
	if err == nil && streams {
		_, err = pb.NewPluginServiceClient(p).Describe(t.Context(), &pb.DescribeRequest{})
	}
	if err != nil || (p.stream != nil) != streams {
		t.Fatalf("got %v, want a plugin that streams: %v", err, streams)
	}
	t.Cleanup(p.Kill)
	return p, pb.NewHelperServiceClient(p)
}

func TestABusyPluginIsWaitedForAndAFrozenOneIsNot(t *testing.T) {
	pulseEvery, pulsePatience = 100*time.Millisecond, 1500*time.Millisecond
	p, helper := startWorker(t, true)
	if _, err := helper.Help(t.Context(), &sdk.HelpRequest{Slot: "busy"}); err != nil {
		t.Errorf("a slow call: %v", err)
	}
	p.process.signal(syscall.SIGSTOP)
	// The signal takes a moment to stop every thread, and a call can be quicker than that.
	time.Sleep(time.Second)
	if _, err := helper.Help(t.Context(), &sdk.HelpRequest{}); !errors.Is(err, errFrozen) {
		t.Errorf("a call to a stopped process: %v", err)
	}
}

func TestAStreamsCallsEndAsUnaryOnesDo(t *testing.T) {
	pulseEvery = time.Minute
	for _, streams := range []bool{false, true} {
		_, helper := startWorker(t, streams)
		for _, c := range []struct {
			slot  string
			limit time.Duration
			want  string
		}{
			{"first", time.Minute, "first true"},
			{"errs", time.Minute, "it went wrong"},
			{"hangs", 50 * time.Millisecond, "no answer in"},
			{strings.Repeat("x", sdk.MaxMessage), time.Minute, "a message was over the limit"},
			{"last", time.Minute, "last true"},
		} {
			ctx, cancel := context.WithTimeout(t.Context(), c.limit)
			resp, err := helper.Help(ctx, &sdk.HelpRequest{Slot: c.slot})
			cancel()
			if got := fmt.Sprint(resp.GetSummary(), err); !strings.HasPrefix(got, c.want) {
				t.Errorf("streams %v, %.10s: got %q, want %q", streams, c.slot, got, c.want)
			}
		}
	}
}

func TestAPlayerThatRecallsOffersHasThemAllAfterAFailedCall(t *testing.T) {
	self, _ := os.Executable()
	p, err := Start(Spec{Command: []string{self}, Env: []string{"SERVE=reciter"}})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(p.Kill)
	if _, err := pb.NewPluginServiceClient(p).Describe(t.Context(), &pb.DescribeRequest{}); err != nil || !p.stream.RecallsOffers {
		t.Fatalf("got %v, want a player that recalls offers", err)
	}
	offers := sdk.Offers("a", "b", "c", "d")
	var got []string
	for i, some := range [][]*sdk.Offer{offers[:2], offers[1:3], offers[2:], offers} {
		req := &sdk.ChooseRequest{Over: i == 2, Turns: []*sdk.Turn{{Observation: &sdk.Observation{Offers: some}}}}
		resp, err := pb.NewPlayerServiceClient(p).Choose(t.Context(), req)
		got = append(got, fmt.Sprint(resp.GetForfeit(), err))
	}
	if want := "[ab<nil> bc<nil> it went wrong abcd<nil>]"; fmt.Sprint(got) != want {
		t.Errorf("got %v, want %s", got, want)
	}
}
