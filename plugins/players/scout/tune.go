package scout

import (
	"os"
	"strconv"
	"strings"
)

var tuned = func() map[string]float64 {
	m := map[string]float64{}
	for _, kv := range strings.Split(os.Getenv("TUNE"), ",") {
		k, v, _ := strings.Cut(kv, "=")
		m[k], _ = strconv.ParseFloat(v, 64)
	}
	delete(m, "")
	return m
}()

// T is a number under trial.
func T(name string, value float64) float64 {
	if len(tuned) > 0 {
		if v, ok := tuned[name]; ok {
			return v
		}
	}
	return value
}
