package install

import (
	"errors"
	"fmt"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

var errUnstamped = errors.New("this build carries no version, as after a plain go build; install a release")

// versionIn reads a version from what a Kubernetes program prints: by itself on a line, or as the
// gitVersion of a Go value, JSON or YAML.
func versionIn(output string) (matrix.Version, error) {
	text, _, _ := strings.Cut(strings.TrimSpace(output), "\n")
	if _, after, found := strings.Cut(strings.Replace(output, "GitVersion", "gitVersion", 1), "gitVersion"); found {
		text = strings.TrimPrefix(strings.TrimLeft(strings.TrimPrefix(after, `"`), ": "), `"`)
		text = text[:strings.IndexAny(text+"\n", "\",\n")]
	} else if strings.Contains(output, "goVersion") || strings.HasPrefix(text, "{") {
		text = "" // JSON and YAML leave an empty field out
	}
	if text = strings.TrimSpace(text); text == "" || strings.HasPrefix(text, "v0.0.0") {
		return matrix.Version{}, errUnstamped
	}
	v, err := matrix.ParseVersion(text)
	if err != nil {
		return v, fmt.Errorf("it printed %.80q, which is not a version", text)
	}
	return v, nil
}
