package zmachine

import (
	"encoding/binary"
	"slices"
	"strings"
	"testing"
)

func chunk(id string, body []byte) []byte {
	return slices.Concat(binary.BigEndian.AppendUint32([]byte(id), uint32(len(body))), body, make([]byte, len(body)%2))
}

func blorb(chunks ...[]byte) []byte {
	return chunk("FORM", append([]byte("IFRS"), slices.Concat(chunks...)...))
}

func patched(file []byte, addr int, with ...byte) []byte {
	file = slices.Clone(file)
	copy(file[addr:], with)
	return file
}

func TestLoadNamesTheCause(t *testing.T) {
	good := assemble(5)
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":             {nil, "empty"},
		"text":              {[]byte("Dear diary"), "not a Z-machine story"},
		"half a header":     {good[:30], "truncated"},
		"half its memory":   {good[:500], "truncated"},
		"shorter than said": {patched(good, hdrLength, 0x10, 0), "truncated"},
		"no entry":          {patched(good, hdrEntry, 0xff, 0xff), "first instruction"},
		"no globals":        {patched(good, hdrGlobals, 0, 0), "global variables"},
		"version 1":         {assemble(1), "version 1"},
		"version 2":         {assemble(2), "version 2"},
		"version 6":         {assemble(6), "version 6"},
		"version 7":         {assemble(7), "version 7"},
		"Glulx":             {[]byte("Glul\x00\x03\x01\x02"), "Glulx"},
		"Glulx in a Blorb":  {blorb(chunk("GLUL", []byte("Glul"))), "Glulx"},
		"pictures only":     {blorb(chunk("PNG ", []byte("abc"))), "no Z-code"},
		"Blorb cut in code": {blorb(chunk("ZCOD", good))[:200], "truncated"},
		"Blorb cut early":   {blorb(chunk("ZCOD", good))[:14], "truncated"},
		"Blorb cut at once": {[]byte("FORM"), "truncated"},
		"empty Z-code":      {blorb(chunk("ZCOD", nil)), "truncated"},
		"saved game":        {chunk("FORM", []byte("IFZS")), "saved game"},
		"sound":             {chunk("FORM", []byte("AIFF")), "not a Blorb"},
	} {
		if _, err := Load(c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: got error %v, want one with %q", name, err, c.want)
		}
	}
}

func TestBlorbIsUnwrapped(t *testing.T) {
	file := blorb(chunk("RIdx", make([]byte, 4)), chunk("AUTH", []byte("odd")), chunk("ZCOD", assemble(8, say("inside"))))
	if _, screen := start(t, file); screen.Text != "inside" {
		t.Errorf("got %q", screen.Text)
	}
}

func TestLoadKeepsItsOwnCopy(t *testing.T) {
	file := assemble(5, say("kept"))
	story := load(t, file)
	clear(file)
	if _, screen, err := story.Start(1); err != nil || screen.Text != "kept" {
		t.Errorf("got %q, %v", screen.Text, err)
	}
}
