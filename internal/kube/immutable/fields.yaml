# The fields of the built-in kinds that an API server does not let an update change, with default feature gates.
# Field in table.go describes the keys. TestImmutableFields in e2e checks the rows against real servers up to 1.34.
fields:
  - kinds: [apps/Deployment, apps/DaemonSet, apps/ReplicaSet]
    exceptIn: [extensions/v1beta1, apps/v1beta1]
    paths: [spec.selector]
    evidence: &apps https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/apps/validation/validation.go
  - {kinds: [apps/StatefulSet], paths: [spec.selector], evidence: *apps}
  - {kinds: [apps/StatefulSet], paths: [spec.serviceName, spec.podManagementPolicy, spec.volumeClaimTemplates], remedy: orphan, evidence: *apps}
  - kinds: [apps/StatefulSet]
    paths: [spec.revisionHistoryLimit]
    versions: "<1.33.x"
    remedy: orphan
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.32.13/pkg/apis/apps/validation/validation.go
  - {kinds: [apps/ControllerRevision], paths: [data], evidence: *apps}

  - kinds: [batch/Job]
    paths: [spec.template]
    when: not-suspended
    remedy: rename
    evidence: &batch https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/batch/validation/validation.go
  - kinds: [batch/Job]
    paths: [spec.template]
    when: suspended
    except: [metadata, spec.nodeSelector, spec.tolerations, spec.affinity, spec.schedulingGates, "spec.containers[].resources", "spec.initContainers[].resources"]
    remedy: rename
    evidence: *batch
  - kinds: [batch/Job]
    paths: [spec.selector, spec.completionMode, spec.podFailurePolicy, spec.successPolicy, spec.backoffLimitPerIndex, spec.managedBy]
    remedy: rename
    evidence: *batch
  - {kinds: [batch/Job], paths: [spec.completions], when: not-elastic, remedy: rename, evidence: *batch}
  - {kinds: [batch/Job], paths: [spec.completions], when: elastic, versions: "<1.27.x", remedy: rename, evidence: *batch}

  - kinds: [Pod]
    paths: [spec]
    when: not-gated
    except: ["containers[].image", "initContainers[].image", activeDeadlineSeconds, tolerations, schedulingGates, nodeName, priority, preemptionPolicy]
    remedy: rename
    evidence: &core https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/core/validation/validation.go

  # The server allocates these if they are left out, and keeps them if an update leaves them out.
  - {kinds: [Service], paths: [spec.clusterIP], when: has-cluster-ip, ifRemoved: allowed, evidence: *core}
  - {kinds: [Service], paths: ["spec.clusterIPs[0]"], when: has-cluster-ip, ifAdded: allowed, ifRemoved: allowed, evidence: *core}
  - {kinds: [Service], paths: ["spec.ipFamilies[0]"], when: not-headless, ifAdded: allowed, ifRemoved: allowed, evidence: *core}
  - {kinds: [Service], paths: [spec.healthCheckNodePort], when: local-load-balancer, ifRemoved: allowed, evidence: *core}
  - {kinds: [Service], paths: [spec.loadBalancerClass], when: load-balancer, evidence: *core}

  - kinds: [PersistentVolumeClaim]
    paths: [spec]
    except: [storageClassName, volumeName, volumeAttributesClassName, resources.requests.storage, dataSourceRef]
    remedy: migrate
    evidence: *core
  - {kinds: [PersistentVolumeClaim], paths: [spec.dataSourceRef], ifAdded: possible, ifRemoved: possible, remedy: migrate, evidence: *core}
  - kinds: [PersistentVolumeClaim]
    paths: [spec.storageClassName]
    when: no-class-annotation
    ifAdded: possible
    unless: the claim has that class already, as the cluster's default, or has none
    remedy: migrate
    evidence: *core
  - {kinds: [PersistentVolumeClaim], paths: [spec.storageClassName], when: class-not-copied, remedy: migrate, evidence: *core}
  - {kinds: [PersistentVolumeClaim], paths: [metadata.annotations.volume.beta.kubernetes.io/storage-class], when: class-not-moved, remedy: migrate, evidence: *core}
  - {kinds: [PersistentVolumeClaim], paths: [spec.volumeName], ifAdded: possible, unless: the claim is not bound yet, remedy: migrate, evidence: *core}
  - {kinds: [PersistentVolumeClaim], paths: [spec.resources.requests.storage], when: shrinks, remedy: migrate, evidence: *core}
  - kinds: [PersistentVolumeClaim]
    paths: [spec.resources.requests.storage]
    when: grows
    ifChanged: possible
    unless: the claim is bound and its StorageClass has allowVolumeExpansion
    remedy: migrate
    evidence: *core
  - kinds: [PersistentVolume]
    paths: [spec]
    except: [capacity, accessModes, claimRef, persistentVolumeReclaimPolicy, storageClassName, mountOptions, nodeAffinity, volumeAttributesClassName, csi.controllerExpandSecretRef]
    remedy: migrate
    evidence: *core
  - {kinds: [PersistentVolume], paths: [spec.csi.controllerExpandSecretRef], ifAdded: allowed, remedy: migrate, evidence: *core}
  - {kinds: [PersistentVolume], paths: [spec.nodeAffinity], when: no-beta-labels, ifAdded: allowed, remedy: migrate, evidence: *core}

  - {kinds: [Secret], paths: [type], evidence: *core}
  - {kinds: [Secret], paths: [immutable, data], when: marked-immutable, versions: ">=1.19.x", remedy: rename, evidence: *core}
  - {kinds: [ConfigMap], paths: [immutable, data, binaryData], when: marked-immutable, versions: ">=1.19.x", remedy: rename, evidence: *core}
  - {kinds: [ResourceQuota], paths: [spec.scopes], evidence: *core}
  - {kinds: [Node], paths: [spec.podCIDR, spec.podCIDRs, spec.providerID], ifAdded: allowed, evidence: *core}

  - kinds: [rbac.authorization.k8s.io/RoleBinding, rbac.authorization.k8s.io/ClusterRoleBinding]
    paths: [roleRef]
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/rbac/validation/validation.go

  - kinds: [storage.k8s.io/StorageClass]
    paths: [provisioner, parameters, reclaimPolicy, volumeBindingMode]
    evidence: &storage https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/storage/validation/validation.go
  - {kinds: [storage.k8s.io/CSIDriver], paths: [spec.attachRequired, spec.volumeLifecycleModes], evidence: *storage}
  - {kinds: [storage.k8s.io/CSIDriver], paths: [spec.podInfoOnMount], versions: "<1.30.x", evidence: &mutable https://github.com/kubernetes/kubernetes/pull/116209}
  - {kinds: [storage.k8s.io/CSIDriver], paths: [spec.fsGroupPolicy], versions: ">=1.20.x <1.30.x", evidence: *mutable}
  - {kinds: [storage.k8s.io/CSIDriver], paths: [spec.storageCapacity], versions: ">=1.21.x <1.23.x", onlyIfAsked: true, evidence: *storage}
  - kinds: [storage.k8s.io/CSINode]
    paths: [spec.drivers]
    except: ["[].allocatable"]
    byName: true
    itemsMayVary: true
    ifAdded: allowed
    ifRemoved: allowed
    evidence: *storage
  - kinds: [storage.k8s.io/CSINode]
    paths: [spec.drivers]
    except: ["[].nodeID", "[].topologyKeys"]
    byName: true
    itemsMayVary: true
    ifAdded: allowed
    ifRemoved: allowed
    versions: "<1.35.x"
    evidence: *storage
  - {kinds: [storage.k8s.io/CSIStorageCapacity], paths: [nodeTopology, storageClassName], evidence: *storage}
  - {kinds: [storage.k8s.io/VolumeAttachment], paths: [spec], evidence: *storage}
  - {kinds: [storage.k8s.io/VolumeAttributesClass], paths: [driverName, parameters], remedy: rename, evidence: *storage}

  - kinds: [scheduling.k8s.io/PriorityClass]
    paths: [value, preemptionPolicy]
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/scheduling/validation/validation.go

  # The API of gang scheduling differs in each version. A server drops the fields that need a second feature gate.
  - kinds: [scheduling.k8s.io/Workload]
    onlyIn: [scheduling.k8s.io/v1alpha1]
    paths: [spec.controllerRef, spec.podGroups]
    ifAdded: allowed
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.35.0/pkg/apis/scheduling/validation/validation.go
  - kinds: [scheduling.k8s.io/Workload]
    onlyIn: [scheduling.k8s.io/v1alpha2]
    paths: [spec.controllerRef, spec.podGroupTemplates]
    except: ["[].schedulingConstraints", "[].resourceClaims", "[].disruptionMode", "[].priorityClassName", "[].priority"]
    when: same-api-version
    evidence: &alpha2 https://github.com/kubernetes/api/blob/v0.36.0/scheduling/v1alpha2/types.go
  - {kinds: [scheduling.k8s.io/PodGroup], onlyIn: [scheduling.k8s.io/v1alpha2], paths: [spec.podGroupTemplateRef, spec.schedulingPolicy], evidence: *alpha2}
  - kinds: [scheduling.k8s.io/Workload]
    exceptIn: &early [scheduling.k8s.io/v1alpha1, scheduling.k8s.io/v1alpha2]
    paths: [spec.controllerRef, spec.podGroupTemplates]
    except: ["[].schedulingPolicy.gang.minCount", "[].schedulingConstraints", "[].resourceClaims", "[].preemptionPolicy"]
    byName: true
    when: same-api-version
    evidence: &gangs https://github.com/kubernetes/api/blob/v0.37.2/scheduling/v1alpha3/types.go
  - kinds: [scheduling.k8s.io/PodGroup]
    exceptIn: *early
    paths: [spec.workloadRef, spec.schedulingPolicy, spec.disruptionMode]
    except: [gang.minCount]
    when: same-api-version
    evidence: *gangs
  - kinds: [scheduling.k8s.io/CompositePodGroup]
    paths: [spec.parentCompositePodGroupName, spec.workloadRef, spec.schedulingPolicy, spec.schedulingConstraints, spec.disruptionMode]
    evidence: *gangs
  - kinds: [scheduling.k8s.io/PodGroup, scheduling.k8s.io/CompositePodGroup]
    exceptIn: *early
    paths: [spec.priorityClassName]
    ifAdded: possible
    ifRemoved: possible
    evidence: *gangs

  - kinds: [node.k8s.io/RuntimeClass]
    paths: [handler]
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/node/validation/validation.go
  - kinds: [networking.k8s.io/IngressClass]
    paths: [spec.controller]
    evidence: &networking https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/networking/validation/validation.go
  - {kinds: [networking.k8s.io/IPAddress], paths: [spec.parentRef], evidence: *networking}
  - {kinds: [networking.k8s.io/ServiceCIDR], paths: ["spec.cidrs[0]"], evidence: *networking}
  - {kinds: [networking.k8s.io/ServiceCIDR], paths: ["spec.cidrs[1]"], ifAdded: allowed, evidence: *networking}
  - kinds: [discovery.k8s.io/EndpointSlice]
    paths: [addressType]
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/discovery/validation/validation.go
  - kinds: [certificates.k8s.io/ClusterTrustBundle]
    paths: [spec.signerName]
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/certificates/validation/validation.go
  - kinds: [certificates.k8s.io/PodCertificateRequest]
    paths: [spec]
    when: same-api-version
    remedy: rename
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.37.3/pkg/apis/certificates/validation/validation.go
  - kinds: [events.k8s.io/Event]
    exceptIn: [events.k8s.io/v1beta1]
    paths: [regarding, related, reason, note, type, action, reportingController, reportingInstance, eventTime,
      deprecatedSource, deprecatedCount, deprecatedFirstTimestamp, deprecatedLastTimestamp]
    remedy: rename
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.37.3/pkg/apis/core/validation/events.go
  - kinds: [lifecycle.k8s.io/EvictionRequest, lifecycle.k8s.io/Eviction]
    paths: [spec.target]
    remedy: rename
    evidence: &lifecycle https://github.com/kubernetes/api/blob/v0.37.2/lifecycle/v1alpha1/types.go
  - {kinds: [lifecycle.k8s.io/EvictionRequest], paths: [spec.requester], remedy: rename, evidence: *lifecycle}
  - kinds: [coordination.k8s.io/LeaseCandidate]
    paths: [spec.leaseName]
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/coordination/validation/validation.go
  - kinds: [storagemigration.k8s.io/StorageVersionMigration]
    paths: [spec]
    remedy: rename
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/storagemigration/validation/validation.go
  - kinds: [resource.k8s.io/ResourceClaim, resource.k8s.io/ResourceClaimTemplate]
    paths: [spec]
    when: same-api-version
    remedy: rename
    evidence: &resource https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/apis/resource/validation/validation.go
  - {kinds: [resource.k8s.io/ResourceSlice], paths: [spec.driver, spec.nodeName, spec.pool.name], evidence: *resource}
  - kinds: [resource.k8s.io/ResourcePoolStatusRequest]
    paths: [spec]
    remedy: rename
    evidence: https://github.com/kubernetes/api/blob/v0.37.2/resource/v1alpha3/types.go
  - kinds: [policy/PodDisruptionBudget]
    exceptIn: [policy/v1]
    paths: [spec]
    versions: "<1.15.x"
    onlyIfAsked: true
    evidence: https://github.com/kubernetes/kubernetes/blob/v1.13.0/pkg/apis/policy/validation/validation.go

  - kinds: [apiextensions.k8s.io/CustomResourceDefinition]
    paths: [spec.scope, spec.names.kind]
    remedy: backup
    evidence: https://github.com/kubernetes/apiextensions-apiserver/blob/v0.36.6/pkg/apis/apiextensions/validation/validation.go

# The kinds above that have no namespace.
clusterScoped: [
  PersistentVolume, Node, ClusterRoleBinding, StorageClass, CSIDriver, VolumeAttachment, VolumeAttributesClass, PriorityClass,
  RuntimeClass, IngressClass, IPAddress, ServiceCIDR, ClusterTrustBundle, StorageVersionMigration, ResourceSlice, CustomResourceDefinition,
  CSINode, ResourcePoolStatusRequest,
]

# What the server fills in. "in" lists how the path of a mapping ends; a whole path starts with the kind.
defaults:
  - {in: [StatefulSet.spec], values: {podManagementPolicy: OrderedReady, revisionHistoryLimit: "10"}}
  - {in: [Job.spec], values: {completionMode: NonIndexed}}
  - {in: ["onPodConditions[]"], values: {status: "True"}}
  - {in: [PersistentVolumeClaim.spec, PersistentVolume.spec, "volumeClaimTemplates[].spec", volumeClaimTemplate.spec], values: {volumeMode: Filesystem}}
  - in: [Job.spec.template.spec, Pod.spec]
    values: {dnsPolicy: ClusterFirst, restartPolicy: Always, schedulerName: default-scheduler, terminationGracePeriodSeconds: "30"}
  - {in: [Pod.spec], values: {enableServiceLinks: "true", serviceAccountName: default}}
  - {in: ["containers[]", "initContainers[]"], values: {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}}
  - {in: ["ports[]"], values: {protocol: TCP}}
  - {in: [livenessProbe, readinessProbe, startupProbe], values: {timeoutSeconds: "1", periodSeconds: "10", successThreshold: "1", failureThreshold: "3"}}
  - {in: [httpGet], values: {path: /, scheme: HTTP}}
  - {in: [fieldRef], values: {apiVersion: v1}}
  - {in: [resourceFieldRef], values: {divisor: "0"}}
  - {in: [fileKeyRef], values: {optional: "false"}}
  - {in: ["volumes[].secret", "volumes[].configMap", "volumes[].downwardAPI", "volumes[].projected"], values: {defaultMode: "420"}}
  - {in: [serviceAccountToken], values: {expirationSeconds: "3600"}}
  - {in: [rbd], values: {pool: rbd, user: admin, keyring: /etc/ceph/keyring}}
  - {in: [iscsi], values: {iscsiInterface: default}}
  - {in: [azureDisk], values: {cachingMode: ReadWrite, fsType: ext4, kind: Shared}}
  - {in: [scaleIO], values: {storageMode: ThinProvisioned, fsType: xfs}}
  - {in: [Secret], values: {type: Opaque}}
  - {in: [roleRef], values: {apiGroup: rbac.authorization.k8s.io}}
  - {in: [StorageClass], values: {reclaimPolicy: Delete, volumeBindingMode: Immediate}}
  - {in: [CSIDriver.spec], values: {attachRequired: "true", fsGroupPolicy: ReadWriteOnceWithFSType}}
  - {in: [PriorityClass], values: {preemptionPolicy: PreemptLowerPriority}}
  - {in: [PodCertificateRequest.spec], values: {maxExpirationSeconds: "86400"}}
  - {in: [ResourcePoolStatusRequest.spec], values: {limit: "100"}}
  - {in: [CustomResourceDefinition.spec], values: {scope: Namespaced}}
  - {in: ["requests[]", exactly, "firstAvailable[]"], values: {allocationMode: ExactCount, count: "1"}}
  - {in: ["exactly.tolerations[]", "firstAvailable[].tolerations[]", "requests[].tolerations[]"], values: {operator: Equal}}

# Elsewhere false, 0, "" and {} mean the same as no value. In these fields, which are pointers in Go, they do not.
keepZero: [
  attachRequired, storageClassName, completions, revisionHistoryLimit, backoffLimitPerIndex, terminationGracePeriodSeconds,
  automountServiceAccountToken, enableServiceLinks, shareProcessNamespace, hostUsers, defaultMode, optional, tolerationSeconds,
  allowPrivilegeEscalation, privileged, readOnlyRootFilesystem, runAsNonRoot, runAsUser, runAsGroup, fsGroup, capabilities,
  affinity, nodeAffinity, podAffinity, podAntiAffinity, emptyDir, "containers[].securityContext", "initContainers[].securityContext",
  allocatable.count, policy.basic, schedulingPolicy.basic, disruptionMode.all,
]

# Mappings whose keys are chosen by users. An empty value there is a value.
maps: [labels, annotations, matchLabels, nodeSelector, parameters, data, binaryData, volumeAttributes, options, limits, requests, unverifiedUserAnnotations]

# What the server drops or sets by itself.
ignored: [
  "volumeClaimTemplates[].apiVersion", "volumeClaimTemplates[].kind", "volumeClaimTemplates[].status", metadata.creationTimestamp,
  Job.spec.template.metadata.labels.controller-uid, Job.spec.template.metadata.labels.batch.kubernetes.io/controller-uid,
  Job.spec.template.metadata.labels.job-name, Job.spec.template.metadata.labels.batch.kubernetes.io/job-name,
]

# Lists that a patch merges by a key of their items. It replaces all others.
mergeKeys: {containers: name, initContainers: name, env: name, volumes: name, imagePullSecrets: name, volumeMounts: mountPath, ports: containerPort, hostAliases: ip}
