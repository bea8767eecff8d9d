package matrix

import "maps"

// WithDataFile returns a policy whose clients are the built-in ones, as if data/ had one more file.
func WithDataFile(name, text string) *Policy {
	m := &Matrix{maps.Clone(Builtin().clients)}
	m.clients[name] = func() (*Client, error) { return parseClient(name, []byte(text)) }
	return &Policy{matrix: m}
}
