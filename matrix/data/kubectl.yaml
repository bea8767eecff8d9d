# What each kubectl can do. It applies files as they are: it expands nothing.
releases:
  - 1.5.0..1.21.0
  - 1.21.1 # a patch release that changed its kustomize
  - 1.22.0..1.38.0
evidence: https://github.com/kubernetes/kubernetes/tags

capabilities:
  # Keeps a copy of each object in an annotation, unless --server-side is given.
  apply.client-side: {versions: "*", evidence: "https://kubernetes.io/docs/tasks/manage-kubernetes-objects/declarative-config/"}
  apply.refuses-unknown-fields: {versions: "*", evidence: "https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation"}
  # Splits at "--- # comment", and refuses other text after "---" (k8s.io/apimachinery v0.22).
  yaml.separator-comments:
    versions: ">=1.22.0"
    evidence: https://github.com/kubernetes/apimachinery/blob/v0.22.2/pkg/util/yaml/decoder.go

facts:
  # The kustomize behind apply -k. 1.28 to 1.30 have a commit shortly after 5.0.3.
  embeds.kustomize:
    - {versions: ">=1.14.0-0 <1.21.0-0", value: "2.0.3", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/README.md"}
    - {versions: ">=1.21.0-0 <1.21.1-0", value: "4.0.5", evidence: "https://github.com/kubernetes/kubectl/blob/v0.21.0/go.mod"}
    - {versions: ">=1.21.1-0 <1.22.0-0", value: "4.1.2", evidence: "https://github.com/kubernetes/kubectl/blob/v0.21.1/go.mod"}
    - {versions: ">=1.22.0-0 <1.23.0-0", value: "4.2.0", evidence: "https://github.com/kubernetes/kubectl/blob/v0.22.0/go.mod"}
    - {versions: ">=1.23.0-0 <1.24.0-0", value: "4.4.1", evidence: "https://github.com/kubernetes/kubectl/blob/v0.23.0/go.mod"}
    - {versions: ">=1.24.0-0 <1.25.0-0", value: "4.5.4", evidence: "https://github.com/kubernetes/kubectl/blob/v0.24.0/go.mod"}
    - {versions: ">=1.25.0-0 <1.27.0-0", value: "4.5.7", evidence: "https://github.com/kubernetes/kubectl/blob/v0.25.0/go.mod"}
    - {versions: ">=1.27.0-0 <1.28.0-0", value: "5.0.1", evidence: "https://github.com/kubernetes/kubectl/blob/v0.27.0/go.mod"}
    - {versions: ">=1.28.0-0 <1.31.0-0", value: "5.0.4-0.20230601165947", evidence: "https://github.com/kubernetes/kubectl/blob/v0.28.0/go.mod"}
    - {versions: ">=1.31.0-0 <1.32.0-0", value: "5.4.2", evidence: "https://github.com/kubernetes/kubectl/blob/v0.31.0/go.mod"}
    - {versions: ">=1.32.0-0 <1.33.0-0", value: "5.5.0", evidence: "https://github.com/kubernetes/kubectl/blob/v0.32.0/go.mod"}
    - {versions: ">=1.33.0-0 <1.34.0-0", value: "5.6.0", evidence: "https://github.com/kubernetes/kubectl/blob/v0.33.0/go.mod"}
    - {versions: ">=1.34.0-0 <1.36.0-0", value: "5.7.1", evidence: "https://github.com/kubernetes/kubectl/blob/v0.34.0/go.mod"}
    - {versions: ">=1.36.0-0 <1.38.0-0", value: "5.8.1", evidence: "https://github.com/kubernetes/kubectl/blob/v0.36.0/go.mod"}
    - {versions: ">=1.38.0-0", value: "5.8.3", evidence: "https://github.com/kubernetes/kubectl/blob/v0.38.0/go.mod"}
