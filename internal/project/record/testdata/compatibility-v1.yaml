# Which client versions can take each release. `compatctl matrix record` writes this file: do not edit it.
version: 1
releases:
  - release: v0.4.1
    contract: v1alpha3
    clients:
      clusterctl:
        compatible: ">=0.3.7 <0.4.0"
        promised: ">=0.3.0 <0.4.0"
        bounds:
          - excludes: "<0.3.7"
            rule: subst-default
            file: infrastructure-components.yaml
            line: 57
            message: "leaves ${POOLS:=false} unexpanded"
          - excludes: ">=0.4.0"
            rule: contract-unsupported
            message: "is not made for the contract v1alpha3"
      kubernetes:
        compatible: ">=1.16.0"
    waived:
      - subst-default
    files:
      "cluster template.yaml": sha256:0000000000000000000000000000000000000000000000000000000000000001
      infrastructure-components.yaml: sha256:00000000000000000000000000000000000000000000000000000000000000ff
  - release: v0.4.2
    withdrawn: "The controller does not start."
  - release: "0.5.0-rc.1"
    withdrawn: "It has \"debug\" images."
    clients:
      wrenctl:
        compatible: none
    files:
      metadata.yaml: sha256:0000000000000000000000000000000000000000000000000000000000000002
