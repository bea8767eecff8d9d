package cluster

import (
	"errors"
	"regexp"
	"strings"

	"github.com/compatctl/compatctl/internal/text/redact"
)

// kubeconfigError rewords an error of client-go, whose messages may hold whole entries of the file, tokens included.
func kubeconfigError(err error) error {
	message := err.Error()
	if file := regexp.MustCompile(`error loading config file ("[^"]*")`).FindStringSubmatch(message); file != nil {
		return errors.New("kubeconfig: cannot load " + file[1] + ": " + loadFailure(message))
	}
	// What is left are faults of validation, which name entries and paths, and quote only URLs.
	return errors.New("kubeconfig: " + redact.URLs(message))
}

// loadFailure returns the parts of a decoder's message that are known to quote no value.
func loadFailure(message string) string {
	safe := regexp.MustCompile(`duplicate name "[^"]*"|yaml: line \d+|cannot unmarshal \w+ into Go struct field [\w.-]+|illegal base64 data|` +
		`permission denied|is a directory|no kind "\w*" is registered for version "[\w./]*"`)
	if found := safe.FindString(message); found != "" {
		return strings.Replace(found, "yaml: line", "invalid YAML at line", 1)
	}
	return "it is not a valid kubeconfig"
}
