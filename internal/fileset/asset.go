package fileset

import "github.com/propbag/propbag/internal/gamefs"

// Asset returns a file's reference to another that no load reads. It stays good after the set is gone.
func (s *Set) Asset(from *File, reference string) gamefs.Asset {
	return gamefs.Asset{FS: s.config.FS, From: from.Path, Reference: reference, Mounts: s.config.Mounts}
}
