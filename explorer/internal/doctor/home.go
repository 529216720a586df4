package doctor

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/cairn/cairn/explorer/internal/store"
)

func (v *visit) home() {
	home := v.Plugins.Home
	detail, err := writable(home)
	v.require(homeSection, "folder", detail, err)
	for _, name := range store.Names(home) {
		if v.Target != nil && name != v.Target.Name {
			continue
		}
		s, err := store.Open(home, name)
		if err == nil {
			_, err = s.Run(0)
		}
		if err != nil && !errors.Is(err, store.ErrNoRun) {
			v.add(homeSection, "records of "+name, Failed, err.Error())
		}
	}
}

// writable tries a file in the home or, until there is one, in the folder that is to hold it.
func writable(home string) (detail string, _ error) {
	folder := home
	for _, err := os.Stat(folder); errors.Is(err, fs.ErrNotExist); _, err = os.Stat(folder) {
		folder = filepath.Dir(folder)
	}
	probe, err := os.CreateTemp(folder, ".cairn-doctor-")
	if err == nil {
		_, err = probe.WriteString("probe")
		err = errors.Join(err, probe.Close(), os.Remove(probe.Name()))
	}
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		return "", fmt.Errorf("%s can't be written: %w; mend that, or give another home with --home or CAIRN_HOME", folder, failed.Err)
	}
	if detail = home; folder != home {
		detail += ", which the first session makes"
	}
	var disk syscall.Statfs_t
	if syscall.Statfs(folder, &disk) == nil {
		detail += fmt.Sprintf("; %.1f GiB free", float64(disk.Bavail)*float64(disk.Bsize)/(1<<30))
	}
	return detail, err
}
