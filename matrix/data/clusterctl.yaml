# What each clusterctl can do. docs/architecture.md describes the format.
releases:
  - 0.3.0..0.3.25
  - 0.4.0..0.4.8
  - 1.0.0..1.0.5
  - 1.1.0..1.1.6
  - 1.2.0..1.2.12
  - 1.3.0..1.3.10
  - 1.4.0..1.4.9
  - 1.5.0..1.5.8
  - 1.6.0..1.6.8
  - 1.7.0..1.7.9
  - 1.8.0..1.8.12
  - 1.9.0..1.9.11
  - 1.10.0..1.10.10
  - 1.11.0..1.11.11
  - 1.12.0..1.12.11
  - 1.13.0..1.13.5
  - 1.14.0
evidence: https://github.com/kubernetes-sigs/cluster-api/tags

capabilities:
  # Replaces ${NAME}.
  subst.variables:
    versions: "*"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.0/cmd/clusterctl/client/repository/components.go
  # Inserts a value as it is. Before, a $ in it was read as a regular expression's group reference.
  subst.literal-values:
    versions: ">=0.3.4"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.4/cmd/clusterctl/client/repository/components.go
  # Allows $ in a name.
  subst.dollar-names:
    versions: ">=0.3.7-beta.0 <0.3.7"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.7-rc.1/cmd/clusterctl/client/yamlprocessor/simple_processor.go
  # Uses drone/envsubst: defaults and other operators, the $$ escape, names in any case, and parse errors.
  subst.defaults:
    versions: ">=0.3.7"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.7/cmd/clusterctl/client/yamlprocessor/simple_processor.go
  # Leaves \\ and \/ in ordinary text alone.
  subst.keeps-backslashes:
    versions: "<0.3.7 || >=0.4.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.4.0-beta.0/go.mod
  # Does not panic on a substring offset past the end of the value.
  subst.clamps-substrings:
    versions: ">=0.4.0-rc.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.4.0-rc.0/go.mod

  # Splits at "--- # comment", and refuses other text after "---" (k8s.io/apimachinery v0.22).
  yaml.separator-comments:
    versions: ">=1.0.0-rc.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.0.0-rc.0/go.mod

  # contract.X: installs providers of that contract. Versions before 0.3.15 check nothing, and are still
  # right only for v1alpha3. native.X: was made for that contract, and looks for it when it resolves "latest".
  contract.v1alpha3:
    versions: "<0.4.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.25/cmd/clusterctl/client/cluster/installer.go
  contract.v1alpha4:
    versions: ">=0.4.0-beta.0 <1.0.0-rc.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.4.8/cmd/clusterctl/client/cluster/installer.go
  contract.v1beta1:
    versions: ">=1.0.0-rc.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/cluster/installer.go
  contract.v1beta2:
    versions: ">=1.11.0-alpha.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/cluster/installer.go
  native.v1alpha3:
    versions: "<0.4.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.25/cmd/clusterctl/client/cluster/installer.go
  native.v1alpha4:
    versions: ">=0.4.0-beta.0 <1.0.0-rc.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.4.8/cmd/clusterctl/client/cluster/installer.go
  native.v1beta1:
    versions: ">=1.0.0-rc.0 <1.11.0-alpha.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.10.10/cmd/clusterctl/client/cluster/installer.go
  native.v1beta2:
    versions: ">=1.11.0-alpha.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/cluster/installer.go

  # Reads a metadata.yaml that lacks this key.
  metadata.optional-apiversion:
    versions: "<1.11.0-alpha.1"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.11.0/cmd/clusterctl/client/repository/metadata_client.go
  metadata.optional-kind:
    versions: "<1.11.0-alpha.1 || >=1.11.1"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.11.1/cmd/clusterctl/client/repository/metadata_client.go

  # builtin.LABEL.SERIES: knows, without a metadata.yaml, that this series has the contract in the note.
  builtin.cluster-api.0.3: {versions: "<0.4.0-beta.0", note: v1alpha3, evidence: &builtin https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.25/cmd/clusterctl/client/repository/metadata_client.go}
  builtin.bootstrap-kubeadm.0.3: {versions: "<0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.control-plane-kubeadm.0.3: {versions: "<0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.bootstrap-talos.0.2: {versions: ">=0.3.7 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.control-plane-talos.0.1: {versions: ">=0.3.7 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.bootstrap-aws-eks.0.6: {versions: ">=0.3.10 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.control-plane-aws-eks.0.6: {versions: ">=0.3.10 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-aws.0.5: {versions: "<0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-azure.0.4: {versions: "<0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-digitalocean.0.3: {versions: ">=0.3.10 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-docker.0.3: {versions: ">=0.3.10 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-gcp.0.3: {versions: ">=0.3.12 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-metal3.0.3: {versions: "<0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-openstack.0.3: {versions: ">=0.3.2 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-packet.0.3: {versions: ">=0.3.7 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-sidero.0.1: {versions: ">=0.3.9 <0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-vsphere.0.6: {versions: "<0.4.0-beta.0", note: v1alpha3, evidence: *builtin}
  builtin.infrastructure-vsphere.0.7: {versions: "<0.4.0-beta.0", note: v1alpha3, evidence: *builtin}

  # Does not count this Namespace towards the one that components may have.
  namespace.uncounted.capi-webhook-system:
    versions: "<0.4.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.25/cmd/clusterctl/client/repository/components.go
  # Adds a valid Namespace object to components that have none, given --target-namespace.
  namespace.adds-missing:
    versions: ">=1.11.0-alpha.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.11.0/cmd/clusterctl/client/repository/components.go
  # Installs a CRD that is not named <plural of kind>.<group>.
  crd.any-name:
    versions: "<1.4.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.4.0/cmd/clusterctl/client/cluster/installer.go

facts:
  # The lowest management cluster that init accepts.
  kubernetes.minimum:
    - versions: ">=0.3.4 <0.4.0-beta.0"
      value: "1.16.0"
      evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.4/cmd/clusterctl/client/cluster/proxy.go
    - versions: ">=0.4.0-beta.0 <1.2.0-beta.0"
      value: "1.19.1"
      evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.4.0/cmd/clusterctl/client/cluster/proxy.go
    - versions: ">=1.2.0-beta.0"
      value: "1.20.0"
      evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.2.0/version/version.go
  # The same when CLUSTER_TOPOLOGY is true in the environment.
  kubernetes.minimum-with-topology:
    - versions: ">=1.2.0-beta.0"
      value: "1.22.0"
      evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.2.0/version/version.go
