package fileset

// Draft is the bytes of one of a level's files, without and with its unsaved edits.
type Draft struct {
	// Path is the file's [File.Stored]: if an overlay replaces the file, it is the overlay's.
	Path string
	// Base is empty for a file that an edit has made.
	Base, Edited string
}
