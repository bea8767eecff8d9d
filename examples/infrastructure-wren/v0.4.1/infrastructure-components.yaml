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
    cluster.x-k8s.io/v1alpha3: v1alpha3
spec:
  group: infrastructure.cluster.x-k8s.io
  scope: Namespaced
  names:
    kind: WrenCluster
    plural: wrenclusters
  versions:
  - name: v1alpha3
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
        image: registry.example.com/wren/controller:v0.4.1
        args:
        - --feature-gates=SpotPools=false
        envFrom:
        - secretRef:
            name: wren-credentials
---
apiVersion: v1
kind: Secret
metadata:
  name: wren-credentials
  namespace: wren-system
  labels:
    cluster.x-k8s.io/provider: infrastructure-wren
stringData:
  WREN_TOKEN: "${WREN_TOKEN}"
