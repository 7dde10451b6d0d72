package inspector

import "github.com/propbag/propbag/level"

// session is what the inspector knows of the level. Only the game's goroutine uses it.
type session struct{ level *level.Level }

func (s *session) detach() {}
