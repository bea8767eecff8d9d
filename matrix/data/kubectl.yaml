# What each kubectl can do. It applies files as they are: it expands nothing.
releases:
  - 1.5.0..1.36.0
evidence: https://github.com/kubernetes/kubernetes/tags

capabilities:
  # Splits at "--- # comment", and refuses other text after "---" (k8s.io/apimachinery v0.22).
  yaml.separator-comments:
    versions: ">=1.22.0"
    evidence: https://github.com/kubernetes/apimachinery/blob/v0.22.2/pkg/util/yaml/decoder.go
