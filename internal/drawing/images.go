package drawing

import "sync"

// Image is a file's reference to an image.
type Image struct {
	// From is the [level.Source.Name] of the file, and Path the reference as it stands there.
	From, Path string
	// Transparent is the colour that stands for nothing, as #RRGGBB, or "".
	Transparent string
	// Absence says why the image is no file, if it isn't. Path is then only its name.
	Absence string
}

// Images gives each image an id, from 1 up. It is safe for concurrent use, and the zero value is empty.
type Images struct {
	mu  sync.Mutex
	ids map[Image]int
	all []Image
}

// ID returns an image's id, or 0 for one without a path.
func (s *Images) ID(image Image) int {
	if image.Path == "" {
		return 0
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ids == nil {
		s.ids = map[Image]int{}
	}
	if s.ids[image] == 0 {
		s.all = append(s.all, image)
		s.ids[image] = len(s.all)
	}
	return s.ids[image]
}

// Get returns the image of an id that [Images.ID] has given.
func (s *Images) Get(id int) Image {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.all[id-1]
}
