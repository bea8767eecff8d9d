kind: Addons
metadata:
  name: networking.sandpiper
spec:
  addons:
    - id: k8s-1.16
      version: 1.4.0
      kubernetesVersion: ">=1.16.0"
      manifest: k8s-1.16.yaml
