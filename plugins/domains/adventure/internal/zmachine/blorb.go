package zmachine

import (
	"encoding/binary"
	"errors"
	"fmt"
)

// unwrapBlorb returns the Z-code inside an IFF file.
func unwrapBlorb(file []byte) ([]byte, error) {
	const formHeader, chunkHeader = 12, 8
	if len(file) < formHeader {
		return nil, fmt.Errorf("the Blorb is truncated: it has only %d bytes", len(file))
	}
	switch kind := string(file[8:formHeader]); kind {
	case "IFRS":
	case "IFZS":
		return nil, errors.New("not a Z-machine story: this is a saved game")
	default:
		return nil, fmt.Errorf("not a Z-machine story: this is an IFF file of type %q, not a Blorb", kind)
	}
	for rest := file[formHeader:]; len(rest) >= chunkHeader; {
		id, size, body := string(rest[:4]), uint64(binary.BigEndian.Uint32(rest[4:])), rest[chunkHeader:]
		switch {
		case id == "GLUL":
			return nil, errGlulx
		case size > uint64(len(body)):
			return nil, fmt.Errorf("the Blorb is truncated: its %q chunk has %d of %d bytes", id, len(body), size)
		case id == "ZCOD":
			return body[:size], nil
		}
		rest = body[min(size+size%2, uint64(len(body))):]
	}
	if size := uint64(binary.BigEndian.Uint32(file[4:])) + chunkHeader; size > uint64(len(file)) {
		return nil, fmt.Errorf("the Blorb is truncated: it has %d of %d bytes", len(file), size)
	}
	return nil, errors.New("the Blorb holds no Z-code; if it has only pictures and sounds, use the story file that came with it")
}
