# An EKS cluster in the same VPC's existing subnets.
apiVersion: eksctl.io/v1alpha5
kind: ClusterConfig
metadata:
  name: wren
  region: eu-west-1
vpc:
  id: vpc-0c5e7a91
  subnets:
    public:
      edge-a: {id: subnet-0a1}
      edge-b: {id: subnet-0b1}
    private:
      inner-a: {id: subnet-0a2}
      inner-b: {id: subnet-0b2}
managedNodeGroups:
- name: workers
  privateNetworking: true
  subnets: [inner-a, inner-b]
