package artifact

// Network is a planned cluster network, and what exists already.
type Network struct{}
