# What each kubectl can do. It applies files as they are: it expands nothing.
releases:
  - 1.5.0..1.36.0
evidence: https://github.com/kubernetes/kubernetes/tags

capabilities:
  # Keeps a copy of each object in an annotation, unless --server-side is given.
  apply.client-side: {versions: "*", evidence: "https://kubernetes.io/docs/tasks/manage-kubernetes-objects/declarative-config/"}
  apply.refuses-unknown-fields: {versions: "*", evidence: "https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation"}
  # Splits at "--- # comment", and refuses other text after "---" (k8s.io/apimachinery v0.22).
  yaml.separator-comments:
    versions: ">=1.22.0"
    evidence: https://github.com/kubernetes/apimachinery/blob/v0.22.2/pkg/util/yaml/decoder.go
