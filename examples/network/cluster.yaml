# A kops cluster with new subnets in a VPC that has others already.
apiVersion: kops.k8s.io/v1alpha2
kind: Cluster
metadata:
  name: wren.example.com
spec:
  cloudProvider: aws
  networkID: vpc-0c5e7a91
  networkCIDR: 10.20.0.0/16
  nonMasqueradeCIDR: 100.64.0.0/10
  networking:
    calico: {}
  subnets:
  - name: nodes-a
    type: Private
    zone: eu-west-1a
    cidr: 10.20.64.0/20
  - name: utility-a
    type: Utility
    zone: eu-west-1a
    cidr: 10.20.0.0/23
---
apiVersion: kops.k8s.io/v1alpha2
kind: InstanceGroup
metadata:
  name: nodes
spec:
  role: Node
  subnets: [nodes-a]
