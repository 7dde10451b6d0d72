package store

// Inheritance returns a record with this one's class, template and layers, and no other override.
func (r *Record) Inheritance() *Record { return &Record{shape: r.Shape()} }
