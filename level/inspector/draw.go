package inspector

import (
	"fmt"

	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/drawing"
	"github.com/propbag/propbag/level"
)

// unfinished is an answer whose costly part is done on the server's goroutine, outside the game's frame.
type unfinished interface{ finish() }

type drawRequest struct {
	Object targets `json:"object"`
}

type drawnObject struct {
	ID int `json:"id"`
	// Position is left out for a layer.
	Position *[2]float64 `json:"position,omitempty"`
	*drawing.Look
}

type drawingAnswer struct {
	Objects []drawnObject `json:"objects"`
}

// drawing tells how some objects' formats draw them. A page gets the same with its rows.
func (s *session) drawing(r drawRequest) (drawingAnswer, error) {
	objects, err := s.resolveAll(r.Object)
	answer := drawingAnswer{Objects: []drawnObject{}}
	for _, o := range objects {
		drawn := drawnObject{ID: s.mirror.idOf(o), Look: s.mirror.scenery.artOf(o)}
		if drawn.Look != nil && !drawn.Kind.IsLayer() {
			l := placingOf(o, bag.List(o))
			if placed := l.shape(); placed != nil {
				drawn.Position = &[2]float64{placed.Position[0], placed.Position[2]}
			}
		}
		answer.Objects = append(answer.Objects, drawn)
	}
	return answer, err
}

type tileLayer struct {
	ID int `json:"id"`
	*drawing.Tiles
	// Problem says why there are no tiles.
	Problem string `json:"problem,omitempty"`
	decode  func() (*drawing.Tiles, error)
}

type tilesAnswer struct {
	Layers []tileLayer `json:"layers"`
}

// tiles gives the content of some tile layers.
func (s *session) tiles(r drawRequest) (*tilesAnswer, error) {
	objects, err := s.resolveAll(r.Object)
	if err != nil {
		return nil, err
	}
	answer, cells := new(tilesAnswer), 0
	for _, o := range objects {
		if cells >= drawing.MostTiles {
			return nil, badRequest("ask for fewer layers at once: these have more than %d cells", drawing.MostTiles)
		}
		layer, count, err := s.tileLayerOf(o)
		if err != nil {
			return nil, err
		}
		answer.Layers, cells = append(answer.Layers, layer), cells+max(count, 1)
	}
	return answer, nil
}

func (s *session) tileLayerOf(o level.Object) (layer tileLayer, cells int, err error) {
	layer.ID = s.mirror.idOf(o)
	switch art := s.mirror.scenery.artOf(o); {
	case art != nil && art.Kind == drawing.TileLayer:
		layer.decode = artistOf(o).Tiles(s.mirror.scenery.subject(o))
		return layer, art.Cells, nil
	case art != nil && art.Problem != "":
		layer.Problem = art.Problem
		return layer, 0, nil
	}
	return layer, 0, fmt.Errorf("%s is no layer of tiles", s.level.Path(o))
}

func (a *tilesAnswer) finish() {
	for i := range a.Layers {
		layer := &a.Layers[i]
		if layer.decode == nil {
			continue
		}
		var err error
		layer.Tiles, err = layer.decode()
		layer.Problem = messageOf(err)
	}
}
