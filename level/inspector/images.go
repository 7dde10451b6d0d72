package inspector

import (
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"slices"

	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/gamefs"
	"github.com/propbag/propbag/level"
)

const (
	mostImageBytes = 64 << 20
	// enoughImageBytes ends the data of one answer, so that the rest is asked for again.
	enoughImageBytes = 16 << 20
)

// imageTypes are those that are served. SVG is none, since it may hold a script.
var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp", "image/bmp"}

type imagesRequest struct {
	// IDs is nil for all.
	IDs  []int `json:"ids"`
	Data bool  `json:"data"`
}

type imageFile struct {
	ID          int    `json:"id"`
	Path        string `json:"path,omitempty"`
	File        string `json:"file,omitempty"`
	Transparent string `json:"transparent,omitempty"`
	// Version changes with the file.
	Version string `json:"version,omitempty"`
	Type    string `json:"type,omitempty"`
	Data    []byte `json:"data,omitempty"`
	Problem string `json:"problem,omitempty"`
	asset   gamefs.Asset
}

type imagesAnswer struct {
	Images   []imageFile `json:"images"`
	withData bool
}

// images serves only what the level refers to. A request names no path, only an id that the level has given.
func (s *session) images(r imagesRequest) (*imagesAnswer, error) {
	referred := s.mirror.scenery.referred()
	ids := slices.Compact(slices.Sorted(slices.Values(r.IDs)))
	if r.IDs == nil {
		ids = slices.Sorted(maps.Keys(referred))
	}
	files, byName := loaderOf(s.level.Root()).Files(), map[string]*fileset.File{}
	for _, f := range files.All() {
		byName[f.Name] = f
	}
	answer := &imagesAnswer{Images: []imageFile{}, withData: r.Data}
	for _, id := range ids {
		if !referred[id] {
			answer.Images = append(answer.Images, imageFile{ID: id, Problem: "the level refers to no image of this id"})
			continue
		}
		image := s.mirror.scenery.images.Get(id)
		from := byName[image.From]
		if from == nil {
			return nil, fmt.Errorf("%w: the file that refers to %.200q", level.ErrNotFound, image.Path)
		}
		asset := files.Asset(from, image.Path)
		if s.game != nil && s.game.tool.First == nil { // the tool was given the game's folder
			asset.Root = s.game.tool.Root
		}
		answer.Images = append(answer.Images, imageFile{
			ID: id, Path: image.Path, File: image.From, Transparent: image.Transparent, Problem: image.Absence, asset: asset,
		})
	}
	return answer, nil
}

func (a *imagesAnswer) finish() {
	total := 0
	for i := range a.Images {
		image := &a.Images[i]
		if image.Problem != "" {
			continue
		}
		err := image.read(a.withData && total < enoughImageBytes)
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		if errors.Is(err, fs.ErrNotExist) {
			err = errors.New("the file is missing")
		}
		image.Problem = messageOf(err)
		total += len(image.Data)
	}
}

func (image *imageFile) read(withData bool) error {
	f, err := image.asset.Open()
	if err != nil {
		return err
	}
	defer func() { _ = f.Close() }() // it was only read
	info, err := f.Stat()
	if err != nil {
		return err
	}
	const sniffed = 512
	limit := int64(sniffed)
	if withData || info.ModTime().IsZero() { // in some file systems only the bytes tell of a change
		limit = mostImageBytes
	}
	if info.Size() > mostImageBytes {
		return fmt.Errorf("it has more than %d MiB", mostImageBytes>>20)
	}
	data, err := io.ReadAll(io.LimitReader(f, limit))
	if err != nil {
		return err
	}
	kind := http.DetectContentType(data)
	if !slices.Contains(imageTypes, kind) {
		return errors.New("it is no PNG, JPEG, GIF, WebP or BMP image")
	}
	image.Type, image.Version = kind, fmt.Sprintf("%d-%x", info.Size(), info.ModTime().UnixNano())
	if info.ModTime().IsZero() {
		image.Version = fmt.Sprintf("%d-%x", len(data), crc32.ChecksumIEEE(data))
	}
	if withData {
		image.Data = data
	}
	return nil
}
