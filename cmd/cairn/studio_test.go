package main

import (
	"bytes"
	"context"
	"fmt"
	"image"
	"image/png"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
)

func init() { standIns["studio"] = func() any { return &studio{} } }

// studio is a workshop where "film N" shows a new frame of N by N pixels of noise.
type studio struct{ workshop }

func (s *studio) Act(ctx context.Context, a *sdk.Action) (*sdk.Reply, error) {
	reply, err := s.workshop.Act(ctx, a)
	var side int
	if n, _ := fmt.Sscanf(a.Name, "film %d", &side); n == 1 {
		frame := image.NewGray(image.Rect(0, 0, side, side))
		for i := range frame.Pix {
			frame.Pix[i] = byte(rand.Uint32())
		}
		var data bytes.Buffer
		err = png.Encode(&data, frame)
		reply.Observation.Effect, reply.Observation.Images = sdk.EffectShown, []*sdk.Image{{MediaType: "image/png", Data: data.Bytes()}}
		fmt.Fprintln(os.Stderr, "filmed")
	}
	return reply, err
}

// filming makes a rig whose playbook "studio" leaves every kind of record: goals, turns with frames
// of so many pixels a side, model calls, reviews and verdicts.
func filming(t *testing.T, tasks string, side int) *rig {
	r := newRig(t)
	r.film(tasks, side)
	return r
}

func (r *rig) film(tasks string, side int) {
	r.write(filepath.Join(r.home, "playbooks", "studio.yaml"), "domain: studio\nsettings: {log: domain.log, tasks: tasks.txt}\nrules: [Mind the cables.]\n")
	r.write("tasks.txt", strings.ReplaceAll(tasks, " ", "\n"))
	r.serve([]string{"It went well."},
		fmt.Sprintf("player: {plugin: puppet, settings: {lines: [east, film %d, fix, '!done']}}", side),
		"scorer: {plugin: probe, provider: local, model: some-model, price: {input: 1, output: 2}, settings: {does: ask}}",
		"evaluator: {plugin: probe, settings: {does: accept}}")
}

var shoot = []string{"build", "--playbook", "studio", "--mode", "autonomous"}
