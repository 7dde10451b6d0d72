package inspector

import (
	"github.com/propbag/propbag/bag"
	"github.com/propbag/propbag/internal/drawing"
	"github.com/propbag/propbag/internal/fileset"
	"github.com/propbag/propbag/internal/load"
	"github.com/propbag/propbag/internal/store"
	"github.com/propbag/propbag/level"
)

// scenery asks the formats of a level's files how their objects are drawn.
type scenery struct {
	level  *level.Level
	images drawing.Images
	// loader is that of the load last seen, and loads counts those.
	loader *load.Loader
	loads  int
	// backdrops has the objects that have been drawn with an image that they name themselves.
	backdrops map[*bag.Bag]level.Object
	values    drawing.Values
}

func newScenery(lvl *level.Level) *scenery {
	return &scenery{level: lvl, backdrops: map[*bag.Bag]level.Object{}}
}

func loaderOf(o level.Object) *load.Loader {
	host, _ := (*store.Record)(o.Properties()).Table().Host.(load.Host)
	if host == nil {
		return nil
	}
	return host.Loader()
}

func artistOfFile(f *fileset.File) drawing.Artist {
	decoded, ok := f.Document().(interface{ Native() any })
	if !ok {
		return nil
	}
	artist, _ := decoded.Native().(drawing.Artist)
	return artist
}

// artistOf returns the artist of an object's file, or nil. An object that was added since the load has its parent's.
func artistOf(o level.Object) drawing.Artist {
	loader := loaderOf(o)
	for n := (*store.Record)(o.Properties()).Node(); loader != nil && n != nil; n = n.Parent {
		if f := loader.ElementOf(n).File; f != nil {
			return artistOfFile(f)
		}
	}
	return nil
}

// follow reports whether an artist has come or gone since the last call, as with each reload of a map.
// That may change any look, though no property has changed.
func (s *scenery) follow() bool {
	earlier := s.loader
	s.loader = loaderOf(s.level.Root())
	if s.loader == earlier {
		return false
	}
	s.loads++
	return earlier != nil && len(artistsOf(earlier))+len(artistsOf(s.loader)) > 0
}

func artistsOf(loader *load.Loader) []drawing.Artist {
	var artists []drawing.Artist
	for _, f := range loader.Files().All() {
		if artist := artistOfFile(f); artist != nil {
			artists = append(artists, artist)
		}
	}
	return artists
}

// subject is good until the next call.
func (s *scenery) subject(o level.Object) drawing.Subject {
	s.values = drawing.ValuesOf(o, s.values)
	return drawing.Subject{Level: s.level, Object: o, Values: s.values, Images: &s.images}
}

// artOf returns how an object's format draws it, or nil.
func (s *scenery) artOf(o level.Object) *drawing.Look {
	artist := artistOf(o)
	if artist == nil {
		return nil
	}
	art := artist.Look(s.subject(o))
	if art != nil && art.Kind == drawing.Backdrop && len(art.Sprites) > 0 {
		s.backdrops[o.Properties()] = o
	}
	return art
}

// referred returns the ids of the images that the level refers to now.
func (s *scenery) referred() map[int]bool {
	ids := map[int]bool{}
	for _, artist := range artistsOf(loaderOf(s.level.Root())) {
		for _, image := range artist.Images() {
			ids[s.images.ID(image)] = true
		}
	}
	for _, o := range s.backdrops {
		if s.level.Parent(o) == nil { // an undo may bring it back
			continue
		}
		if art := s.artOf(o); art != nil && len(art.Sprites) > 0 {
			ids[art.Sprites[0].Image] = true
		}
	}
	delete(ids, 0)
	return ids
}
