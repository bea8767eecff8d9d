apiVersion: v1
kind: Secret
metadata:
  name: "${CLUSTER_NAME}-credentials"
stringData:
  port: ${WREN_PORT:=6443}
  credentials.yaml: |
    username: admin
    password: ${WREN_PASSWORD}
