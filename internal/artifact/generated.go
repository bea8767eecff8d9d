package artifact

// IsGenerated reports whether the file is a build's output and not a file of the release.
func (f *File) IsGenerated() bool { return f.Origin != nil }

// InSource follows a location in a generated file back to the file that someone wrote.
// The result keeps the Document, which tells its variants.
func (l Location) InSource() Location {
	for l.File != nil && l.File.IsGenerated() {
		origin := l.File.Origin(l.Start, l.End)
		origin.Document = l.Document
		l = origin
	}
	return l
}

// Unread is something that a unit refers to and that was not read, such as a remote base. Reports list it as not checked.
type Unread struct {
	At   Location // the reference
	What string
	Why  string
}

// IsIncomplete reports whether the unit may give more objects than its variants hold.
func (u *Unit) IsIncomplete() bool { return len(u.Unread) > 0 || u.Failed }
