// Package manifest holds the rules that apply to any file of Kubernetes objects, after expansion.
package manifest

import "github.com/compatctl/compatctl/internal/rule"

// Rules is the family.
var Rules = []*rule.Rule{invalidYAML, duplicateKey, separator, incompleteObject, encoding}

const splitter = "https://github.com/kubernetes/apimachinery/blob/v0.22.2/pkg/util/yaml/decoder.go"
