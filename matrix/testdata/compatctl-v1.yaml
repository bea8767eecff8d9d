# Frozen: projects have files like this one, and every later compatctl must read all of it.
version: 1
artifacts: out
repository: github:example/wren
supports:
  - releases: "0.4.x"
    clients: {clusterctl: ">=0.3.0 <0.4.0", kubernetes: ">=1.16 <1.22"}
  - clients:
      kubernetes: 1.30
      wrenctl: "!= 1.0.3"
withdrawn:
  - {release: v0.4.2, reason: The controller does not start.}
waivers:
  - {rule: subst-default, file: "cluster-template*.yaml", reason: Announced in v0.4.0., until: v0.5.0}
  - rule: metadata-missing
    reason: >
      A later job
      adds it.
    until: "2030-01-31"
clients:
  clusterctl:
    releases: [9.0.0..9.0.2]
    capabilities:
      contract.v9: {versions: ">=9.0.0", note: The ninth., evidence: "https://example.com/v9"}
    facts:
      kubernetes.minimum:
        - {versions: ">=9.0.0", value: "1.90.0", evidence: "https://example.com/v9"}
  wrenctl:
    versionCommand: [wrenctl, version, --short]
    releases: ["1.0.0..1.0.4", "1.1.0"]
    evidence: https://example.com/wrenctl
    capabilities:
      subst.variables: {versions: "*"}
      subst.defaults: {versions: ">=1.1.0"}
      subst.literal-values: {versions: "*"}
      subst.dollar-names: {versions: none}
      subst.keeps-backslashes: {versions: "<1.1.0"}
      subst.clamps-substrings: {versions: "*"}
      yaml.separator-comments: {versions: "*"}
