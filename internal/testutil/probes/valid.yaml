# Valid objects with many fields. Each value is changed in turn, to look for false errors and for misses.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: rich
  labels: {app: a}
  annotations: {example.com/a: b}
  finalizers: [example.com/a]
  ownerReferences: [{apiVersion: v1, kind: ConfigMap, name: a, uid: a}]
spec:
  replicas: 2
  minReadySeconds: 5
  revisionHistoryLimit: 5
  progressDeadlineSeconds: 60
  strategy: {type: RollingUpdate, rollingUpdate: {maxSurge: 1, maxUnavailable: 25%}}
  selector: {matchLabels: {app: a}, matchExpressions: [{key: app, operator: In, values: [a]}]}
  template:
    metadata: {name: a, labels: {app: a}, annotations: {a: b}}
    spec:
      restartPolicy: Always
      dnsPolicy: ClusterFirst
      serviceAccountName: a
      nodeName: a
      hostname: a
      subdomain: a
      priorityClassName: a
      schedulerName: a
      terminationGracePeriodSeconds: 10
      nodeSelector: {a: b}
      imagePullSecrets: [{name: a}]
      hostAliases: [{ip: 10.0.0.1, hostnames: [a]}]
      dnsConfig: {nameservers: [10.0.0.1], searches: [a.test], options: [{name: ndots, value: "2"}]}
      tolerations: [{key: a, operator: Equal, value: b, effect: NoExecute, tolerationSeconds: 5}]
      securityContext: {runAsUser: 1, fsGroup: 1, supplementalGroups: [1], seccompProfile: {type: Localhost, localhostProfile: a}, sysctls: [{name: net.core.somaxconn, value: "1"}]}
      containers:
      - name: a
        image: a
        imagePullPolicy: Always
        terminationMessagePolicy: File
        args: [a]
        ports: [{name: web, containerPort: 80, hostPort: 80, protocol: TCP}]
        resources: {requests: {cpu: 1, memory: 1Gi}, limits: {cpu: 2, memory: 1Gi}}
        securityContext: {runAsUser: 1, privileged: false, allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}
        livenessProbe: {httpGet: {path: /, port: web, scheme: HTTP, httpHeaders: [{name: A, value: b}]}, periodSeconds: 5, successThreshold: 1}
        readinessProbe: {tcpSocket: {port: 80}, successThreshold: 2}
        lifecycle: {preStop: {exec: {command: [a]}}}
        envFrom: [{prefix: A_, configMapRef: {name: a}}]
        env:
        - {name: A, value: a}
        - {name: B, valueFrom: {secretKeyRef: {name: a, key: a}}}
        - {name: C, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
        - {name: D, valueFrom: {resourceFieldRef: {resource: limits.cpu, divisor: 1m}}}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: volumes}
spec:
  updateStrategy: {type: RollingUpdate, rollingUpdate: {maxUnavailable: 1}}
  selector: {matchLabels: {app: a}}
  template:
    metadata: {labels: {app: a}}
    spec:
      containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a, subPath: a, mountPropagation: HostToContainer}]}]
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a]}]}]}
          preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: NotIn, values: [a]}]}}]
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - {weight: 1, podAffinityTerm: {topologyKey: a, namespaces: [a], labelSelector: {matchExpressions: [{key: a, operator: In, values: [a]}]}}}
      topologySpreadConstraints: [{maxSkew: 1, topologyKey: a, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {a: b}}}]
      volumes:
      - {name: a, emptyDir: {medium: Memory, sizeLimit: 1Gi}}
      - {name: b, configMap: {name: a, defaultMode: 420, items: [{key: a, path: a, mode: 420}]}}
      - {name: c, secret: {secretName: a}}
      - {name: d, hostPath: {path: /a, type: Directory}}
      - {name: e, persistentVolumeClaim: {claimName: a}}
      - {name: f, nfs: {server: a, path: /a}}
      - {name: g, downwardAPI: {items: [{path: a, fieldRef: {fieldPath: metadata.labels}}, {path: b, resourceFieldRef: {containerName: a, resource: limits.cpu}}]}}
      - {name: h, projected: {sources: [{secret: {name: a}}, {serviceAccountToken: {path: a, expirationSeconds: 600}}]}}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: rich}
spec:
  serviceName: a
  replicas: 1
  podManagementPolicy: Parallel
  updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: 1}}
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a, volumeMounts: [{name: a, mountPath: /a}]}]}}
  volumeClaimTemplates: [{metadata: {name: a}, spec: {accessModes: [ReadWriteOnce], storageClassName: a, resources: {requests: {storage: 1Gi}}}}]
---
apiVersion: batch/v1
kind: CronJob
metadata: {name: rich}
spec:
  schedule: "0 3 * * *"
  concurrencyPolicy: Forbid
  startingDeadlineSeconds: 5
  successfulJobsHistoryLimit: 1
  jobTemplate:
    metadata: {labels: {a: b}}
    spec: {backoffLimit: 1, parallelism: 1, activeDeadlineSeconds: 5, template: {spec: {restartPolicy: Never, activeDeadlineSeconds: 5, containers: [{name: a, image: a}]}}}
