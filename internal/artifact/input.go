package artifact

// Input returns the name of the value that a template prints at a location, such as .Values.port, or "".
func (l Location) Input() string {
	d := l.Document
	if d == nil || d.Files == nil {
		return ""
	}
	for _, s := range d.Mapped.Spans {
		if s.Name != "" && d.fileOf(s) == l.File && s.SourceStart >= l.Start && s.SourceStart <= max(l.Start, l.End-1) {
			return s.Name
		}
	}
	return ""
}
