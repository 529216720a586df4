package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// longSpeech fits in a pipe, so printing it waits for no reader.
var longSpeech = strings.Repeat("and so on\n", 5000)

func TestTheLogHasAllThatAPluginPrintedBeforeItsEnd(t *testing.T) {
	self, _ := os.Executable()
	for _, slot := range []string{"prints", "prints and dies"} {
		log := filepath.Join(t.TempDir(), "log")
		p, err := Start(Spec{Command: []string{self}, Env: []string{"SERVE=worker"}, Log: log})
		if err != nil {
			t.Fatal(err)
		}
		_, err = pb.NewHelperServiceClient(p).Help(t.Context(), &sdk.HelpRequest{Slot: slot})
		p.Stop()
		if got, _ := os.ReadFile(log); len(got) != 2*len(longSpeech) {
			t.Errorf("%s (%v): the log has %d bytes of %d", slot, err, len(got), 2*len(longSpeech))
		}
	}
}

func TestASecretIsBlottedOutWhereverItsStreamIsCut(t *testing.T) {
	t.Setenv("KEY", "sesame\nseed")
	const printed = "open sesesame\nseed, ses"
	for cut := range len(printed) {
		log := filepath.Join(t.TempDir(), "log")
		out := newOutput(log, secretsIn([]string{"KEY"}))
		_, _ = out.inlets[pipedStderr].Write([]byte(printed[:cut]))
		_, _ = out.inlets[pipedStderr].Write([]byte(printed[cut:]))
		out.close()
		if got, _ := os.ReadFile(log); string(got) != "open se[$KEY], ses" {
			t.Errorf("cut at %d: the log is %q", cut, got)
		}
	}
}
