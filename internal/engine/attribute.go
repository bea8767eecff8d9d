package engine

// Attribute says who asks for the versions of one client, where they were found out and not given:
// source goes into the summary, and the sentence reason into each finding that they cause.
func (r *Run) Attribute(client, source, reason string) {
	if p, asked := r.promises[client]; asked {
		p.source, p.reason = source, reason
		r.promises[client] = p
	}
}
