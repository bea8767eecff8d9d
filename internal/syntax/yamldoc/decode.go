package yamldoc

import (
	"bytes"

	"gopkg.in/yaml.v3"
)

// DecodeTrusted fills a struct with yaml tags from data that is built into compatctl, and refuses unknown keys.
// Users' files go through Parse, which has positions and limits.
func DecodeTrusted(data []byte, into any) error {
	decoder := yaml.NewDecoder(bytes.NewReader(data))
	decoder.KnownFields(true)
	return decoder.Decode(into)
}
