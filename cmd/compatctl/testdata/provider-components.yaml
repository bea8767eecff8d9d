apiVersion: v1
kind: Namespace
metadata:
  name: wren-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-wren
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: wrenclusters.infrastructure.cluster.x-k8s.io
  labels:
    cluster.x-k8s.io/provider: infrastructure-wren
    cluster.x-k8s.io/CONTRACT: v1
spec:
  group: infrastructure.cluster.x-k8s.io
  scope: Namespaced
  names:
    kind: WrenCluster
    plural: wrenclusters
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              region:
                description: Where the cluster runs.
                type: string
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: wren-controller-manager
  namespace: wren-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-wren
spec:
  replicas: 1
  selector:
    matchLabels:
      app: wren
  template:
    metadata:
      labels:
        app: wren
    spec:
      containers:
      - name: manager
        image: registry.example.com/wren/controller:VERSION
        args:
        - --feature-gates=SpotPools=false
