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
  - 1.13.0..1.13.6
  - 1.14.0..1.14.2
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

  # builtin.LABEL.SERIES: knows, without a metadata.yaml, that this series has this contract.
  builtin.cluster-api.0.3: {versions: "<0.4.0-beta.0", contract: v1alpha3, evidence: &builtin https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.25/cmd/clusterctl/client/repository/metadata_client.go}
  builtin.bootstrap-kubeadm.0.3: {versions: "<0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.control-plane-kubeadm.0.3: {versions: "<0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.bootstrap-talos.0.2: {versions: ">=0.3.7 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.control-plane-talos.0.1: {versions: ">=0.3.7 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.bootstrap-aws-eks.0.6: {versions: ">=0.3.10 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.control-plane-aws-eks.0.6: {versions: ">=0.3.10 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-aws.0.5: {versions: "<0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-azure.0.4: {versions: "<0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-digitalocean.0.3: {versions: ">=0.3.10 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-docker.0.3: {versions: ">=0.3.10 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-gcp.0.3: {versions: ">=0.3.12 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-metal3.0.3: {versions: "<0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-openstack.0.3: {versions: ">=0.3.2 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-packet.0.3: {versions: ">=0.3.7 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-sidero.0.1: {versions: ">=0.3.9 <0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-vsphere.0.6: {versions: "<0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}
  builtin.infrastructure-vsphere.0.7: {versions: "<0.4.0-beta.0", contract: v1alpha3, evidence: *builtin}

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
  # Installs components whose images are not canonical references. It parses them only when image overrides are set.
  image.any-name:
    versions: "<0.3.9"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.9/cmd/clusterctl/client/config/imagemeta_client.go

  # template.supplies.NAME: sets this variable of a cluster template from its own arguments.
  template.supplies.CLUSTER_NAME: {versions: "*", evidence: &supplies https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/config.go}
  template.supplies.NAMESPACE: {versions: "*", evidence: *supplies}
  template.supplies.KUBERNETES_VERSION: {versions: "*", evidence: *supplies}
  template.supplies.CONTROL_PLANE_MACHINE_COUNT: {versions: "*", evidence: *supplies}
  template.supplies.WORKER_MACHINE_COUNT: {versions: "*", evidence: *supplies}

  # flag.COMMAND.NAME: takes that flag. A flag that is not listed is in every version.
  flag.init.kubeconfig-context: {versions: ">=0.3.4", evidence: &init https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/cmd/init.go}
  flag.init.watching-namespace: {versions: "<0.4.0-beta.0", evidence: *init}
  flag.init.list-images: {versions: "<1.4.0-beta.0", evidence: *init}
  flag.init.wait-providers: {versions: ">=0.4.1", evidence: *init}
  flag.init.wait-provider-timeout: {versions: ">=0.4.1", evidence: *init}
  flag.init.n: {versions: ">=1.2.0-beta.0", evidence: *init}
  flag.init.ipam: {versions: ">=1.3.0-beta.0", evidence: *init}
  flag.init.runtime-extension: {versions: ">=1.3.0-beta.0", evidence: *init}
  flag.init.validate: {versions: ">=1.3.0-beta.0", evidence: *init}
  flag.init.addon: {versions: ">=1.5.0-beta.0", evidence: *init}
  flag.upgrade.kubeconfig-context: {versions: ">=0.3.4", evidence: &apply https://github.com/kubernetes-sigs/cluster-api/blob/v1.12.0/cmd/clusterctl/cmd/upgrade_apply.go}
  flag.upgrade.management-group: {versions: "<0.4.0-beta.0", evidence: *apply}
  flag.upgrade.wait-providers: {versions: ">=1.2.0-beta.1", evidence: *apply}
  flag.upgrade.wait-provider-timeout: {versions: ">=1.2.0-beta.1", evidence: *apply}
  flag.upgrade.ipam: {versions: ">=1.3.0-beta.0", evidence: *apply}
  flag.upgrade.runtime-extension: {versions: ">=1.3.0-beta.0", evidence: *apply}
  flag.upgrade.addon: {versions: ">=1.5.0-beta.0", evidence: *apply}
  flag.upgrade.enable-crd-storage-version-migration: {versions: ">=1.10.0-beta.0 <1.13.0-0", evidence: *apply}
  # Does not lower-case the version in NAME:VERSION, and refuses a provider's name in the config file that is not in lower case.
  name.keeps-version-case:
    versions: ">=1.9.9 <1.10.0-0 || >=1.10.3 <1.11.0-0 || >=1.11.0-alpha.1"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.11.0/cmd/clusterctl/client/common.go

  # Takes a pre-release for "latest" only if there is no final release.
  latest.prefers-finals:
    versions: ">=0.3.9"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.9/cmd/clusterctl/client/repository/repository_github.go
  # Then moves to the series that this release's metadata gives for the client's own contract.
  latest.follows-contract:
    versions: ">=0.3.20 <0.4.0-beta.0 || >=0.4.1"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.4.1/cmd/clusterctl/client/repository/repository_versions.go
  # Takes the newest such series, not the first that is listed.
  latest.newest-series:
    versions: ">=0.3.21"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.4.1/cmd/clusterctl/api/v1alpha3/metadata_type.go

  # Takes a URL for --config.
  config.url:
    versions: ">=0.3.10-rc.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.10/cmd/clusterctl/client/config/reader_viper.go
  # Looks in $XDG_CONFIG_HOME/cluster-api before ~/.cluster-api.
  config.xdg:
    versions: ">=1.5.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.5.0/cmd/clusterctl/client/config/reader_viper.go
  # Expands ${…} in provider URLs and in overridesFolder, from the environment.
  config.expands-paths:
    versions: ">=1.2.3"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.2.3/cmd/clusterctl/client/config/providers_client.go
  # Reads the key overridesFolder.
  overrides.setting:
    versions: ">=0.3.2"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.2/cmd/clusterctl/client/repository/overrides.go
  # Uses ~/.cluster-api/overrides: with config.xdg, only if there is no such folder there.
  overrides.home:
    versions: "<1.5.0-beta.0 || >=1.10.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.10.0/cmd/clusterctl/client/repository/overrides.go
  # Downloads a release's file from GitHub's web host before it tries the API, unless GOPROXY is off or direct.
  repository.github-direct:
    versions: ">=1.6.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.6.0/cmd/clusterctl/client/repository/repository_github.go
  # Reads GitLab's generic packages.
  repository.gitlab:
    versions: ">=1.2.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.2.0/cmd/clusterctl/client/repository/repository_gitlab.go
  # Sends GITLAB_ACCESS_TOKEN there.
  repository.gitlab-token:
    versions: ">=1.10.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.10.0/cmd/clusterctl/client/repository/repository_gitlab.go

  # Refuses a cluster whose Cluster CRD stores another version than its own contract.
  init.checks-cluster-contract:
    versions: ">=0.3.15"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.15/cmd/clusterctl/client/cluster/inventory.go
  # Passes over a provider that is installed at the same version, in the same namespace.
  init.skips-installed:
    versions: ">=1.2.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.2.0/cmd/clusterctl/client/init.go
  # Installs a provider a second time, in another namespace and watching another.
  init.several-instances:
    versions: "<0.4.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v0.3.25/cmd/clusterctl/client/cluster/installer.go
  # admits.CORE.OTHER: lets a core provider of one contract run beside providers of another.
  admits.v1beta2.v1beta1:
    versions: ">=1.11.0-alpha.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.11.0/cmd/clusterctl/client/cluster/installer.go

  # upgrade.from.X: upgrades a cluster that is on that contract. Versions before 0.3.15 check nothing.
  upgrade.from.v1alpha3: {versions: "<1.6.0-beta.0", evidence: &upgrade https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/upgrade.go}
  upgrade.from.v1alpha4: {versions: "<0.3.15 || >=0.4.0-beta.0 <1.7.0-beta.0", evidence: *upgrade}
  upgrade.from.v1beta1: {versions: "<0.3.15 || >=1.0.0-rc.0", evidence: *upgrade}
  upgrade.from.v1beta2: {versions: "<0.3.15 || >=1.11.0-alpha.0", evidence: *upgrade}
  # Takes NAME:VERSION as well as NAMESPACE/NAME:VERSION.
  upgrade.optional-namespace:
    versions: ">=1.4.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.4.0/cmd/clusterctl/client/upgrade.go
  # Rewrites objects that are stored in a version which the new CRD drops, without being asked to.
  upgrade.migrates-crds:
    versions: ">=1.1.5 <1.2.0-0 || >=1.2.0-beta.2 <1.10.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.9.0/cmd/clusterctl/client/cluster/crd_migration.go
  # Scales the controllers to zero before it expands the new components, unless it migrates CRDs.
  upgrade.scales-down-first:
    versions: ">=0.4.4 <1.1.5 || >=1.2.0-beta.0 <1.2.0-beta.2 || >=1.10.0-beta.0"
    evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/cluster/upgrader.go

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
  # The management clusters that the book lists as supported. init does not enforce this.
  kubernetes.documented:
    - {versions: ">=0.3.0-0 <0.4.0-0", value: ">=1.16.0 <1.22.0", evidence: &book https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.2/docs/book/src/reference/versions.md}
    - {versions: ">=0.4.0-0 <1.1.0-0", value: ">=1.19.0 <1.24.0", evidence: *book}
    - {versions: ">=1.1.0-0 <1.2.0-0", value: ">=1.19.0 <1.25.0", evidence: *book}
    - {versions: ">=1.2.0-0 <1.4.0-0", value: ">=1.20.0 <1.27.0", evidence: *book}
    - {versions: ">=1.4.0-0 <1.4.2", value: ">=1.23.0 <1.27.0", evidence: *book}
    - {versions: ">=1.4.2 <1.5.0-0", value: ">=1.23.0 <1.28.0", evidence: *book}
    - {versions: ">=1.5.0-0 <1.5.1", value: ">=1.24.0 <1.28.0", evidence: *book}
    - {versions: ">=1.5.1 <1.6.0-0", value: ">=1.24.0 <1.29.0", evidence: *book}
    - {versions: ">=1.6.0-0 <1.6.1", value: ">=1.25.0 <1.29.0", evidence: *book}
    - {versions: ">=1.6.1 <1.7.0-0", value: ">=1.25.0 <1.30.0", evidence: *book}
    - {versions: ">=1.7.0-0 <1.7.1", value: ">=1.26.0 <1.30.0", evidence: *book}
    - {versions: ">=1.7.1 <1.8.0-0", value: ">=1.26.0 <1.31.0", evidence: *book}
    - {versions: ">=1.8.0-0 <1.8.1", value: ">=1.27.0 <1.31.0", evidence: *book}
    - {versions: ">=1.8.1 <1.9.0-0", value: ">=1.27.0 <1.32.0", evidence: *book}
    - {versions: ">=1.9.0-0 <1.9.1", value: ">=1.28.0 <1.32.0", evidence: *book}
    - {versions: ">=1.9.1 <1.10.0-0", value: ">=1.28.0 <1.33.0", evidence: *book}
    - {versions: ">=1.10.0-0 <1.10.1", value: ">=1.29.0 <1.33.0", evidence: *book}
    - {versions: ">=1.10.1 <1.11.0-0", value: ">=1.29.0 <1.34.0", evidence: *book}
    - {versions: ">=1.11.0-0 <1.11.1", value: ">=1.30.0 <1.34.0", evidence: *book}
    - {versions: ">=1.11.1 <1.12.0-0", value: ">=1.30.0 <1.35.0", evidence: *book}
    - {versions: ">=1.12.0-0 <1.12.1", value: ">=1.31.0 <1.35.0", evidence: *book}
    - {versions: ">=1.12.1 <1.12.8", value: ">=1.31.0 <1.36.0", evidence: *book}
    - {versions: ">=1.12.8 <1.13.0-0", value: ">=1.31.0 <1.37.0", evidence: *book}
    - {versions: ">=1.13.0-0 <1.13.1", value: ">=1.32.0 <1.36.0", evidence: *book}
    - {versions: ">=1.13.1 <1.13.6", value: ">=1.32.0 <1.37.0", evidence: *book}
    - {versions: ">=1.13.6 <1.14.0-0", value: ">=1.32.0 <1.38.0", evidence: *book}
    - {versions: ">=1.14.0-0 <1.14.1", value: ">=1.33.0 <1.37.0", evidence: *book}
    - {versions: ">=1.14.1", value: ">=1.33.0 <1.38.0", evidence: *book}
  # How many releases it tries for "latest", passing over those whose metadata.yaml is a 404.
  latest.candidates:
    - versions: ">=1.7.0"
      value: "5"
      evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.7.0/cmd/clusterctl/client/repository/repository_versions.go
  # How many minors the core and kubeadm providers may rise in one upgrade, by the book.
  upgrade.minors-documented:
    - versions: "*"
      value: "3"
      evidence: *book
  # The lowest installed version for which it enforces that.
  upgrade.minors-enforced-from:
    - versions: ">=1.11.0-alpha.0"
      value: "1.10.0"
      evidence: https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/cluster/upgrader.go

  # provider.LABEL: the repository of a provider that needs no entry in the config file.
  provider.addon-eitco-cdk8s:
    - {versions: ">=1.11.0-0", value: "https://github.com/eitco/cluster-api-addon-provider-cdk8s/releases/latest/addon-components.yaml", evidence: &list https://github.com/kubernetes-sigs/cluster-api/blob/v1.14.0/cmd/clusterctl/client/config/providers_client.go}
  provider.addon-helm:
    - {versions: ">=1.5.0-0", value: "https://github.com/kubernetes-sigs/cluster-api-addon-provider-helm/releases/latest/addon-components.yaml", evidence: *list}
  provider.addon-rancher-fleet:
    - {versions: ">=1.9.5 <1.11.1", value: "https://github.com/rancher-sandbox/cluster-api-addon-provider-fleet/releases/latest/addon-components.yaml", evidence: *list}
    - {versions: ">=1.11.1", value: "https://github.com/rancher/cluster-api-addon-provider-fleet/releases/latest/addon-components.yaml", evidence: *list}
  provider.bootstrap-aws-eks:
    - {versions: ">=0.3.10 <1.2.0-0", value: "https://github.com/kubernetes-sigs/cluster-api-provider-aws/releases/latest/eks-bootstrap-components.yaml", evidence: *list}
  provider.bootstrap-canonical-kubernetes:
    - {versions: ">=1.9.0-0", value: "https://github.com/canonical/cluster-api-k8s/releases/latest/bootstrap-components.yaml", evidence: *list}
  provider.bootstrap-k0sproject-k0smotron:
    - {versions: ">=1.6.2 <1.9.6 || >=1.11.0-0", value: "https://github.com/k0sproject/k0smotron/releases/latest/bootstrap-components.yaml", evidence: *list}
    - {versions: ">=1.9.6 <1.11.0-0", value: "https://github.com/k0smotron/k0smotron/releases/latest/bootstrap-components.yaml", evidence: *list}
  provider.bootstrap-kubeadm:
    - {versions: "*", value: "https://github.com/kubernetes-sigs/cluster-api/releases/latest/bootstrap-components.yaml", evidence: *list}
  provider.bootstrap-kubekey-k3s:
    - {versions: ">=1.2.6", value: "https://github.com/kubesphere/kubekey/releases/latest/bootstrap-components.yaml", evidence: *list}
  provider.bootstrap-microk8s:
    - {versions: ">=1.3.0-0", value: "https://github.com/canonical/cluster-api-bootstrap-provider-microk8s/releases/latest/bootstrap-components.yaml", evidence: *list}
  provider.bootstrap-ocne:
    - {versions: ">=1.5.0-0 <1.9.5", value: "https://github.com/verrazzano/cluster-api-provider-ocne/releases/latest/bootstrap-components.yaml", evidence: *list}
  provider.bootstrap-rke2:
    - {versions: ">=1.6.0-0 <1.7.7 || >=1.8.0-0 <1.8.4", value: "https://github.com/rancher-sandbox/cluster-api-provider-rke2/releases/latest/bootstrap-components.yaml", evidence: *list}
    - {versions: ">=1.7.7 <1.8.0-0 || >=1.8.4", value: "https://github.com/rancher/cluster-api-provider-rke2/releases/latest/bootstrap-components.yaml", evidence: *list}
  provider.bootstrap-talos:
    - {versions: ">=0.3.7 <1.1.4", value: "https://github.com/talos-systems/cluster-api-bootstrap-provider-talos/releases/latest/bootstrap-components.yaml", evidence: *list}
    - {versions: ">=1.1.4", value: "https://github.com/siderolabs/cluster-api-bootstrap-provider-talos/releases/latest/bootstrap-components.yaml", evidence: *list}
  provider.cluster-api:
    - {versions: "*", value: "https://github.com/kubernetes-sigs/cluster-api/releases/latest/core-components.yaml", evidence: *list}
  provider.control-plane-aws-eks:
    - {versions: ">=0.3.10 <1.2.0-0", value: "https://github.com/kubernetes-sigs/cluster-api-provider-aws/releases/latest/eks-controlplane-components.yaml", evidence: *list}
  provider.control-plane-canonical-kubernetes:
    - {versions: ">=1.9.0-0", value: "https://github.com/canonical/cluster-api-k8s/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-hosted-control-plane:
    - {versions: ">=1.12.0-0", value: "https://github.com/teutonet/cluster-api-provider-hosted-control-plane/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-k0sproject-k0smotron:
    - {versions: ">=1.6.2 <1.9.6 || >=1.11.0-0", value: "https://github.com/k0sproject/k0smotron/releases/latest/control-plane-components.yaml", evidence: *list}
    - {versions: ">=1.9.6 <1.11.0-0", value: "https://github.com/k0smotron/k0smotron/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-kamaji:
    - {versions: ">=1.6.0-0", value: "https://github.com/clastix/cluster-api-control-plane-provider-kamaji/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-kubeadm:
    - {versions: "*", value: "https://github.com/kubernetes-sigs/cluster-api/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-kubekey-k3s:
    - {versions: ">=1.2.6", value: "https://github.com/kubesphere/kubekey/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-microk8s:
    - {versions: ">=1.3.0-0", value: "https://github.com/canonical/cluster-api-control-plane-provider-microk8s/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-nested:
    - {versions: ">=0.4.0-0", value: "https://github.com/kubernetes-sigs/cluster-api-provider-nested/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-ocne:
    - {versions: ">=1.5.0-0 <1.9.5", value: "https://github.com/verrazzano/cluster-api-provider-ocne/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-rke2:
    - {versions: ">=1.6.0-0 <1.7.7 || >=1.8.0-0 <1.8.4", value: "https://github.com/rancher-sandbox/cluster-api-provider-rke2/releases/latest/control-plane-components.yaml", evidence: *list}
    - {versions: ">=1.7.7 <1.8.0-0 || >=1.8.4", value: "https://github.com/rancher/cluster-api-provider-rke2/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.control-plane-talos:
    - {versions: ">=0.3.7 <1.1.4", value: "https://github.com/talos-systems/cluster-api-control-plane-provider-talos/releases/latest/control-plane-components.yaml", evidence: *list}
    - {versions: ">=1.1.4", value: "https://github.com/siderolabs/cluster-api-control-plane-provider-talos/releases/latest/control-plane-components.yaml", evidence: *list}
  provider.infrastructure-aws:
    - {versions: "*", value: "https://github.com/kubernetes-sigs/cluster-api-provider-aws/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-azure:
    - {versions: "*", value: "https://github.com/kubernetes-sigs/cluster-api-provider-azure/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-byoh:
    - {versions: ">=1.1.0-0", value: "https://github.com/vmware-tanzu/cluster-api-provider-bringyourownhost/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-cloudscale-ch-cloudscale:
    - {versions: ">=1.13.0-0", value: "https://github.com/cloudscale-ch/cluster-api-provider-cloudscale/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-cloudstack:
    - {versions: ">=1.1.5", value: "https://github.com/kubernetes-sigs/cluster-api-provider-cloudstack/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-coxedge:
    - {versions: ">=1.3.2", value: "https://github.com/coxedge/cluster-api-provider-coxedge/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-digitalocean:
    - {versions: ">=0.3.11", value: "https://github.com/kubernetes-sigs/cluster-api-provider-digitalocean/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-do:
    - {versions: ">=0.3.10 <0.3.11", value: "https://github.com/kubernetes-sigs/cluster-api-provider-digitalocean/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-docker:
    - {versions: ">=0.3.10", value: "https://github.com/kubernetes-sigs/cluster-api/releases/latest/infrastructure-components-development.yaml", evidence: *list}
  provider.infrastructure-gcp:
    - {versions: ">=0.3.12", value: "https://github.com/kubernetes-sigs/cluster-api-provider-gcp/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-harvester-harvester:
    - {versions: ">=1.9.4", value: "https://github.com/rancher-sandbox/cluster-api-provider-harvester/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-hetzner:
    - {versions: ">=1.1.1", value: "https://github.com/syself/cluster-api-provider-hetzner/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-hivelocity-hivelocity:
    - {versions: ">=1.6.3", value: "https://github.com/hivelocity/cluster-api-provider-hivelocity/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-huawei:
    - {versions: ">=1.9.6", value: "https://github.com/HuaweiCloudDeveloper/cluster-api-provider-huawei/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-ibmcloud:
    - {versions: ">=0.4.5 <1.0.0-0 || >=1.0.1", value: "https://github.com/kubernetes-sigs/cluster-api-provider-ibmcloud/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-in-memory:
    - {versions: ">=1.5.0-0 <1.10.0-0", value: "https://github.com/kubernetes-sigs/cluster-api/releases/latest/infrastructure-components-in-memory-development.yaml", evidence: *list}
  provider.infrastructure-ionoscloud-ionoscloud:
    - {versions: ">=1.7.4", value: "https://github.com/ionos-cloud/cluster-api-provider-ionoscloud/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-k0sproject-k0smotron:
    - {versions: ">=1.6.2 <1.9.6 || >=1.11.0-0", value: "https://github.com/k0sproject/k0smotron/releases/latest/infrastructure-components.yaml", evidence: *list}
    - {versions: ">=1.9.6 <1.11.0-0", value: "https://github.com/k0smotron/k0smotron/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-kubekey:
    - {versions: ">=1.2.6", value: "https://github.com/kubesphere/kubekey/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-kubeswift-io:
    - {versions: ">=1.14.0-0", value: "https://github.com/kubeswift-io/cluster-api-provider-kubeswift/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-kubevirt:
    - {versions: ">=1.1.5", value: "https://github.com/kubernetes-sigs/cluster-api-provider-kubevirt/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-linode-linode:
    - {versions: ">=1.7.2", value: "https://github.com/linode/cluster-api-provider-linode/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-maas:
    - {versions: ">=0.3.24 <0.4.0-0 || >=0.4.3", value: "https://github.com/spectrocloud/cluster-api-provider-maas/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-metal-stack:
    - {versions: ">=1.12.0-0", value: "https://github.com/metal-stack/cluster-api-provider-metal-stack/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-metal3:
    - {versions: "*", value: "https://github.com/metal3-io/cluster-api-provider-metal3/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-nested:
    - {versions: ">=0.4.0-0", value: "https://github.com/kubernetes-sigs/cluster-api-provider-nested/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-nutanix:
    - {versions: ">=1.1.4", value: "https://github.com/nutanix-cloud-native/cluster-api-provider-nutanix/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-oci:
    - {versions: ">=1.1.4", value: "https://github.com/oracle/cluster-api-provider-oci/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-opennebula:
    - {versions: ">=1.9.6", value: "https://github.com/OpenNebula/cluster-api-provider-opennebula/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-openstack:
    - {versions: "*", value: "https://github.com/kubernetes-sigs/cluster-api-provider-openstack/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-outscale:
    - {versions: ">=1.2.4 <1.2.10 || >=1.3.0-0 <1.3.3", value: "https://github.com/outscale-dev/cluster-api-provider-outscale/releases/latest/infrastructure-components.yaml", evidence: *list}
    - {versions: ">=1.2.10 <1.3.0-0 || >=1.3.3", value: "https://github.com/outscale/cluster-api-provider-outscale/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-oxide:
    - {versions: ">=1.13.5", value: "https://github.com/oxidecomputer/cluster-api-provider-oxide/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-packet:
    - {versions: ">=0.3.7 <1.11.0-0", value: "https://github.com/kubernetes-sigs/cluster-api-provider-packet/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-proxmox:
    - {versions: ">=1.6.0-0", value: "https://github.com/ionos-cloud/cluster-api-provider-proxmox/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-scaleway:
    - {versions: ">=1.10.4", value: "https://github.com/scaleway/cluster-api-provider-scaleway/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-sidero:
    - {versions: ">=0.3.9 <1.1.4", value: "https://github.com/talos-systems/sidero/releases/latest/infrastructure-components.yaml", evidence: *list}
    - {versions: ">=1.1.4", value: "https://github.com/siderolabs/sidero/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-tinkerbell-tinkerbell:
    - {versions: ">=1.7.2", value: "https://github.com/tinkerbell/cluster-api-provider-tinkerbell/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-vcd:
    - {versions: ">=1.2.1", value: "https://github.com/vmware/cluster-api-provider-cloud-director/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-vcluster:
    - {versions: ">=1.1.5", value: "https://github.com/loft-sh/cluster-api-provider-vcluster/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-virtink:
    - {versions: ">=1.2.1", value: "https://github.com/smartxworks/cluster-api-provider-virtink/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-vsphere:
    - {versions: "*", value: "https://github.com/kubernetes-sigs/cluster-api-provider-vsphere/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.infrastructure-vultr-vultr:
    - {versions: ">=1.8.4", value: "https://github.com/vultr/cluster-api-provider-vultr/releases/latest/infrastructure-components.yaml", evidence: *list}
  provider.ipam-in-cluster:
    - {versions: ">=1.7.0-0", value: "https://github.com/kubernetes-sigs/cluster-api-ipam-provider-in-cluster/releases/latest/ipam-components.yaml", evidence: *list}
  provider.ipam-metal3:
    - {versions: ">=1.11.2", value: "https://github.com/metal3-io/ip-address-manager/releases/latest/ipam-components.yaml", evidence: *list}
  provider.ipam-nutanix:
    - {versions: ">=1.8.6", value: "https://github.com/nutanix-cloud-native/cluster-api-ipam-provider-nutanix/releases/latest/ipam-components.yaml", evidence: *list}
  provider.runtime-extension-nutanix:
    - {versions: ">=1.8.6", value: "https://github.com/nutanix-cloud-native/cluster-api-runtime-extensions-nutanix/releases/latest/runtime-extensions-components.yaml", evidence: *list}
