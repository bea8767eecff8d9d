package helm

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/internal/format/helm/render"
)

// storedFile is a file in the record of a release. JSON holds its data in base64.
type storedFile struct {
	Name string `json:"name"`
	Data []byte `json:"data"`
}

type byteCounter int

func (c *byteCounter) Write(data []byte) (int, error) {
	*c += byteCounter(len(data))
	return len(data), nil
}

// storedBytes returns the size of the record that Helm keeps of a release: the top chart's own files, the values and
// the manifest, as JSON, compressed and in base64. It is 0 where the record is too small to be worth compressing.
func (s *session) storedBytes(result *render.Result) int {
	const harmless = 700 << 10 // so much JSON stays under a mebibyte even if it does not compress
	if len(result.Cases) == 0 || s.user.NotStored {
		return 0
	}
	top := s.model.top
	var templates, files []storedFile
	var manifest strings.Builder
	size := len(top.Schema)
	for _, t := range top.Templates {
		size += len(t.Source)
	}
	for _, data := range top.Files {
		size += len(data)
	}
	size = base64.StdEncoding.EncodedLen(size)
	for _, o := range result.Cases[0].Outputs {
		size += len(o.Text.String)
	}
	if size < harmless {
		return 0
	}
	for _, t := range top.Templates {
		templates = append(templates, storedFile{t.Name, []byte(t.Source)})
	}
	for _, name := range slices.Sorted(maps.Keys(top.Files)) {
		files = append(files, storedFile{name, top.Files[name]})
	}
	for _, o := range slices.Backward(result.Cases[0].Outputs) {
		for _, document := range split(o.Text) {
			manifest.WriteString("---\n# Source: " + o.Path + "\n" + document.String)
		}
	}
	record, err := json.Marshal([]any{top.Metadata, templates, result.Cases[0].Defaults, []byte(top.Schema), files, s.user.Values, manifest.String()})
	if err != nil {
		return 0
	}
	// Helm takes the best compression, which is slow. The fastest gives more bytes, so it can show that there is no need.
	compressed := func(level int) int {
		var count byteCounter
		writer, _ := gzip.NewWriterLevel(&count, level) // the levels are valid, and counting cannot fail
		_, _ = writer.Write(record)
		_ = writer.Close()
		return int(count)
	}
	if compressed(gzip.BestSpeed) < harmless {
		return 0
	}
	return base64.StdEncoding.EncodedLen(compressed(gzip.BestCompression))
}
