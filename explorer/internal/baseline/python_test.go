package baseline

import (
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestPythonNamesAreAsPromised(t *testing.T) {
	if exec.Command("python3", "-c", "import grpc, google.protobuf, jsonschema").Run() != nil && os.Getenv("CI") == "" {
		t.Skip("python3 lacks what the SDK needs; pip install ./plugins/python in an active virtual environment")
	}
	dependOn(t, "plugins/python")
	list := exec.Command("python3", "-B", clone+"plugins/python/names.py")
	list.Stderr = t.Output()
	out, err := list.Output()
	if err == nil {
		err = Hold(clone+".ci/baselines/python.txt", strings.Split(strings.TrimSpace(string(out)), "\n"))
	}
	if err != nil {
		t.Error(err)
	}
}
