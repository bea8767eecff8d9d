# What each Argo CD can do. It runs in the cluster, so it is judged as a server is.
displayName: Argo CD
server: true
releases:
  - 2.0.0..2.0.5
  - 2.1.0..2.1.16
  - 2.2.0..2.2.16
  - 2.3.0..2.3.17
  - 2.4.0..2.4.28
  - 2.5.0..2.5.22
  - 2.6.0..2.6.15
  - 2.7.0..2.7.18
  - 2.8.0..2.8.21
  - 2.9.0..2.9.22
  - 2.10.0..2.10.20
  - 2.11.0..2.11.14
  - 2.12.0..2.12.13
  - 2.13.0..2.13.9
  - 2.14.0..2.14.21
  - 3.0.0..3.0.23
  - 3.1.0..3.1.16
  - 3.2.0..3.2.12
  - 3.3.0..3.3.19
  - 3.4.0..3.4.18
  - 3.5.0..3.5.13
  - 3.6.0..3.6.7
evidence: https://github.com/argoproj/argo-cd/tags

facts:
  embeds.kustomize:
    - {versions: ">=2.0.0-0 <2.1.0-0", value: "3.9.4", evidence: "https://github.com/argoproj/argo-cd/blob/v2.0.0/hack/tool-versions.sh"}
    - {versions: ">=2.1.0-0 <2.3.0-0", value: "4.2.0", evidence: "https://github.com/argoproj/argo-cd/blob/v2.1.0/hack/tool-versions.sh"}
    - {versions: ">=2.3.0-0 <2.5.0-0", value: "4.4.1", evidence: "https://github.com/argoproj/argo-cd/blob/v2.3.0/hack/tool-versions.sh"}
    - {versions: ">=2.5.0-0 <2.7.0-0", value: "4.5.7", evidence: "https://github.com/argoproj/argo-cd/blob/v2.5.0/hack/tool-versions.sh"}
    - {versions: ">=2.7.0-0 <2.8.0-0", value: "5.0.1", evidence: "https://github.com/argoproj/argo-cd/blob/v2.7.0/hack/tool-versions.sh"}
    - {versions: ">=2.8.0-0 <2.9.0-0", value: "5.1.0", evidence: "https://github.com/argoproj/argo-cd/blob/v2.8.0/hack/tool-versions.sh"}
    - {versions: ">=2.9.0-0 <2.12.0-0", value: "5.2.1", evidence: "https://github.com/argoproj/argo-cd/blob/v2.9.0/hack/tool-versions.sh"}
    - {versions: ">=2.12.0-0 <2.13.0-0", value: "5.4.2", evidence: "https://github.com/argoproj/argo-cd/blob/v2.12.0/hack/tool-versions.sh"}
    - {versions: ">=2.13.0-0 <3.0.0-0", value: "5.4.3", evidence: "https://github.com/argoproj/argo-cd/blob/v2.13.0/hack/tool-versions.sh"}
    - {versions: ">=3.0.0-0 <3.1.0-0", value: "5.6.0", evidence: "https://github.com/argoproj/argo-cd/blob/v3.0.0/hack/tool-versions.sh"}
    - {versions: ">=3.1.0-0 <3.3.0-0", value: "5.7.0", evidence: "https://github.com/argoproj/argo-cd/blob/v3.1.0/hack/tool-versions.sh"}
    - {versions: ">=3.3.0-0 <3.3.1-0", value: "5.8.0", evidence: "https://github.com/argoproj/argo-cd/blob/v3.3.0/hack/tool-versions.sh"}
    - {versions: ">=3.3.1-0 <3.4.18-0", value: "5.8.1", evidence: "https://github.com/argoproj/argo-cd/blob/v3.3.1/hack/tool-versions.sh"} # assumed for 3.4.15 to 3.4.17
    - {versions: ">=3.4.18-0 <3.5.0-0", value: "5.8.3", evidence: "https://github.com/argoproj/argo-cd/blob/v3.4.18/hack/tool-versions.sh"}
    - {versions: ">=3.5.0-0 <3.5.12-0", value: "5.8.1", evidence: "https://github.com/argoproj/argo-cd/blob/v3.5.0/hack/tool-versions.sh"}
    - {versions: ">=3.5.12-0", value: "5.8.3", evidence: "https://github.com/argoproj/argo-cd/blob/v3.5.12/hack/tool-versions.sh"}
  embeds.helm:
    - {versions: ">=2.0.0-0 <2.1.0-0", value: "3.5.1", evidence: "https://github.com/argoproj/argo-cd/blob/v2.0.0/hack/tool-versions.sh"}
    - {versions: ">=2.1.0-0 <2.2.0-0", value: "3.6.0", evidence: "https://github.com/argoproj/argo-cd/blob/v2.1.0/hack/tool-versions.sh"}
    - {versions: ">=2.2.0-0 <2.3.0-0", value: "3.7.1", evidence: "https://github.com/argoproj/argo-cd/blob/v2.2.0/hack/tool-versions.sh"}
    - {versions: ">=2.3.0-0 <2.4.0-0", value: "3.8.0", evidence: "https://github.com/argoproj/argo-cd/blob/v2.3.0/hack/tool-versions.sh"}
    - {versions: ">=2.4.0-0 <2.5.0-0", value: "3.8.1", evidence: "https://github.com/argoproj/argo-cd/blob/v2.4.0/hack/tool-versions.sh"}
    - {versions: ">=2.5.0-0 <2.5.5-0", value: "3.10.1", evidence: "https://github.com/argoproj/argo-cd/blob/v2.5.0/hack/tool-versions.sh"}
    - {versions: ">=2.5.5-0 <2.7.0-0", value: "3.10.3", evidence: "https://github.com/argoproj/argo-cd/blob/v2.5.5/hack/tool-versions.sh"}
    - {versions: ">=2.7.0-0 <2.8.0-0", value: "3.11.2", evidence: "https://github.com/argoproj/argo-cd/blob/v2.7.0/hack/tool-versions.sh"}
    - {versions: ">=2.8.0-0 <2.9.2-0", value: "3.12.1", evidence: "https://github.com/argoproj/argo-cd/blob/v2.8.0/hack/tool-versions.sh"}
    - {versions: ">=2.9.2-0 <2.10.0-0", value: "3.13.2", evidence: "https://github.com/argoproj/argo-cd/blob/v2.9.2/hack/tool-versions.sh"}
    - {versions: ">=2.10.0-0 <2.10.2-0", value: "3.14.0", evidence: "https://github.com/argoproj/argo-cd/blob/v2.10.0/hack/tool-versions.sh"}
    - {versions: ">=2.10.2-0 <2.10.4-0", value: "3.14.2", evidence: "https://github.com/argoproj/argo-cd/blob/v2.10.2/hack/tool-versions.sh"}
    - {versions: ">=2.10.4-0 <2.10.10-0", value: "3.14.3", evidence: "https://github.com/argoproj/argo-cd/blob/v2.10.4/hack/tool-versions.sh"}
    - {versions: ">=2.10.10-0 <2.11.0-0", value: "3.14.4", evidence: "https://github.com/argoproj/argo-cd/blob/v2.10.10/hack/tool-versions.sh"}
    - {versions: ">=2.11.0-0 <2.11.1-0", value: "3.14.3", evidence: "https://github.com/argoproj/argo-cd/blob/v2.11.0/hack/tool-versions.sh"}
    - {versions: ">=2.11.1-0 <2.12.0-0", value: "3.14.4", evidence: "https://github.com/argoproj/argo-cd/blob/v2.11.1/hack/tool-versions.sh"}
    - {versions: ">=2.12.0-0 <2.13.0-0", value: "3.15.2", evidence: "https://github.com/argoproj/argo-cd/blob/v2.12.0/hack/tool-versions.sh"}
    - {versions: ">=2.13.0-0 <2.14.0-0", value: "3.15.4", evidence: "https://github.com/argoproj/argo-cd/blob/v2.13.0/hack/tool-versions.sh"}
    - {versions: ">=2.14.0-0 <3.0.0-0", value: "3.16.3", evidence: "https://github.com/argoproj/argo-cd/blob/v2.14.0/hack/tool-versions.sh"}
    - {versions: ">=3.0.0-0 <3.1.0-0", value: "3.17.1", evidence: "https://github.com/argoproj/argo-cd/blob/v3.0.0/hack/tool-versions.sh"}
    - {versions: ">=3.1.0-0 <3.3.0-0", value: "3.18.4", evidence: "https://github.com/argoproj/argo-cd/blob/v3.1.0/hack/tool-versions.sh"}
    - {versions: ">=3.3.0-0 <3.5.0-0", value: "3.19.4", evidence: "https://github.com/argoproj/argo-cd/blob/v3.3.0/hack/tool-versions.sh"}
    - {versions: ">=3.5.0-0 <3.6.0-0", value: "4.2.1", evidence: "https://github.com/argoproj/argo-cd/blob/v3.5.0/hack/tool-versions.sh"}
    - {versions: ">=3.6.0-0 <3.6.2-0", value: "4.3.1", evidence: "https://github.com/argoproj/argo-cd/blob/v3.6.0/hack/tool-versions.sh"}
    - {versions: ">=3.6.2-0 <3.6.5-0", value: "4.3.2", evidence: "https://github.com/argoproj/argo-cd/blob/v3.6.2/hack/tool-versions.sh"}
    - {versions: ">=3.6.5-0", value: "4.3.3", evidence: "https://github.com/argoproj/argo-cd/blob/v3.6.5/hack/tool-versions.sh"}

capabilities:
  apply.client-side: {versions: "*", evidence: "https://github.com/argoproj/argo-cd/blob/v3.0.0/docs/user-guide/sync-options.md"}
  # With kustomize.buildOptions in argocd-cm.
  build.may-read-outside: {versions: "*", evidence: "https://github.com/argoproj/argo-cd/blob/v3.0.0/docs/user-guide/kustomize.md"}
  build.may-run-helm: {versions: "*", evidence: "https://github.com/argoproj/argo-cd/blob/v3.0.0/docs/user-guide/kustomize.md"}
