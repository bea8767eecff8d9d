# Which client versions can take each release. `compatctl matrix record` writes this file: do not edit it.
version: 2
releases:
  - release: v0.9.0
    contract: v1beta1
    upgradeFrom: v0.8.0
    components:
      cluster-api: ">=1.8.0 <1.11.0"
      ipam-in-cluster: ">=1.1.0"
    clients:
      kubernetes:
        compatible: ">=1.16.0"
    files:
      metadata.yaml: sha256:0000000000000000000000000000000000000000000000000000000000000001
