package artifact

// Install is what a command line would install, and where.
type Install struct{}
