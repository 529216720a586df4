package sdktest_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
	"github.com/cairn/cairn/plugins/sdk/sdktest"
)

const schema = `{"properties": {"by": {"type": "integer"}}}`

// tally adds up from a setting. If it is sticky, Start forgets to put it back.
type tally struct {
	From, sum int64
	sticky    bool
}

func (d *tally) Describe(_ context.Context, s *sdk.Settings) (*sdk.Ground, error) {
	return &sdk.Ground{Repeatable: true, Actions: []*sdk.ActionSpec{{Name: "add", Schema: schema}}}, sdk.DecodeSettings(s, d)
}

func (d *tally) Start(context.Context, *sdk.StartRequest) (*sdk.Reply, error) {
	if !d.sticky {
		d.sum = d.From
	}
	return &sdk.Reply{Observation: &sdk.Observation{Text: fmt.Sprint(d.sum)}}, nil
}

func (d *tally) Act(_ context.Context, a *sdk.Action) (*sdk.Reply, error) {
	with := struct{ By int64 }{1}
	if err := sdk.DecodeArguments(a, schema, &with); err != nil {
		return sdk.Refuse(err.Error()), nil
	}
	d.sum += with.By
	return &sdk.Reply{Observation: &sdk.Observation{Text: fmt.Sprint(d.sum), Effect: sdk.EffectChanged}}, nil
}

func TestCheck(t *testing.T) {
	t.Run("in a subtest (with brackets)", func(t *testing.T) {
		sdktest.Check(t, &tally{sticky: os.Getenv("STICKY") != ""}, sdktest.Options{Settings: `{"from": 5}`})
	})
}

func TestCheckFailsTheTestAndSaysHowToMend(t *testing.T) {
	cmd := exec.Command(os.Args[0], "-test.run=^TestCheck$")
	cmd.Env = append(os.Environ(), "STICKY=1")
	out, err := cmd.CombinedOutput()
	if err == nil || !strings.Contains(string(out), "/respawn") || !strings.Contains(string(out), "Have Start put back") {
		t.Errorf("%v: %s", err, out)
	}
}

func TestPlay(t *testing.T) {
	var texts []string
	for _, o := range sdktest.Play(t, &tally{}, sdktest.Options{Settings: `{"from": 5}`}, "add", `add {"by": 10}`) {
		texts = append(texts, o.Text)
	}
	if got := strings.Join(texts, " "); got != "5 6 16" {
		t.Error(got)
	}
}
