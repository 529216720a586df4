package wire

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"google.golang.org/protobuf/proto"

	pb "github.com/cairn/cairn/proto/cairn/v1"
)

func turnAt(room int) *pb.Turn {
	north := &pb.Way{Action: &pb.Action{Name: "north"}, Bearing: "north"}
	o := &pb.Observation{
		Text: "Taken.", Scene: &pb.Scene{Title: fmt.Sprint("Room ", room)}, Carried: []string{"lamp", "key"}, Score: new(int64(5)),
		Links: []*pb.Way{north, {}}, Reason: "why",
		Offers: []*pb.Offer{{Action: north.Action, Way: north}, {}, {Action: &pb.Action{Name: "dig"}, Rank: float32(room)}},
	}
	o.ProtoReflect().SetUnknown(appendField(nil, 1000, []byte("of a later release")))
	return &pb.Turn{Number: 1, Action: &pb.Action{Name: "take key"}, Observation: o, Place: "p1"}
}

// messages has one of each type that holds turns.
func messages(room int) []proto.Message {
	turns := []*pb.Turn{turnAt(0), {}, turnAt(room)}
	played := []*pb.Played{{Turn: turns[0], Unseen: &pb.Unseen{Room: "7"}}, {}, {Turn: turns[2]}}
	return []proto.Message{
		&pb.StartResponse{Played: played, Facts: "facts"},
		&pb.ActResponse{Played: played},
		&pb.ChooseRequest{Turns: turns, Over: true},
		&pb.ObserveRequest{Run: 2, Turns: turns},
		&pb.HelpRequest{Slot: "reflector", Run: &pb.Run{Number: 2, Turns: turns}, Best: &pb.Run{Turns: []*pb.Turn{turnAt(room / 2)}}},
	}
}

func TestACodecWritesAndReadsOrdinaryProtobuf(t *testing.T) {
	writer, reader := &Codec{Share: true}, &Codec{Share: true}
	for room := range 6 {
		for i, m := range messages(room) {
			want := messages(room)[i]
			data, err := writer.Append(nil, m)
			plain, shared := m.ProtoReflect().New().Interface(), m.ProtoReflect().New().Interface()
			err = errors.Join(err, proto.Unmarshal(data, plain), reader.Decode(data, shared))
			clear(data)
			if err != nil || !proto.Equal(m, want) || !proto.Equal(plain, want) || !proto.Equal(shared, want) {
				t.Fatalf("%v\nwant %v\nleft %v\nwrote %v\nread %v", err, want, m, plain, shared)
			}
		}
	}
}

func TestCuesAreSharedOnlyIfPromisedAndAreForgottenInTime(t *testing.T) {
	read := func(c *Codec, room int) *pb.Observation {
		data, _ := proto.Marshal(turnAt(room))
		var turn pb.Turn
		if err := c.Decode(data, &turn); err != nil {
			t.Fatal(err)
		}
		return turn.Observation
	}
	for _, share := range []bool{false, true} {
		c := &Codec{Share: share}
		first, again := read(c, 0), read(c, 0)
		if (first.Scene == again.Scene) != share || (first.Offers[0] == again.Offers[0]) != share || &first.Offers[0] == &again.Offers[0] {
			t.Errorf("with Share %v, the wrong cues are shared", share)
		}
		for room := 1; room < 2*cacheRoom/entrySize; room++ {
			read(c, room)
		}
		if later := read(c, 0); later.Scene == first.Scene || (later.Offers[0] == first.Offers[0]) != share {
			t.Errorf("with Share %v, a scene long past was kept, or an offer in use was not", share)
		}
	}
}

func TestNoPieceEscapesInspection(t *testing.T) {
	data, _ := proto.Marshal(messages(3)[1])
	for _, text := range []string{"Taken.", "Room 3", "lamp", "dig", "take key", "7"} {
		c := &Codec{Share: true, Inspect: func(piece proto.Message, _ []byte) error {
			if strings.Contains(fmt.Sprint(piece), `"`+text+`"`) {
				return errors.New("refused")
			}
			return nil
		}}
		for range 2 {
			if c.Decode(data, &pb.ActResponse{}) == nil {
				t.Errorf("%q passed", text)
			}
		}
	}
}

func FuzzDecode(f *testing.F) {
	for i, m := range messages(1) {
		data, _ := proto.Marshal(m)
		f.Add(uint8(i), data)
		f.Add(uint8(i), data[:len(data)/2])
		f.Add(uint8(i), []byte(strings.ReplaceAll(string(data), "lamp", "\xff\xfe\xc0\x80")))
	}
	kinds, c := messages(0), &Codec{Share: true}
	f.Fuzz(func(t *testing.T, kind uint8, data []byte) {
		empty := kinds[int(kind)%len(kinds)].ProtoReflect()
		got, want := empty.New().Interface(), empty.New().Interface()
		err, wantErr := c.Decode(data, got), proto.Unmarshal(data, want)
		if (err == nil) != (wantErr == nil) || err == nil && !proto.Equal(got, want) {
			t.Errorf("got %v, %v; want %v, %v", got, err, want, wantErr)
		}
	})
}
