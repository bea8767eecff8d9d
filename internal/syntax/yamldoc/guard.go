package yamldoc

import (
	"context"
	"io"
	"reflect"
	"strings"

	"golang.org/x/sync/semaphore"
	"gopkg.in/yaml.v3"

	"github.com/compatctl/compatctl/internal/limits"
)

// yaml.v3 builds its whole tree before anything can count it, at about 180 bytes a node. Two guards keep that in bounds.

// parallelBytes is how much text yaml.v3 reads at one time, on all cores together. A longer text is read alone.
const parallelBytes = 1 << 20

var beingRead = semaphore.NewWeighted(parallelBytes)

// waitForTurn blocks until yaml.v3 may read a text. Call done when its tree is no longer needed.
func waitForTurn(text string) (done func()) {
	weight := int64(min(len(text), parallelBytes))
	_ = beingRead.Acquire(context.Background(), weight) // fails only when its context ends
	return func() { beingRead.Release(weight) }
}

// tokensPerNode is about what ordinary YAML has: a scalar comes with a comma, a dash, or a key or value mark.
const tokensPerNode = 2

// guardedReader stops yaml.v3 when it has read more tokens and comments than limits.DocumentNodes allows for.
type guardedReader struct {
	io.Reader

	decoder   *yaml.Decoder
	allowance int
	exceeded  bool
}

// newDecoder returns a decoder of text, and its guard.
func newDecoder(text string) (*yaml.Decoder, *guardedReader) {
	guard := &guardedReader{Reader: strings.NewReader(text), allowance: tokensPerNode * limits.DocumentNodes}
	if len(text) < limits.DocumentNodes/tokensPerNode {
		return yaml.NewDecoder(guard.Reader), guard
	}
	// Only the token ? gives two nodes: an empty key and its empty value.
	guard.allowance -= min(strings.Count(text, "?"), limits.DocumentNodes)
	guard.decoder = yaml.NewDecoder(guard)
	return guard.decoder, guard
}

// Read looks at the parser's own counters, which are not exported. TestNodeLimits fails if they move.
func (g *guardedReader) Read(buffer []byte) (int, error) {
	parser := reflect.ValueOf(g.decoder).Elem().FieldByName("parser").Elem().FieldByName("parser")
	// A comment's record is as large as a node, and its list grows by copying.
	if int(parser.FieldByName("tokens_parsed").Int())+3*parser.FieldByName("comments").Len() > g.allowance {
		g.exceeded = true
		return 0, limits.ErrDocumentNodes
	}
	return g.Reader.Read(buffer)
}