---
apiVersion: v1
kind: Service
metadata: {name: rich}
spec:
  type: LoadBalancer
  selector: {app: a}
  sessionAffinity: ClientIP
  externalTrafficPolicy: Local
  externalIPs: [192.0.2.1]
  loadBalancerIP: 192.0.2.1
  loadBalancerSourceRanges: [10.0.0.0/8]
  ports: [{name: web, port: 80, targetPort: web, protocol: TCP, nodePort: 30080}, {name: other, port: 81, targetPort: 81}]
---
apiVersion: v1
kind: Service
metadata: {name: headless}
spec: {clusterIP: None, ports: [{port: 80}]}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata: {name: rich}
spec:
  ingressClassName: a
  tls: [{hosts: [a.example.com], secretName: a}]
  rules: [{host: a.example.com, http: {paths: [{path: /, pathType: Prefix, backend: {service: {name: a, port: {number: 80}}}}]}}]
---
apiVersion: extensions/v1beta1
kind: Ingress
metadata: {name: old}
spec:
  tls: [{hosts: [a.example.com], secretName: a}]
  rules: [{host: a.example.com, http: {paths: [{path: /, backend: {serviceName: a, servicePort: 80}}]}}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata: {name: rich}
spec:
  podSelector: {matchLabels: {a: b}}
  policyTypes: [Ingress]
  ingress: [{ports: [{port: 80, protocol: TCP}], from: [{namespaceSelector: {matchLabels: {a: b}}}, {ipBlock: {cidr: 10.0.0.0/8, except: [10.1.0.0/16]}}]}]
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: rich}
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}
  minReplicas: 1
  maxReplicas: 3
  metrics:
  - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}
  - {type: Pods, pods: {metric: {name: a}, target: {type: AverageValue, averageValue: 1}}}
  behavior: {scaleDown: {stabilizationWindowSeconds: 60, selectPolicy: Max, policies: [{type: Pods, value: 1, periodSeconds: 60}]}}
---
apiVersion: autoscaling/v2beta1
kind: HorizontalPodAutoscaler
metadata: {name: old}
spec: {scaleTargetRef: {kind: Deployment, name: a}, maxReplicas: 3, metrics: [{type: Resource, resource: {name: cpu, targetAverageUtilization: 60}}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: rich}
spec: {minAvailable: 50%, selector: {matchExpressions: [{key: a, operator: In, values: [a]}]}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: rich}
rules: [{apiGroups: [""], resources: [pods], resourceNames: [a], verbs: [get]}, {nonResourceURLs: [/metrics], verbs: [get]}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: rich}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: a}
subjects: [{kind: ServiceAccount, name: a, namespace: a}, {kind: Group, name: a, apiGroup: rbac.authorization.k8s.io}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: rich}
spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, storageClassName: a, selector: {matchLabels: {a: b}}, resources: {requests: {storage: 1Gi}}}
---
apiVersion: v1
kind: PersistentVolume
metadata: {name: rich}
spec:
  accessModes: [ReadWriteOnce]
  capacity: {storage: 1Gi}
  persistentVolumeReclaimPolicy: Retain
  local: {path: /a}
  nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: a, operator: In, values: [a]}]}]}}
---
apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata: {name: rich}
provisioner: example.com/a
reclaimPolicy: Retain
volumeBindingMode: WaitForFirstConsumer
---
apiVersion: v1
kind: Secret
metadata: {name: rich}
type: kubernetes.io/tls
data: {tls.crt: YQ==}
stringData: {tls.key: a}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: rich}
imagePullSecrets: [{name: a}]
---
apiVersion: v1
kind: LimitRange
metadata: {name: rich}
spec: {limits: [{type: Container, min: {cpu: 1}, defaultRequest: {cpu: 2}, default: {cpu: 3}, max: {cpu: 4}}]}
---
apiVersion: v1
kind: Endpoints
metadata: {name: rich}
subsets: [{addresses: [{ip: 10.1.0.1}], ports: [{name: web, port: 80, protocol: TCP}]}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingWebhookConfiguration
metadata: {name: rich}
webhooks:
- name: a.example.com
  sideEffects: None
  admissionReviewVersions: [v1, v1beta1]
  failurePolicy: Ignore
  matchPolicy: Exact
  reinvocationPolicy: Never
  timeoutSeconds: 5
  namespaceSelector: {matchExpressions: [{key: a, operator: NotIn, values: [a]}]}
  clientConfig: {service: {name: a, namespace: a, path: /a, port: 443}}
  rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [nests], scope: Namespaced}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: rich}
spec:
  failurePolicy: Fail
  matchConstraints: {resourceRules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [nests]}]}
  validations: [{expression: "true"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: rich}
spec: {policyName: a, validationActions: [Deny]}
---
apiVersion: apiregistration.k8s.io/v1
kind: APIService
metadata: {name: v1.example.com}
spec: {group: example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100, insecureSkipTLSVerify: true, service: {name: a, namespace: a}}
