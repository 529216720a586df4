package main

import (
	"archive/zip"
	"bytes"
	"context"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/converter"
	"go.temporal.io/sdk/workflow"
)

const (
	// pieceSize is under the size at which the server warns of a payload.
	pieceSize     = 500_000
	largestParcel = 1 << 30
)

// parcel is a zip archive that lies with the Temporal server, so the machines need share nothing
// else. Each piece is the input of a workflow that only waits, and so is kept until it is discarded.
type parcel struct {
	ID     string
	Pieces int
}

func piece(ctx workflow.Context, _ []byte) error {
	return workflow.Await(ctx, func() bool { return false })
}

func (p parcel) pieceID(n int) string { return fmt.Sprintf("cairn-parcel-%s-%d", p.ID, n) }

// post sends and fetches parcels.
type post struct {
	client.Client
	queue string
}

// send packs the files and folders at some paths under a root.
func (p post) send(ctx context.Context, root string, paths ...string) (parcel, error) {
	sent := parcel{ID: rand.Text()}
	data, err := pack(os.DirFS(root), paths)
	if err != nil {
		return sent, err
	}
	for part := range slices.Chunk(data, pieceSize) {
		options := client.StartWorkflowOptions{ID: sent.pieceID(sent.Pieces), TaskQueue: p.queue, WorkflowExecutionTimeout: longest}
		if _, err := p.ExecuteWorkflow(ctx, options, piece, part); err != nil {
			return sent, err
		}
		sent.Pieces++
	}
	return sent, nil
}

// fetch unpacks a parcel into a folder.
func (p post) fetch(ctx context.Context, sent parcel, folder string) error {
	var data []byte
	for n := range sent.Pieces {
		events := p.GetWorkflowHistory(ctx, sent.pieceID(n), "", false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT)
		if !events.HasNext() {
			return fmt.Errorf("%s has no history", sent.pieceID(n))
		}
		first, err := events.Next()
		if err != nil {
			return err
		}
		var part []byte
		if err := converter.GetDefaultDataConverter().FromPayloads(first.GetWorkflowExecutionStartedEventAttributes().GetInput(), &part); err != nil {
			return err
		}
		data = append(data, part...)
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return err
	}
	return os.CopyFS(folder, archive)
}

// discard leaves a parcel to the server's own clearing. If that fails, the parcel runs out in time.
func (p post) discard(ctx context.Context, sent parcel) {
	for n := range sent.Pieces {
		_ = p.TerminateWorkflow(ctx, sent.pieceID(n), "", "delivered")
	}
}

func pack(root fs.FS, paths []string) ([]byte, error) {
	var data bytes.Buffer
	archive, packed, size := zip.NewWriter(&data), map[string]bool{}, int64(0)
	add := func(name string, _ fs.DirEntry, err error) error {
		if err != nil || packed[name] {
			return err
		}
		packed[name] = true
		info, err := fs.Stat(root, name)
		if err != nil {
			return err
		} else if size += info.Size(); size > largestParcel {
			return fmt.Errorf("with %s, the files come to more than %d MiB", name, largestParcel>>20)
		}
		return addFile(archive, root, name, info)
	}
	for _, path := range paths {
		if err := fs.WalkDir(root, filepath.ToSlash(path), add); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return data.Bytes(), err
}

func addFile(archive *zip.Writer, root fs.FS, name string, info fs.FileInfo) error {
	header := &zip.FileHeader{Name: name, Method: zip.Deflate}
	if header.SetMode(info.Mode()); info.IsDir() {
		header.Name += "/"
		_, err := archive.CreateHeader(header)
		return err
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a plain file", name)
	}
	content, err := fs.ReadFile(root, name)
	if err != nil {
		return err
	}
	w, err := archive.CreateHeader(header)
	if err == nil {
		_, err = w.Write(content)
	}
	return err
}
