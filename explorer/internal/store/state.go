package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/cairn/cairn/plugins/sdk"
	pb "github.com/cairn/cairn/proto/cairn/v1"
)

// The state bucket holds the latest edit to each thing, behind the number that says when the thing
// was first added. A key's first byte puts the kinds in the order that they must be applied.
const (
	mergeKey      = "1"
	placeKey      = "2"
	edgeKey       = "3"
	lessonKey     = "4"
	suggestionKey = "5"
)

func edgesOf(place string) string { return edgeKey + place + "\x00" }

func keyOfEdge(e *sdk.Edge) string {
	return edgesOf(e.From) + e.Action.GetName() + "\x00" + e.Action.GetArguments()
}

// writeEdit stores a change to the map or the notebook. A merge must name places by their
// present ids.
func writeEdit(b table, e *sdk.Edit) error {
	var key string
	switch c := e.Change.(type) {
	case *pb.Edit_Place:
		key = placeKey + c.Place.Id
	case *pb.Edit_Edge:
		key = keyOfEdge(c.Edge)
	case *pb.Edit_DropEdge:
		return b.Delete([]byte(keyOfEdge(c.DropEdge)))
	case *pb.Edit_Merge:
		key = mergeKey + c.Merge.Place
		if err := dropPlace(b, c.Merge.Place); err != nil {
			return err
		}
	case *pb.Edit_Lesson:
		key = lessonKey + c.Lesson.Id
	case *pb.Edit_Suggestion:
		key = suggestionKey
	}
	value := make([]byte, 4, 256)
	if old, sound := unseal(b.name, []byte(key), b.Get([]byte(key))); sound {
		copy(value, old.value)
	} else if n, err := b.NextSequence(); err != nil {
		return err
	} else {
		binary.BigEndian.PutUint32(value, uint32(n))
	}
	value, err := proto.MarshalOptions{}.MarshalAppend(value, e)
	if err != nil {
		return err
	}
	return b.put([]byte(key), value)
}

func dropPlace(b table, id string) error {
	prefix, c := []byte(edgesOf(id)), b.Cursor()
	for k, _ := c.Seek(prefix); bytes.HasPrefix(k, prefix); k, _ = c.Seek(prefix) {
		if err := c.Delete(); err != nil {
			return err
		}
	}
	return b.Delete([]byte(placeKey + id))
}

// State reads the map and the notebook, as one commit left them.
func (s *Store) State() (*sdk.State, error) {
	var records []record
	err := s.view(func(snap *snapshot) error {
		records = nil
		return snap.scan(stateBucket, nil, func(r record) error {
			records = append(records, r)
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(records, func(a, b record) int {
		return cmp.Or(cmp.Compare(a.key[0], b.key[0]), bytes.Compare(a.value, b.value))
	})
	state := sdk.NewState()
	for _, r := range records {
		e, err := editOf(r)
		if err != nil {
			return nil, s.blame(err)
		}
		state.Apply(e)
	}
	return state, nil
}

func editOf(r record) (*sdk.Edit, error) {
	e := &sdk.Edit{}
	return e, proto.Unmarshal(r.value[4:], e)
}

// Memory reads the private memory of one plugin in one slot.
func (s *Store) Memory(owner string) (map[string][]byte, error) {
	memory := map[string][]byte{}
	prefix := []byte(memoKey(owner, ""))
	return memory, s.each(memoryBucket, prefix, func(r record) error {
		memory[string(r.key[len(prefix):])] = r.value
		return nil
	})
}

func memoKey(owner, key string) string { return owner + "\x00" + key }
