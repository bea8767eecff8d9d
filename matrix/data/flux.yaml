# What each Flux can do, with default feature gates. It runs in the cluster, so it is judged as a server is.
displayName: Flux
server: true
releases:
  - 2.0.0..2.0.1
  - 2.1.0..2.1.2
  - 2.2.0..2.2.3
  - 2.3.0
  - 2.4.0
  - 2.5.0..2.5.1
  - 2.6.0..2.6.4
  - 2.7.0..2.7.5
  - 2.8.0..2.8.8
  - 2.9.0..2.9.4
evidence: https://github.com/fluxcd/flux2/tags

facts:
  embeds.kustomize:
    - {versions: ">=2.0.0-0 <2.2.0-0", value: "5.0.3", evidence: "https://github.com/fluxcd/kustomize-controller/blob/v1.0.0/go.mod"}
    - {versions: ">=2.2.0-0 <2.3.0-0", value: "5.3.0", evidence: "https://github.com/fluxcd/kustomize-controller/blob/v1.2.0/go.mod"}
    - {versions: ">=2.3.0-0 <2.4.0-0", value: "5.4.0", evidence: "https://github.com/fluxcd/kustomize-controller/blob/v1.3.0/go.mod"}
    - {versions: ">=2.4.0-0 <2.5.0-0", value: "5.4.3", evidence: "https://github.com/fluxcd/kustomize-controller/blob/v1.4.0/go.mod"}
    - {versions: ">=2.5.0-0 <2.7.0-0", value: "5.6.0", evidence: "https://github.com/fluxcd/kustomize-controller/blob/v1.5.0/go.mod"}
    - {versions: ">=2.7.0-0 <2.8.0-0", value: "5.7.1", evidence: "https://github.com/fluxcd/kustomize-controller/blob/v1.7.0/go.mod"}
    - {versions: ">=2.8.0-0", value: "5.8.1", evidence: "https://github.com/fluxcd/kustomize-controller/blob/v1.8.0/go.mod"}
  embeds.helm:
    - {versions: ">=2.0.0-0 <2.1.0-0", value: "3.12.1", evidence: "https://github.com/fluxcd/helm-controller/blob/v0.35.0/go.mod"}
    - {versions: ">=2.1.0-0 <2.2.0-0", value: "3.12.3", evidence: "https://github.com/fluxcd/helm-controller/blob/v0.36.0/go.mod"}
    - {versions: ">=2.2.0-0 <2.2.1-0", value: "3.13.2", evidence: "https://github.com/fluxcd/helm-controller/blob/v0.37.0/go.mod"}
    - {versions: ">=2.2.1-0 <2.3.0-0", value: "3.13.3", evidence: "https://github.com/fluxcd/helm-controller/blob/v0.37.1/go.mod"}
    - {versions: ">=2.3.0-0 <2.4.0-0", value: "3.14.4", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.0.1/go.mod"}
    - {versions: ">=2.4.0-0 <2.5.0-0", value: "3.16.1", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.1.0/go.mod"}
    - {versions: ">=2.5.0-0 <2.6.0-0", value: "3.17.1", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.2.0/go.mod"}
    - {versions: ">=2.6.0-0 <2.7.0-0", value: "3.17.3", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.3.0/go.mod"}
    - {versions: ">=2.7.0-0 <2.7.4-0", value: "3.19.0", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.4.0/go.mod"}
    - {versions: ">=2.7.4-0 <2.8.0-0", value: "3.19.2", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.4.4/go.mod"}
    - {versions: ">=2.8.0-0 <2.8.2-0", value: "4.1.1", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.5.0/go.mod"}
    - {versions: ">=2.8.2-0 <2.8.3-0", value: "4.1.3", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.5.2/go.mod"}
    - {versions: ">=2.8.3-0 <2.8.8-0", value: "4.1.4", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.5.3/go.mod"}
    - {versions: ">=2.8.8-0 <2.9.0-0", value: "4.2.0", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.5.5/go.mod"}
    - {versions: ">=2.9.0-0 <2.9.3-0", value: "4.2.2", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.6.1/go.mod"}
    - {versions: ">=2.9.3-0", value: "4.2.4", evidence: "https://github.com/fluxcd/helm-controller/blob/v1.6.3/go.mod"}
  # What flux check accepts.
  kubernetes.minimum:
    - {versions: ">=2.0.0-0 <2.1.0-0", value: "1.24.0", evidence: "https://github.com/fluxcd/flux2/blob/v2.0.0/cmd/flux/check.go"}
    - {versions: ">=2.1.0-0 <2.2.0-0", value: "1.25.0", evidence: "https://github.com/fluxcd/flux2/blob/v2.1.0/cmd/flux/check.go"}
    - {versions: ">=2.2.0-0 <2.3.0-0", value: "1.26.0", evidence: "https://github.com/fluxcd/flux2/blob/v2.2.0/cmd/flux/check.go"}
    - {versions: ">=2.3.0-0 <2.5.0-0", value: "1.28.0", evidence: "https://github.com/fluxcd/flux2/blob/v2.3.0/cmd/flux/check.go"}
    - {versions: ">=2.5.0-0 <2.6.0-0", value: "1.30.0", evidence: "https://github.com/fluxcd/flux2/blob/v2.5.0/cmd/flux/check.go"}
    - {versions: ">=2.6.0-0 <2.7.0-0", value: "1.31.0", evidence: "https://github.com/fluxcd/flux2/blob/v2.6.0/cmd/flux/check.go"}
    - {versions: ">=2.7.0-0 <2.8.0-0", value: "1.32.0", evidence: "https://github.com/fluxcd/flux2/blob/v2.7.0/cmd/flux/check.go"}
    - {versions: ">=2.8.0-0", value: "1.33.0", evidence: "https://github.com/fluxcd/flux2/blob/v2.8.0/cmd/flux/check.go"}

capabilities:
  apply.server-side: {versions: "*", evidence: "https://github.com/fluxcd/pkg/blob/main/ssa/manager_apply.go"}
  apply.refuses-unknown-fields: {versions: "*", evidence: "https://github.com/fluxcd/pkg/blob/main/ssa/manager_apply.go"}
  # flux migrate --path, from a later program, can rewrite manifests to the APIs of this version.
  migrate.files-to: {versions: ">=2.6.0-0", evidence: "https://github.com/fluxcd/flux2/blob/0255957dd70b8dc1aa8882b12c88ca0b4b81b3aa/cmd/flux/migrate.go"}
  build.reads-outside: {versions: "*", evidence: "https://github.com/fluxcd/pkg/blob/main/kustomize/kustomize_generator.go"}

  # Substitution after the build.
  postbuild.keeps-backslashes:
    versions: ">=2.3.0-0"
    evidence: https://github.com/fluxcd/kustomize-controller/blob/v1.3.0/go.mod
  postbuild.allows-unset:
    versions: "<2.9.0-0"
    evidence: https://github.com/fluxcd/kustomize-controller/blob/v1.9.1/internal/features/features.go

  # The API versions that Flux's own CRDs serve, as serves.GROUP/VERSION/KIND.
  serves.source.toolkit.fluxcd.io/v1/Bucket: {versions: ">=2.4.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.9.1/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta1/Bucket: {versions: "<2.7.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.6.2/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta2/Bucket: {versions: "<2.8.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.7.4/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1/ExternalArtifact: {versions: ">=2.7.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.9.1/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1/GitRepository: {versions: "*", evidence: "https://github.com/fluxcd/source-controller/tree/v1.9.1/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta1/GitRepository: {versions: "<2.7.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.6.2/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta2/GitRepository: {versions: "<2.8.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.7.4/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1/HelmChart: {versions: ">=2.3.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.9.1/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta1/HelmChart: {versions: "<2.7.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.6.2/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta2/HelmChart: {versions: "<2.8.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.7.4/config/crd/bases"}
  serves.helm.toolkit.fluxcd.io/v2/HelmRelease: {versions: ">=2.3.0-0", evidence: "https://github.com/fluxcd/helm-controller/tree/v1.6.1/config/crd/bases"}
  serves.helm.toolkit.fluxcd.io/v2beta1/HelmRelease: {versions: "<2.7.0-0", evidence: "https://github.com/fluxcd/helm-controller/tree/v1.3.0/config/crd/bases"}
  serves.helm.toolkit.fluxcd.io/v2beta2/HelmRelease: {versions: ">=2.2.0-0 <2.8.0-0", evidence: "https://github.com/fluxcd/helm-controller/tree/v1.4.5/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1/HelmRepository: {versions: ">=2.3.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.9.1/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta1/HelmRepository: {versions: "<2.7.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.6.2/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta2/HelmRepository: {versions: "<2.8.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.7.4/config/crd/bases"}
  serves.kustomize.toolkit.fluxcd.io/v1/Kustomization: {versions: "*", evidence: "https://github.com/fluxcd/kustomize-controller/tree/v1.9.1/config/crd/bases"}
  serves.kustomize.toolkit.fluxcd.io/v1beta1/Kustomization: {versions: "<2.7.0-0", evidence: "https://github.com/fluxcd/kustomize-controller/tree/v1.6.1/config/crd/bases"}
  serves.kustomize.toolkit.fluxcd.io/v1beta2/Kustomization: {versions: "<2.8.0-0", evidence: "https://github.com/fluxcd/kustomize-controller/tree/v1.7.3/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1/OCIRepository: {versions: ">=2.6.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.9.1/config/crd/bases"}
  serves.source.toolkit.fluxcd.io/v1beta2/OCIRepository: {versions: "<2.8.0-0", evidence: "https://github.com/fluxcd/source-controller/tree/v1.7.4/config/crd/bases"}
