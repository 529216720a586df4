package main

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestARouteAndASearchFromTheCommandLine(t *testing.T) {
	r := newRig(t)
	r.cairn("run", "caves", "--turns", "1500")
	var found struct {
		Hits []struct{ Action, Place string }
	}
	r.must(json.Unmarshal([]byte(r.cairn("search", "caves", "KEY", "turns", "--json")), &found))
	if len(found.Hits) == 0 || !strings.HasPrefix(found.Hits[0].Action, "unlock") {
		t.Fatalf("got %+v, want the turn that unlocked the door", found)
	}
	door := found.Hits[0].Place
	var route struct{ Actions []string }
	r.must(json.Unmarshal([]byte(r.cairn("map", "caves", "--route", "p1", door, "--json")), &route))
	r.play(strings.Join(route.Actions, "\n")+"\n", "caves")
	if arrived := r.cairn("search", "caves", "--run", "last", "--place", door); !strings.Contains(arrived, "["+door+"]") {
		t.Errorf("%q didn't lead to %s:\n%s", route.Actions, door, arrived)
	}
	for want, args := range map[string][]string{
		"TO is missing":         {"map", "caves", "--route", "p1"},
		`no place "Atlantis"`:   {"map", "caves", "--route", "p1", "Atlantis"},
		"nothing to search for": {"search", "caves"},
		"pattern can't be used": {"search", "caves", "--pattern", "("},
	} {
		if got := r.fails(2, args...); !strings.Contains(got, want) {
			t.Errorf("%q: got %q, want %q", args, got, want)
		}
	}
}
