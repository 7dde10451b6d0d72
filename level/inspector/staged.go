package inspector

import (
	"net/http"
	"time"

	"github.com/propbag/propbag/level"
)

// scanBudget is what one request that looks at every object takes of a frame.
const scanBudget = 4 * time.Millisecond

// nextFrame has the game's goroutine run some work in its next frame, and waits for that.
type nextFrame func(work func()) error

// staged is what a verb answers with if its work is too much for one frame. It runs on the
// server's goroutine, and may touch the level only in the work that it gives to inFrame.
type staged func(inFrame nextFrame) (answer any, err error)

// framesFor gives each piece of a request's work the whole patience. It fails once the client has left.
func (in *Inspector) framesFor(r *http.Request) nextFrame {
	return func(work func()) error {
		_, err := in.await(r, time.Now(), func() (any, error) {
			work()
			return nil, nil
		})
		return err
	}
}

// listed is an object and its id.
type listed struct {
	id     int
	object level.Object
}

func idsOf(objects []listed) []int {
	ids := make([]int, len(objects))
	for i, l := range objects {
		ids[i] = l.id
	}
	return ids
}

// everything returns all objects in document order.
func (s *session) everything() []listed {
	s.mirror.revision++
	s.mirror.rearrange()
	all := make([]listed, len(s.mirror.order))
	for i, e := range s.mirror.order {
		all[i] = listed{e.row.ID, e.object}
	}
	return all
}

// scan visits those of some objects that are still in the level, a few milliseconds in each frame.
func (s *session) scan(inFrame nextFrame, objects []listed, visit func(listed)) error {
	for len(objects) > 0 {
		err := inFrame(func() {
			for start := time.Now(); len(objects) > 0 && time.Since(start) < scanBudget; objects = objects[1:] {
				if s.mirror.present(objects[0].object) {
					visit(objects[0])
				}
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// window is the part of a long answer that is given in full.
type window struct {
	Offset int  `json:"offset"`
	Limit  *int `json:"limit"`
}

// These bound a window, since it is worded in one frame.
const (
	usualLimit = 100
	mostLimit  = 1000
)

func (w window) check() error {
	if w.Offset < 0 || w.Limit != nil && (*w.Limit < 0 || *w.Limit > mostLimit) {
		return badRequest(`"offset" counts from 0, and "limit" is from 0 to %d`, mostLimit)
	}
	return nil
}

func inWindow[T any](w window, all []T) []T {
	limit := usualLimit
	if w.Limit != nil {
		limit = *w.Limit
	}
	all = all[min(w.Offset, len(all)):]
	return all[:min(limit, len(all))]
}
