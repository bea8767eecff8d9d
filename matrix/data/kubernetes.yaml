# What each Kubernetes API server takes. A bound such as 1.22.x includes that series' pre-releases.
# Removals that are only planned are left out. internal/kube/schema/gen adds a release and its APIs.
displayName: Kubernetes
server: true
releases:
  - 1.5.0..1.37.0
evidence: https://github.com/kubernetes/kubernetes/tags

capabilities:
  # api.GROUP/VERSION.KIND: has this kind.
  api.admissionregistration.k8s.io/v1.MutatingAdmissionPolicy: {versions: ">=1.36.x", evidence: &admissionregistration-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/admissionregistration/v1"}
  api.admissionregistration.k8s.io/v1.MutatingAdmissionPolicyBinding: {versions: ">=1.36.x", evidence: *admissionregistration-v1-36}
  api.admissionregistration.k8s.io/v1.MutatingWebhookConfiguration: {versions: ">=1.16.x", evidence: *admissionregistration-v1-36}
  api.admissionregistration.k8s.io/v1.ValidatingAdmissionPolicy: {versions: ">=1.30.x", evidence: *admissionregistration-v1-36}
  api.admissionregistration.k8s.io/v1.ValidatingAdmissionPolicyBinding: {versions: ">=1.30.x", evidence: *admissionregistration-v1-36}
  api.admissionregistration.k8s.io/v1.ValidatingWebhookConfiguration: {versions: ">=1.16.x", evidence: *admissionregistration-v1-36}
  api.admissionregistration.k8s.io/v1alpha1.ExternalAdmissionHookConfiguration: {versions: ">=1.7.x <1.9.x", evidence: &admissionregistration-v1alpha1-8 "https://github.com/kubernetes/api/tree/kubernetes-1.8.0/admissionregistration/v1alpha1"}
  api.admissionregistration.k8s.io/v1alpha1.InitializerConfiguration: {versions: ">=1.7.x <1.14.x", evidence: &admissionregistration-v1alpha1-13 "https://github.com/kubernetes/api/tree/kubernetes-1.13.0/admissionregistration/v1alpha1"}
  api.admissionregistration.k8s.io/v1alpha1.MutatingAdmissionPolicy: {versions: ">=1.32.x", replacement: "admissionregistration.k8s.io/v1", evidence: &admissionregistration-v1alpha1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/admissionregistration/v1alpha1"}
  api.admissionregistration.k8s.io/v1alpha1.MutatingAdmissionPolicyBinding: {versions: ">=1.32.x", replacement: "admissionregistration.k8s.io/v1", evidence: *admissionregistration-v1alpha1-36}
  api.admissionregistration.k8s.io/v1alpha1.ValidatingAdmissionPolicy: {versions: ">=1.26.x <1.32.x", replacement: "admissionregistration.k8s.io/v1", evidence: &admissionregistration-v1alpha1-31 "https://github.com/kubernetes/api/tree/kubernetes-1.31.0/admissionregistration/v1alpha1"}
  api.admissionregistration.k8s.io/v1alpha1.ValidatingAdmissionPolicyBinding: {versions: ">=1.26.x <1.32.x", replacement: "admissionregistration.k8s.io/v1", evidence: *admissionregistration-v1alpha1-31}
  api.admissionregistration.k8s.io/v1beta1.MutatingAdmissionPolicy: {versions: ">=1.34.x", replacement: "admissionregistration.k8s.io/v1", evidence: &admissionregistration-v1beta1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/admissionregistration/v1beta1"}
  api.admissionregistration.k8s.io/v1beta1.MutatingAdmissionPolicyBinding: {versions: ">=1.34.x", replacement: "admissionregistration.k8s.io/v1", evidence: *admissionregistration-v1beta1-36}
  api.admissionregistration.k8s.io/v1beta1.MutatingWebhookConfiguration: {versions: ">=1.9.x <1.22.x", replacement: "admissionregistration.k8s.io/v1", evidence: &admissionregistration-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/admissionregistration/v1beta1"}
  api.admissionregistration.k8s.io/v1beta1.ValidatingAdmissionPolicy: {versions: ">=1.28.x <1.34.x", replacement: "admissionregistration.k8s.io/v1", evidence: &admissionregistration-v1beta1-33 "https://github.com/kubernetes/api/tree/kubernetes-1.33.0/admissionregistration/v1beta1"}
  api.admissionregistration.k8s.io/v1beta1.ValidatingAdmissionPolicyBinding: {versions: ">=1.28.x <1.34.x", replacement: "admissionregistration.k8s.io/v1", evidence: *admissionregistration-v1beta1-33}
  api.admissionregistration.k8s.io/v1beta1.ValidatingWebhookConfiguration: {versions: ">=1.9.x <1.22.x", replacement: "admissionregistration.k8s.io/v1", evidence: *admissionregistration-v1beta1-21}
  api.apiextensions.k8s.io/v1.CustomResourceDefinition: {versions: ">=1.16.x", evidence: &guide "https://kubernetes.io/docs/reference/using-api/deprecation-guide/"}
  api.apiextensions.k8s.io/v1beta1.CustomResourceDefinition: {versions: ">=1.7.x <1.22.x", replacement: "apiextensions.k8s.io/v1", evidence: *guide}
  api.apiregistration.k8s.io/v1.APIService: {versions: ">=1.10.x", evidence: *guide}
  api.apiregistration.k8s.io/v1beta1.APIService: {versions: ">=1.7.x <1.22.x", replacement: "apiregistration.k8s.io/v1", evidence: *guide}
  api.apps/v1.ControllerRevision: {versions: ">=1.9.x", evidence: &apps-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/apps/v1"}
  api.apps/v1.DaemonSet: {versions: ">=1.9.x", evidence: *apps-v1-36}
  api.apps/v1.Deployment: {versions: ">=1.9.x", evidence: *apps-v1-36}
  api.apps/v1.ReplicaSet: {versions: ">=1.9.x", evidence: *apps-v1-36}
  api.apps/v1.StatefulSet: {versions: ">=1.9.x", evidence: *apps-v1-36}
  api.apps/v1beta1.ControllerRevision: {versions: ">=1.7.x <1.16.x", replacement: "apps/v1", evidence: &apps-v1beta1-15 "https://github.com/kubernetes/api/tree/kubernetes-1.15.0/apps/v1beta1"}
  api.apps/v1beta1.Deployment: {versions: ">=1.6.x <1.16.x", replacement: "apps/v1", evidence: *apps-v1beta1-15}
  api.apps/v1beta1.StatefulSet: {versions: "<1.16.x", replacement: "apps/v1", evidence: *apps-v1beta1-15}
  api.apps/v1beta2.ControllerRevision: {versions: ">=1.8.x <1.16.x", replacement: "apps/v1", evidence: &apps-v1beta2-15 "https://github.com/kubernetes/api/tree/kubernetes-1.15.0/apps/v1beta2"}
  api.apps/v1beta2.DaemonSet: {versions: ">=1.8.x <1.16.x", replacement: "apps/v1", evidence: *apps-v1beta2-15}
  api.apps/v1beta2.Deployment: {versions: ">=1.8.x <1.16.x", replacement: "apps/v1", evidence: *apps-v1beta2-15}
  api.apps/v1beta2.ReplicaSet: {versions: ">=1.8.x <1.16.x", replacement: "apps/v1", evidence: *apps-v1beta2-15}
  api.apps/v1beta2.StatefulSet: {versions: ">=1.8.x <1.16.x", replacement: "apps/v1", evidence: *apps-v1beta2-15}
  api.auditregistration.k8s.io/v1alpha1.AuditSink: {versions: ">=1.13.x <1.19.x", evidence: &auditregistration-v1alpha1-18 "https://github.com/kubernetes/api/tree/kubernetes-1.18.0/auditregistration/v1alpha1"}
  api.authentication.k8s.io/v1.SelfSubjectReview: {versions: ">=1.28.x", evidence: &authentication-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/authentication/v1"}
  api.authentication.k8s.io/v1.TokenReview: {versions: ">=1.6.x", evidence: *authentication-v1-36}
  api.authentication.k8s.io/v1alpha1.SelfSubjectReview: {versions: ">=1.26.x <1.32.x", replacement: "authentication.k8s.io/v1", evidence: &authentication-v1alpha1-31 "https://github.com/kubernetes/api/tree/kubernetes-1.31.0/authentication/v1alpha1"}
  api.authentication.k8s.io/v1beta1.SelfSubjectReview: {versions: ">=1.27.x <1.33.x", replacement: "authentication.k8s.io/v1", evidence: &authentication-v1beta1-32 "https://github.com/kubernetes/api/tree/kubernetes-1.32.0/authentication/v1beta1"}
  api.authentication.k8s.io/v1beta1.TokenReview: {versions: "<1.22.x", replacement: "authentication.k8s.io/v1", evidence: &authentication-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/authentication/v1beta1"}
  api.authorization.k8s.io/v1.LocalSubjectAccessReview: {versions: ">=1.6.x", evidence: &authorization-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/authorization/v1"}
  api.authorization.k8s.io/v1.SelfSubjectAccessReview: {versions: ">=1.6.x", evidence: *authorization-v1-36}
  api.authorization.k8s.io/v1.SelfSubjectRulesReview: {versions: ">=1.8.x", evidence: *authorization-v1-36}
  api.authorization.k8s.io/v1.SubjectAccessReview: {versions: ">=1.6.x", evidence: *authorization-v1-36}
  api.authorization.k8s.io/v1beta1.LocalSubjectAccessReview: {versions: "<1.22.x", replacement: "authorization.k8s.io/v1", evidence: &authorization-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/authorization/v1beta1"}
  api.authorization.k8s.io/v1beta1.SelfSubjectAccessReview: {versions: "<1.22.x", replacement: "authorization.k8s.io/v1", evidence: *authorization-v1beta1-21}
  api.authorization.k8s.io/v1beta1.SelfSubjectRulesReview: {versions: ">=1.8.x <1.22.x", replacement: "authorization.k8s.io/v1", evidence: *authorization-v1beta1-21}
  api.authorization.k8s.io/v1beta1.SubjectAccessReview: {versions: "<1.22.x", replacement: "authorization.k8s.io/v1", evidence: *authorization-v1beta1-21}
  api.autoscaling/v1.HorizontalPodAutoscaler: {versions: "*", evidence: &autoscaling-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/autoscaling/v1"}
  api.autoscaling/v2.HorizontalPodAutoscaler: {versions: ">=1.23.x", evidence: &autoscaling-v2-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/autoscaling/v2"}
  api.autoscaling/v2alpha1.HorizontalPodAutoscaler: {versions: ">=1.6.x <1.8.x", replacement: "autoscaling/v2", evidence: &changelog8 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.8.md"}
  api.autoscaling/v2beta1.HorizontalPodAutoscaler: {versions: ">=1.8.x <1.25.x", replacement: "autoscaling/v2", evidence: &autoscaling-v2beta1-24 "https://github.com/kubernetes/api/tree/kubernetes-1.24.0/autoscaling/v2beta1"}
  api.autoscaling/v2beta2.HorizontalPodAutoscaler: {versions: ">=1.12.x <1.26.x", replacement: "autoscaling/v2", evidence: &autoscaling-v2beta2-25 "https://github.com/kubernetes/api/tree/kubernetes-1.25.0/autoscaling/v2beta2"}
  api.batch/v1.CronJob: {versions: ">=1.21.x", evidence: &batch-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/batch/v1"}
  api.batch/v1.Job: {versions: "*", evidence: *batch-v1-36}
  api.batch/v1beta1.CronJob: {versions: ">=1.8.x <1.25.x", replacement: "batch/v1", evidence: &batch-v1beta1-24 "https://github.com/kubernetes/api/tree/kubernetes-1.24.0/batch/v1beta1"}
  api.batch/v2alpha1.CronJob: {versions: "<1.21.x", replacement: "batch/v1", evidence: &changelog21 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.21.md"}
  api.batch/v2alpha1.Job: {versions: "<1.6.x", replacement: "batch/v1", evidence: &changelog6 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.6.md"}
  api.batch/v2alpha1.ScheduledJob: {versions: "<1.8.x", replacement: "batch/v1 CronJob", evidence: *changelog8}
  api.certificates.k8s.io/v1.CertificateSigningRequest: {versions: ">=1.19.x", evidence: &certificates-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/certificates/v1"}
  api.certificates.k8s.io/v1.ClusterTrustBundle: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/certificates/v1"}
  api.certificates.k8s.io/v1.PodCertificateRequest: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/certificates/v1"}
  api.certificates.k8s.io/v1alpha1.CertificateSigningRequest: {versions: "<1.6.x", replacement: "certificates.k8s.io/v1", evidence: *changelog6}
  api.certificates.k8s.io/v1alpha1.ClusterTrustBundle: {versions: ">=1.27.x <1.37.x", replacement: "certificates.k8s.io/v1", evidence: &certificates-v1alpha1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/certificates/v1alpha1"}
  api.certificates.k8s.io/v1alpha1.PodCertificateRequest: {versions: ">=1.34.x <1.35.x", replacement: "certificates.k8s.io/v1", evidence: &certificates-v1alpha1-34 "https://github.com/kubernetes/api/tree/kubernetes-1.34.0/certificates/v1alpha1"}
  api.certificates.k8s.io/v1beta1.CertificateSigningRequest: {versions: ">=1.6.x <1.22.x", replacement: "certificates.k8s.io/v1", evidence: &certificates-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/certificates/v1beta1"}
  api.certificates.k8s.io/v1beta1.ClusterTrustBundle: {versions: ">=1.33.x", replacement: "certificates.k8s.io/v1", evidence: &certificates-v1beta1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/certificates/v1beta1"}
  api.certificates.k8s.io/v1beta1.PodCertificateRequest: {versions: ">=1.35.x", replacement: "certificates.k8s.io/v1", evidence: *certificates-v1beta1-36}
  api.coordination.k8s.io/v1.Lease: {versions: ">=1.14.x", evidence: &coordination-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/coordination/v1"}
  api.coordination.k8s.io/v1alpha1.LeaseCandidate: {versions: ">=1.31.x <1.32.x", replacement: "coordination.k8s.io/v1beta1", evidence: &coordination-v1alpha1-31 "https://github.com/kubernetes/api/tree/kubernetes-1.31.0/coordination/v1alpha1"}
  api.coordination.k8s.io/v1alpha2.LeaseCandidate: {versions: ">=1.32.x", replacement: "coordination.k8s.io/v1beta1", evidence: &coordination-v1alpha2-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/coordination/v1alpha2"}
  api.coordination.k8s.io/v1beta1.Lease: {versions: ">=1.12.x <1.22.x", replacement: "coordination.k8s.io/v1", evidence: &coordination-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/coordination/v1beta1"}
  api.coordination.k8s.io/v1beta1.LeaseCandidate: {versions: ">=1.33.x", evidence: &coordination-v1beta1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/coordination/v1beta1"}
  api.discovery.k8s.io/v1.EndpointSlice: {versions: ">=1.21.x", evidence: &discovery-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/discovery/v1"}
  api.discovery.k8s.io/v1alpha1.EndpointSlice: {versions: ">=1.16.x <1.21.x", replacement: "discovery.k8s.io/v1", evidence: *changelog21}
  api.discovery.k8s.io/v1beta1.EndpointSlice: {versions: ">=1.17.x <1.25.x", replacement: "discovery.k8s.io/v1", evidence: &discovery-v1beta1-24 "https://github.com/kubernetes/api/tree/kubernetes-1.24.0/discovery/v1beta1"}
  api.events.k8s.io/v1.Event: {versions: ">=1.19.x", evidence: &events-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/events/v1"}
  api.events.k8s.io/v1beta1.Event: {versions: ">=1.9.x <1.25.x", replacement: "events.k8s.io/v1", evidence: &events-v1beta1-24 "https://github.com/kubernetes/api/tree/kubernetes-1.24.0/events/v1beta1"}
  api.extensions/v1beta1.DaemonSet: {versions: "<1.16.x", replacement: "apps/v1", evidence: &extensions-v1beta1-15 "https://github.com/kubernetes/api/tree/kubernetes-1.15.0/extensions/v1beta1"}
  api.extensions/v1beta1.Deployment: {versions: "<1.16.x", replacement: "apps/v1", evidence: *extensions-v1beta1-15}
  api.extensions/v1beta1.HorizontalPodAutoscaler: {versions: "<1.6.x", replacement: "autoscaling/v1", evidence: *changelog6}
  api.extensions/v1beta1.Ingress: {versions: "<1.22.x", replacement: "networking.k8s.io/v1", evidence: &extensions-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/extensions/v1beta1"}
  api.extensions/v1beta1.Job: {versions: "<1.6.x", replacement: "batch/v1", evidence: *changelog6}
  api.extensions/v1beta1.NetworkPolicy: {versions: "<1.16.x", replacement: "networking.k8s.io/v1", evidence: *extensions-v1beta1-15}
  api.extensions/v1beta1.PodSecurityPolicy: {versions: "<1.16.x", replacement: "policy/v1beta1", evidence: *extensions-v1beta1-15}
  api.extensions/v1beta1.ReplicaSet: {versions: "<1.16.x", replacement: "apps/v1", evidence: *extensions-v1beta1-15}
  api.extensions/v1beta1.ThirdPartyResource: {versions: "<1.8.x", replacement: "apiextensions.k8s.io/v1 CustomResourceDefinition", evidence: *changelog8}
  api.flowcontrol.apiserver.k8s.io/v1.FlowSchema: {versions: ">=1.29.x", evidence: &flowcontrol-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/flowcontrol/v1"}
  api.flowcontrol.apiserver.k8s.io/v1.PriorityLevelConfiguration: {versions: ">=1.29.x", evidence: *flowcontrol-v1-36}
  api.flowcontrol.apiserver.k8s.io/v1alpha1.FlowSchema: {versions: ">=1.17.x <1.21.x", replacement: "flowcontrol.apiserver.k8s.io/v1", evidence: &flowcontrol-v1alpha1-20 "https://github.com/kubernetes/api/tree/kubernetes-1.20.0/flowcontrol/v1alpha1"}
  api.flowcontrol.apiserver.k8s.io/v1alpha1.PriorityLevelConfiguration: {versions: ">=1.17.x <1.21.x", replacement: "flowcontrol.apiserver.k8s.io/v1", evidence: *flowcontrol-v1alpha1-20}
  api.flowcontrol.apiserver.k8s.io/v1beta1.FlowSchema: {versions: ">=1.20.x <1.26.x", replacement: "flowcontrol.apiserver.k8s.io/v1", evidence: &flowcontrol-v1beta1-25 "https://github.com/kubernetes/api/tree/kubernetes-1.25.0/flowcontrol/v1beta1"}
  api.flowcontrol.apiserver.k8s.io/v1beta1.PriorityLevelConfiguration: {versions: ">=1.20.x <1.26.x", replacement: "flowcontrol.apiserver.k8s.io/v1", evidence: *flowcontrol-v1beta1-25}
  api.flowcontrol.apiserver.k8s.io/v1beta2.FlowSchema: {versions: ">=1.23.x <1.29.x", replacement: "flowcontrol.apiserver.k8s.io/v1", evidence: &flowcontrol-v1beta2-28 "https://github.com/kubernetes/api/tree/kubernetes-1.28.0/flowcontrol/v1beta2"}
  api.flowcontrol.apiserver.k8s.io/v1beta2.PriorityLevelConfiguration: {versions: ">=1.23.x <1.29.x", replacement: "flowcontrol.apiserver.k8s.io/v1", evidence: *flowcontrol-v1beta2-28}
  api.flowcontrol.apiserver.k8s.io/v1beta3.FlowSchema: {versions: ">=1.26.x <1.32.x", replacement: "flowcontrol.apiserver.k8s.io/v1", evidence: &flowcontrol-v1beta3-31 "https://github.com/kubernetes/api/tree/kubernetes-1.31.0/flowcontrol/v1beta3"}
  api.flowcontrol.apiserver.k8s.io/v1beta3.PriorityLevelConfiguration: {versions: ">=1.26.x <1.32.x", replacement: "flowcontrol.apiserver.k8s.io/v1", evidence: *flowcontrol-v1beta3-31}
  api.internal.apiserver.k8s.io/v1alpha1.StorageVersion: {versions: ">=1.20.x", evidence: &apiserverinternal-v1alpha1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/apiserverinternal/v1alpha1"}
  api.lifecycle.k8s.io/v1alpha1.Eviction: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/lifecycle/v1alpha1"}
  api.lifecycle.k8s.io/v1alpha1.EvictionRequest: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/lifecycle/v1alpha1"}
  api.networking.k8s.io/v1.IPAddress: {versions: ">=1.33.x", evidence: &networking-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/networking/v1"}
  api.networking.k8s.io/v1.Ingress: {versions: ">=1.19.x", evidence: *networking-v1-36}
  api.networking.k8s.io/v1.IngressClass: {versions: ">=1.19.x", evidence: *networking-v1-36}
  api.networking.k8s.io/v1.NetworkPolicy: {versions: ">=1.7.x", evidence: *networking-v1-36}
  api.networking.k8s.io/v1.ServiceCIDR: {versions: ">=1.33.x", evidence: *networking-v1-36}
  api.networking.k8s.io/v1alpha1.ClusterCIDR: {versions: ">=1.25.x <1.29.x", evidence: &networking-v1alpha1-28 "https://github.com/kubernetes/api/tree/kubernetes-1.28.0/networking/v1alpha1"}
  api.networking.k8s.io/v1alpha1.IPAddress: {versions: ">=1.27.x <1.33.x", replacement: "networking.k8s.io/v1", evidence: &networking-v1alpha1-32 "https://github.com/kubernetes/api/tree/kubernetes-1.32.0/networking/v1alpha1"}
  api.networking.k8s.io/v1alpha1.ServiceCIDR: {versions: ">=1.29.x <1.33.x", replacement: "networking.k8s.io/v1", evidence: *networking-v1alpha1-32}
  api.networking.k8s.io/v1beta1.IPAddress: {versions: ">=1.31.x <1.37.x", replacement: "networking.k8s.io/v1", evidence: &networking-v1beta1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/networking/v1beta1"}
  api.networking.k8s.io/v1beta1.Ingress: {versions: ">=1.14.x <1.22.x", replacement: "networking.k8s.io/v1", evidence: &networking-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/networking/v1beta1"}
  api.networking.k8s.io/v1beta1.IngressClass: {versions: ">=1.18.x <1.22.x", replacement: "networking.k8s.io/v1", evidence: *networking-v1beta1-21}
  api.networking.k8s.io/v1beta1.ServiceCIDR: {versions: ">=1.31.x <1.37.x", replacement: "networking.k8s.io/v1", evidence: *networking-v1beta1-36}
  api.node.k8s.io/v1.RuntimeClass: {versions: ">=1.20.x", evidence: &node-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/node/v1"}
  api.node.k8s.io/v1alpha1.RuntimeClass: {versions: ">=1.14.x <1.24.x", replacement: "node.k8s.io/v1", evidence: &changelog24 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.24.md"}
  api.node.k8s.io/v1beta1.RuntimeClass: {versions: ">=1.14.x <1.25.x", replacement: "node.k8s.io/v1", evidence: &node-v1beta1-24 "https://github.com/kubernetes/api/tree/kubernetes-1.24.0/node/v1beta1"}
  api.policy/v1.PodDisruptionBudget: {versions: ">=1.21.x", evidence: &policy-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/policy/v1"}
  api.policy/v1beta1.PodDisruptionBudget: {versions: "<1.25.x", replacement: "policy/v1", evidence: &policy-v1beta1-24 "https://github.com/kubernetes/api/tree/kubernetes-1.24.0/policy/v1beta1"}
  api.policy/v1beta1.PodSecurityPolicy: {versions: ">=1.10.x <1.25.x", evidence: *policy-v1beta1-24}
  api.rbac.authorization.k8s.io/v1.ClusterRole: {versions: ">=1.8.x", evidence: &rbac-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/rbac/v1"}
  api.rbac.authorization.k8s.io/v1.ClusterRoleBinding: {versions: ">=1.8.x", evidence: *rbac-v1-36}
  api.rbac.authorization.k8s.io/v1.Role: {versions: ">=1.8.x", evidence: *rbac-v1-36}
  api.rbac.authorization.k8s.io/v1.RoleBinding: {versions: ">=1.8.x", evidence: *rbac-v1-36}
  api.rbac.authorization.k8s.io/v1alpha1.ClusterRole: {versions: "<1.23.x", replacement: "rbac.authorization.k8s.io/v1", evidence: &changelog23 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.23.md"}
  api.rbac.authorization.k8s.io/v1alpha1.ClusterRoleBinding: {versions: "<1.23.x", replacement: "rbac.authorization.k8s.io/v1", evidence: *changelog23}
  api.rbac.authorization.k8s.io/v1alpha1.Role: {versions: "<1.23.x", replacement: "rbac.authorization.k8s.io/v1", evidence: *changelog23}
  api.rbac.authorization.k8s.io/v1alpha1.RoleBinding: {versions: "<1.23.x", replacement: "rbac.authorization.k8s.io/v1", evidence: *changelog23}
  api.rbac.authorization.k8s.io/v1beta1.ClusterRole: {versions: ">=1.6.x <1.22.x", replacement: "rbac.authorization.k8s.io/v1", evidence: &rbac-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/rbac/v1beta1"}
  api.rbac.authorization.k8s.io/v1beta1.ClusterRoleBinding: {versions: ">=1.6.x <1.22.x", replacement: "rbac.authorization.k8s.io/v1", evidence: *rbac-v1beta1-21}
  api.rbac.authorization.k8s.io/v1beta1.Role: {versions: ">=1.6.x <1.22.x", replacement: "rbac.authorization.k8s.io/v1", evidence: *rbac-v1beta1-21}
  api.rbac.authorization.k8s.io/v1beta1.RoleBinding: {versions: ">=1.6.x <1.22.x", replacement: "rbac.authorization.k8s.io/v1", evidence: *rbac-v1beta1-21}
  api.resource.k8s.io/v1.DeviceClass: {versions: ">=1.34.x", evidence: &resource-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/resource/v1"}
  api.resource.k8s.io/v1.DeviceTaintRule: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/resource/v1"}
  api.resource.k8s.io/v1.ResourceClaim: {versions: ">=1.34.x", evidence: *resource-v1-36}
  api.resource.k8s.io/v1.ResourceClaimTemplate: {versions: ">=1.34.x", evidence: *resource-v1-36}
  api.resource.k8s.io/v1.ResourceSlice: {versions: ">=1.34.x", evidence: *resource-v1-36}
  api.resource.k8s.io/v1alpha1.PodScheduling: {versions: ">=1.26.x <1.27.x", evidence: &resource-v1alpha1-26 "https://github.com/kubernetes/api/tree/kubernetes-1.26.0/resource/v1alpha1"}
  api.resource.k8s.io/v1alpha1.ResourceClaim: {versions: ">=1.26.x <1.27.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1alpha1-26}
  api.resource.k8s.io/v1alpha1.ResourceClaimTemplate: {versions: ">=1.26.x <1.27.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1alpha1-26}
  api.resource.k8s.io/v1alpha1.ResourceClass: {versions: ">=1.26.x <1.27.x", evidence: *resource-v1alpha1-26}
  api.resource.k8s.io/v1alpha2.PodSchedulingContext: {versions: ">=1.27.x <1.31.x", evidence: &resource-v1alpha2-30 "https://github.com/kubernetes/api/tree/kubernetes-1.30.0/resource/v1alpha2"}
  api.resource.k8s.io/v1alpha2.ResourceClaim: {versions: ">=1.27.x <1.31.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1alpha2-30}
  api.resource.k8s.io/v1alpha2.ResourceClaimParameters: {versions: ">=1.30.x <1.31.x", evidence: *resource-v1alpha2-30}
  api.resource.k8s.io/v1alpha2.ResourceClaimTemplate: {versions: ">=1.27.x <1.31.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1alpha2-30}
  api.resource.k8s.io/v1alpha2.ResourceClass: {versions: ">=1.27.x <1.31.x", evidence: *resource-v1alpha2-30}
  api.resource.k8s.io/v1alpha2.ResourceClassParameters: {versions: ">=1.30.x <1.31.x", evidence: *resource-v1alpha2-30}
  api.resource.k8s.io/v1alpha2.ResourceSlice: {versions: ">=1.30.x <1.31.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1alpha2-30}
  api.resource.k8s.io/v1alpha3.DeviceClass: {versions: ">=1.31.x <1.34.x", replacement: "resource.k8s.io/v1", evidence: &resource-v1alpha3-33 "https://github.com/kubernetes/api/tree/kubernetes-1.33.0/resource/v1alpha3"}
  api.resource.k8s.io/v1alpha3.DeviceTaintRule: {versions: ">=1.33.x", replacement: "resource.k8s.io/v1", evidence: &resource-v1alpha3-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/resource/v1alpha3"}
  api.resource.k8s.io/v1alpha3.PodSchedulingContext: {versions: ">=1.31.x <1.32.x", evidence: &resource-v1alpha3-31 "https://github.com/kubernetes/api/tree/kubernetes-1.31.0/resource/v1alpha3"}
  api.resource.k8s.io/v1alpha3.ResourceClaim: {versions: ">=1.31.x <1.34.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1alpha3-33}
  api.resource.k8s.io/v1alpha3.ResourceClaimTemplate: {versions: ">=1.31.x <1.34.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1alpha3-33}
  api.resource.k8s.io/v1alpha3.ResourcePoolStatusRequest: {versions: ">=1.36.x", evidence: *resource-v1alpha3-36}
  api.resource.k8s.io/v1alpha3.ResourceSlice: {versions: ">=1.31.x <1.34.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1alpha3-33}
  api.resource.k8s.io/v1beta1.DeviceClass: {versions: ">=1.32.x", replacement: "resource.k8s.io/v1", evidence: &resource-v1beta1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/resource/v1beta1"}
  api.resource.k8s.io/v1beta1.ResourceClaim: {versions: ">=1.32.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1beta1-36}
  api.resource.k8s.io/v1beta1.ResourceClaimTemplate: {versions: ">=1.32.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1beta1-36}
  api.resource.k8s.io/v1beta1.ResourceSlice: {versions: ">=1.32.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1beta1-36}
  api.resource.k8s.io/v1beta2.DeviceClass: {versions: ">=1.33.x", replacement: "resource.k8s.io/v1", evidence: &resource-v1beta2-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/resource/v1beta2"}
  api.resource.k8s.io/v1beta2.DeviceTaintRule: {versions: ">=1.36.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1beta2-36}
  api.resource.k8s.io/v1beta2.ResourceClaim: {versions: ">=1.33.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1beta2-36}
  api.resource.k8s.io/v1beta2.ResourceClaimTemplate: {versions: ">=1.33.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1beta2-36}
  api.resource.k8s.io/v1beta2.ResourceSlice: {versions: ">=1.33.x", replacement: "resource.k8s.io/v1", evidence: *resource-v1beta2-36}
  api.scheduling.k8s.io/v1.PriorityClass: {versions: ">=1.14.x", evidence: &scheduling-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/scheduling/v1"}
  api.scheduling.k8s.io/v1alpha1.PriorityClass: {versions: ">=1.8.x <1.23.x", replacement: "scheduling.k8s.io/v1", evidence: *changelog23}
  api.scheduling.k8s.io/v1alpha1.Workload: {versions: ">=1.35.x <1.36.x", evidence: &scheduling-v1alpha1-35 "https://github.com/kubernetes/api/tree/kubernetes-1.35.0/scheduling/v1alpha1"}
  api.scheduling.k8s.io/v1alpha2.PodGroup: {versions: ">=1.36.x <1.37.x", evidence: &scheduling-v1alpha2-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/scheduling/v1alpha2"}
  api.scheduling.k8s.io/v1alpha2.Workload: {versions: ">=1.36.x <1.37.x", evidence: *scheduling-v1alpha2-36}
  api.scheduling.k8s.io/v1alpha3.CompositePodGroup: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1alpha3"}
  api.scheduling.k8s.io/v1alpha3.PodGroup: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1alpha3"}
  api.scheduling.k8s.io/v1alpha3.Workload: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1alpha3"}
  api.scheduling.k8s.io/v1beta1.PodGroup: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1beta1"}
  api.scheduling.k8s.io/v1beta1.PriorityClass: {versions: ">=1.11.x <1.22.x", replacement: "scheduling.k8s.io/v1", evidence: &scheduling-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/scheduling/v1beta1"}
  api.scheduling.k8s.io/v1beta1.Workload: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1beta1"}
  api.settings.k8s.io/v1alpha1.PodPreset: {versions: ">=1.6.x <1.20.x", evidence: &changelog20 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.20.md"}
  api.storage.k8s.io/v1.CSIDriver: {versions: ">=1.18.x", evidence: &storage-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/storage/v1"}
  api.storage.k8s.io/v1.CSINode: {versions: ">=1.17.x", evidence: *storage-v1-36}
  api.storage.k8s.io/v1.CSIStorageCapacity: {versions: ">=1.24.x", evidence: *storage-v1-36}
  api.storage.k8s.io/v1.StorageClass: {versions: ">=1.6.x", evidence: *storage-v1-36}
  api.storage.k8s.io/v1.VolumeAttachment: {versions: ">=1.13.x", evidence: *storage-v1-36}
  api.storage.k8s.io/v1.VolumeAttributesClass: {versions: ">=1.34.x", evidence: *storage-v1-36}
  api.storage.k8s.io/v1alpha1.CSIStorageCapacity: {versions: ">=1.19.x <1.24.x", replacement: "storage.k8s.io/v1", evidence: &storage-v1alpha1-23 "https://github.com/kubernetes/api/tree/kubernetes-1.23.0/storage/v1alpha1"}
  api.storage.k8s.io/v1alpha1.VolumeAttachment: {versions: ">=1.9.x <1.24.x", replacement: "storage.k8s.io/v1", evidence: *storage-v1alpha1-23}
  api.storage.k8s.io/v1alpha1.VolumeAttributesClass: {versions: ">=1.29.x <1.35.x", replacement: "storage.k8s.io/v1", evidence: &storage-v1alpha1-34 "https://github.com/kubernetes/api/tree/kubernetes-1.34.0/storage/v1alpha1"}
  api.storage.k8s.io/v1beta1.CSIDriver: {versions: ">=1.14.x <1.22.x", replacement: "storage.k8s.io/v1", evidence: &storage-v1beta1-21 "https://github.com/kubernetes/api/tree/kubernetes-1.21.0/storage/v1beta1"}
  api.storage.k8s.io/v1beta1.CSINode: {versions: ">=1.14.x <1.22.x", replacement: "storage.k8s.io/v1", evidence: *storage-v1beta1-21}
  api.storage.k8s.io/v1beta1.CSIStorageCapacity: {versions: ">=1.21.x <1.27.x", replacement: "storage.k8s.io/v1", evidence: &storage-v1beta1-26 "https://github.com/kubernetes/api/tree/kubernetes-1.26.0/storage/v1beta1"}
  api.storage.k8s.io/v1beta1.StorageClass: {versions: "<1.22.x", replacement: "storage.k8s.io/v1", evidence: *storage-v1beta1-21}
  api.storage.k8s.io/v1beta1.VolumeAttachment: {versions: ">=1.10.x <1.22.x", replacement: "storage.k8s.io/v1", evidence: *storage-v1beta1-21}
  api.storage.k8s.io/v1beta1.VolumeAttributesClass: {versions: ">=1.31.x <1.37.x", replacement: "storage.k8s.io/v1", evidence: &storage-v1beta1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/storage/v1beta1"}
  api.storagemigration.k8s.io/v1.StorageVersionMigration: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/storagemigration/v1"}
  api.storagemigration.k8s.io/v1alpha1.StorageVersionMigration: {versions: ">=1.30.x <1.35.x", replacement: "storagemigration.k8s.io/v1", evidence: &storagemigration-v1alpha1-34 "https://github.com/kubernetes/api/tree/kubernetes-1.34.0/storagemigration/v1alpha1"}
  api.storagemigration.k8s.io/v1beta1.StorageVersionMigration: {versions: ">=1.35.x", replacement: "storagemigration.k8s.io/v1", evidence: &storagemigration-v1beta1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/storagemigration/v1beta1"}
  api.v1.Binding: {versions: "*", evidence: &core-v1-36 "https://github.com/kubernetes/api/tree/kubernetes-1.36.0/core/v1"}
  api.v1.ComponentStatus: {versions: "*", evidence: *core-v1-36}
  api.v1.ConfigMap: {versions: "*", evidence: *core-v1-36}
  api.v1.Endpoints: {versions: "*", replacement: "discovery.k8s.io/v1 EndpointSlice", evidence: *core-v1-36}
  api.v1.Event: {versions: "*", evidence: *core-v1-36}
  api.v1.LimitRange: {versions: "*", evidence: *core-v1-36}
  api.v1.Namespace: {versions: "*", evidence: *core-v1-36}
  api.v1.Node: {versions: "*", evidence: *core-v1-36}
  api.v1.PersistentVolume: {versions: "*", evidence: *core-v1-36}
  api.v1.PersistentVolumeClaim: {versions: "*", evidence: *core-v1-36}
  api.v1.Pod: {versions: "*", evidence: *core-v1-36}
  api.v1.PodTemplate: {versions: "*", evidence: *core-v1-36}
  api.v1.ReplicationController: {versions: "*", evidence: *core-v1-36}
  api.v1.ResourceQuota: {versions: "*", evidence: *core-v1-36}
  api.v1.Secret: {versions: "*", evidence: *core-v1-36}
  api.v1.Service: {versions: "*", evidence: *core-v1-36}
  api.v1.ServiceAccount: {versions: "*", evidence: *core-v1-36}

  # optional.GROUP/VERSION.KIND: serves it only if the cluster turns it on: alpha APIs, and beta APIs new since 1.24.
  optional.admissionregistration.k8s.io/v1alpha1.ExternalAdmissionHookConfiguration: {versions: ">=1.7.x <1.9.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1alpha1.InitializerConfiguration: {versions: ">=1.7.x <1.14.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1alpha1.MutatingAdmissionPolicy: {versions: ">=1.32.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1alpha1.MutatingAdmissionPolicyBinding: {versions: ">=1.32.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1alpha1.ValidatingAdmissionPolicy: {versions: ">=1.26.x <1.32.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1alpha1.ValidatingAdmissionPolicyBinding: {versions: ">=1.26.x <1.32.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1beta1.MutatingAdmissionPolicy: {versions: ">=1.34.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1beta1.MutatingAdmissionPolicyBinding: {versions: ">=1.34.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1beta1.ValidatingAdmissionPolicy: {versions: ">=1.28.x <1.34.x", evidence: *changelog24}
  optional.admissionregistration.k8s.io/v1beta1.ValidatingAdmissionPolicyBinding: {versions: ">=1.28.x <1.34.x", evidence: *changelog24}
  optional.auditregistration.k8s.io/v1alpha1.AuditSink: {versions: ">=1.13.x <1.19.x", evidence: *changelog24}
  optional.authentication.k8s.io/v1alpha1.SelfSubjectReview: {versions: ">=1.26.x <1.32.x", evidence: *changelog24}
  optional.authentication.k8s.io/v1beta1.SelfSubjectReview: {versions: ">=1.27.x <1.33.x", evidence: *changelog24}
  optional.autoscaling/v2alpha1.HorizontalPodAutoscaler: {versions: ">=1.6.x <1.8.x", evidence: *changelog24}
  optional.batch/v2alpha1.CronJob: {versions: "<1.21.x", evidence: *changelog24}
  optional.batch/v2alpha1.Job: {versions: "<1.6.x", evidence: *changelog24}
  optional.batch/v2alpha1.ScheduledJob: {versions: "<1.8.x", evidence: *changelog24}
  optional.certificates.k8s.io/v1alpha1.CertificateSigningRequest: {versions: "<1.6.x", evidence: *changelog24}
  optional.certificates.k8s.io/v1alpha1.ClusterTrustBundle: {versions: ">=1.27.x <1.37.x", evidence: *changelog24}
  optional.certificates.k8s.io/v1alpha1.PodCertificateRequest: {versions: ">=1.34.x <1.35.x", evidence: *changelog24}
  optional.certificates.k8s.io/v1beta1.ClusterTrustBundle: {versions: ">=1.33.x", evidence: *changelog24}
  optional.certificates.k8s.io/v1beta1.PodCertificateRequest: {versions: ">=1.35.x", evidence: *changelog24}
  optional.coordination.k8s.io/v1alpha1.LeaseCandidate: {versions: ">=1.31.x <1.32.x", evidence: *changelog24}
  optional.coordination.k8s.io/v1alpha2.LeaseCandidate: {versions: ">=1.32.x", evidence: *changelog24}
  optional.coordination.k8s.io/v1beta1.LeaseCandidate: {versions: ">=1.33.x", evidence: *changelog24}
  optional.discovery.k8s.io/v1alpha1.EndpointSlice: {versions: ">=1.16.x <1.21.x", evidence: *changelog24}
  optional.flowcontrol.apiserver.k8s.io/v1alpha1.FlowSchema: {versions: ">=1.17.x <1.21.x", evidence: *changelog24}
  optional.flowcontrol.apiserver.k8s.io/v1alpha1.PriorityLevelConfiguration: {versions: ">=1.17.x <1.21.x", evidence: *changelog24}
  optional.internal.apiserver.k8s.io/v1alpha1.StorageVersion: {versions: ">=1.20.x", evidence: *changelog24}
  optional.lifecycle.k8s.io/v1alpha1.Eviction: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/lifecycle/v1alpha1"}
  optional.lifecycle.k8s.io/v1alpha1.EvictionRequest: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/lifecycle/v1alpha1"}
  optional.networking.k8s.io/v1alpha1.ClusterCIDR: {versions: ">=1.25.x <1.29.x", evidence: *changelog24}
  optional.networking.k8s.io/v1alpha1.IPAddress: {versions: ">=1.27.x <1.33.x", evidence: *changelog24}
  optional.networking.k8s.io/v1alpha1.ServiceCIDR: {versions: ">=1.29.x <1.33.x", evidence: *changelog24}
  optional.networking.k8s.io/v1beta1.IPAddress: {versions: ">=1.31.x <1.37.x", evidence: *changelog24}
  optional.networking.k8s.io/v1beta1.ServiceCIDR: {versions: ">=1.31.x <1.37.x", evidence: *changelog24}
  optional.node.k8s.io/v1alpha1.RuntimeClass: {versions: ">=1.14.x <1.24.x", evidence: *changelog24}
  optional.rbac.authorization.k8s.io/v1alpha1.ClusterRole: {versions: "<1.23.x", evidence: *changelog24}
  optional.rbac.authorization.k8s.io/v1alpha1.ClusterRoleBinding: {versions: "<1.23.x", evidence: *changelog24}
  optional.rbac.authorization.k8s.io/v1alpha1.Role: {versions: "<1.23.x", evidence: *changelog24}
  optional.rbac.authorization.k8s.io/v1alpha1.RoleBinding: {versions: "<1.23.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha1.PodScheduling: {versions: ">=1.26.x <1.27.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha1.ResourceClaim: {versions: ">=1.26.x <1.27.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha1.ResourceClaimTemplate: {versions: ">=1.26.x <1.27.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha1.ResourceClass: {versions: ">=1.26.x <1.27.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha2.PodSchedulingContext: {versions: ">=1.27.x <1.31.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha2.ResourceClaim: {versions: ">=1.27.x <1.31.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha2.ResourceClaimParameters: {versions: ">=1.30.x <1.31.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha2.ResourceClaimTemplate: {versions: ">=1.27.x <1.31.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha2.ResourceClass: {versions: ">=1.27.x <1.31.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha2.ResourceClassParameters: {versions: ">=1.30.x <1.31.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha2.ResourceSlice: {versions: ">=1.30.x <1.31.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha3.DeviceClass: {versions: ">=1.31.x <1.34.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha3.DeviceTaintRule: {versions: ">=1.33.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha3.PodSchedulingContext: {versions: ">=1.31.x <1.32.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha3.ResourceClaim: {versions: ">=1.31.x <1.34.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha3.ResourceClaimTemplate: {versions: ">=1.31.x <1.34.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha3.ResourcePoolStatusRequest: {versions: ">=1.36.x", evidence: *changelog24}
  optional.resource.k8s.io/v1alpha3.ResourceSlice: {versions: ">=1.31.x <1.34.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta1.DeviceClass: {versions: ">=1.32.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta1.ResourceClaim: {versions: ">=1.32.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta1.ResourceClaimTemplate: {versions: ">=1.32.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta1.ResourceSlice: {versions: ">=1.32.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta2.DeviceClass: {versions: ">=1.33.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta2.DeviceTaintRule: {versions: ">=1.36.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta2.ResourceClaim: {versions: ">=1.33.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta2.ResourceClaimTemplate: {versions: ">=1.33.x", evidence: *changelog24}
  optional.resource.k8s.io/v1beta2.ResourceSlice: {versions: ">=1.33.x", evidence: *changelog24}
  optional.scheduling.k8s.io/v1alpha1.PriorityClass: {versions: ">=1.8.x <1.23.x", evidence: *changelog24}
  optional.scheduling.k8s.io/v1alpha1.Workload: {versions: ">=1.35.x <1.36.x", evidence: *changelog24}
  optional.scheduling.k8s.io/v1alpha2.PodGroup: {versions: ">=1.36.x <1.37.x", evidence: *changelog24}
  optional.scheduling.k8s.io/v1alpha2.Workload: {versions: ">=1.36.x <1.37.x", evidence: *changelog24}
  optional.scheduling.k8s.io/v1alpha3.CompositePodGroup: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1alpha3"}
  optional.scheduling.k8s.io/v1alpha3.PodGroup: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1alpha3"}
  optional.scheduling.k8s.io/v1alpha3.Workload: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1alpha3"}
  optional.scheduling.k8s.io/v1beta1.PodGroup: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1beta1"}
  optional.scheduling.k8s.io/v1beta1.Workload: {versions: ">=1.37.x", evidence: "https://github.com/kubernetes/api/tree/kubernetes-1.37.0/scheduling/v1beta1"}
  optional.settings.k8s.io/v1alpha1.PodPreset: {versions: ">=1.6.x <1.20.x", evidence: *changelog24}
  optional.storage.k8s.io/v1alpha1.CSIStorageCapacity: {versions: ">=1.19.x <1.24.x", evidence: *changelog24}
  optional.storage.k8s.io/v1alpha1.VolumeAttachment: {versions: ">=1.9.x <1.24.x", evidence: *changelog24}
  optional.storage.k8s.io/v1alpha1.VolumeAttributesClass: {versions: ">=1.29.x <1.35.x", evidence: *changelog24}
  optional.storage.k8s.io/v1beta1.VolumeAttributesClass: {versions: ">=1.31.x <1.37.x", evidence: *changelog24}
  optional.storagemigration.k8s.io/v1alpha1.StorageVersionMigration: {versions: ">=1.30.x <1.35.x", evidence: *changelog24}
  optional.storagemigration.k8s.io/v1beta1.StorageVersionMigration: {versions: ">=1.35.x", evidence: *changelog24}

  # field.KIND.PATH, gated.KIND.PATH and gate.NAME come from internal/kube/schema.

  # retired.KIND.PATH: accepts the field, which no longer works.
  "retired.Pod.spec.volumes[].photonPersistentDisk": {versions: ">=1.16.x", evidence: &warnings "https://github.com/kubernetes/kubernetes/blob/v1.36.0/pkg/api/pod/warnings.go"}
  "retired.Pod.spec.volumes[].scaleIO": {versions: ">=1.22.x", evidence: *warnings}
  "retired.Pod.spec.volumes[].flocker": {versions: ">=1.25.x", evidence: *warnings}
  "retired.Pod.spec.volumes[].storageos": {versions: ">=1.25.x", evidence: *warnings}
  "retired.Pod.spec.volumes[].quobyte": {versions: ">=1.25.x", evidence: *warnings}
  "retired.Pod.spec.volumes[].glusterfs": {versions: ">=1.26.x", evidence: *warnings}
  "retired.Pod.spec.volumes[].cephfs": {versions: ">=1.31.x", evidence: *warnings}
  "retired.Pod.spec.volumes[].rbd": {versions: ">=1.31.x", evidence: *warnings}
  "retired.Pod.spec.volumes[].gitRepo": {versions: ">=1.33.x", evidence: *warnings}

  # annotation.KIND.KEY: honours this annotation; a final * stands for a container's name. The replacement
  # is a field. hint.KIND.KEY is the same for one that the workload runs without.
  annotation.Pod.scheduler.alpha.kubernetes.io/tolerations: {versions: "<1.6.x", replacement: "spec.tolerations", evidence: *changelog6}
  annotation.Node.scheduler.alpha.kubernetes.io/taints: {versions: "<1.6.x", replacement: "spec.taints", evidence: *changelog6}
  annotation.Pod.scheduler.alpha.kubernetes.io/affinity: {versions: "<1.6.x", replacement: "spec.affinity", evidence: *changelog6}
  annotation.Pod.scheduler.alpha.kubernetes.io/name: {versions: "<1.6.x", replacement: "spec.schedulerName", evidence: *changelog6}
  annotation.Pod.pod.alpha.kubernetes.io/init-containers: {versions: "<1.8.x", replacement: "spec.initContainers", evidence: *changelog8}
  annotation.Pod.pod.beta.kubernetes.io/init-containers: {versions: "<1.8.x", replacement: "spec.initContainers", evidence: *changelog8}
  annotation.Pod.security.alpha.kubernetes.io/sysctls: {versions: "<1.11.x", replacement: "spec.securityContext.sysctls", evidence: *warnings}
  annotation.Pod.security.alpha.kubernetes.io/unsafe-sysctls: {versions: "<1.11.x", replacement: "spec.securityContext.sysctls", evidence: *warnings}
  hint.Pod.scheduler.alpha.kubernetes.io/critical-pod: {versions: "<1.16.x", replacement: "spec.priorityClassName", evidence: &changelog16 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.16.md"}
  hint.Pod.seccomp.security.alpha.kubernetes.io/pod: {versions: "<1.27.x", replacement: "spec.securityContext.seccompProfile", evidence: &changelog27 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.27.md"}
  "hint.Pod.container.seccomp.security.alpha.kubernetes.io/*": {versions: "<1.27.x", replacement: "spec.containers[].securityContext.seccompProfile", evidence: *changelog27}
  annotation.Service.service.beta.kubernetes.io/external-traffic: {versions: "<1.8.x", replacement: "spec.externalTrafficPolicy", evidence: *changelog8}
  annotation.Service.service.beta.kubernetes.io/healthcheck-nodeport: {versions: "<1.8.x", replacement: "spec.healthCheckNodePort", evidence: *changelog8}
  annotation.Service.service.alpha.kubernetes.io/tolerate-unready-endpoints: {versions: "<1.24.x", replacement: "spec.publishNotReadyAddresses", evidence: *changelog24}
  hint.Namespace.net.beta.kubernetes.io/network-policy: {versions: "<1.7.x", evidence: &changelog7 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.7.md"}
  annotation.Endpoints.endpoints.beta.kubernetes.io/hostnames-map: {versions: "<1.6.x", replacement: "subsets[].addresses[].hostname", evidence: *changelog6}
  hint.Pod.pod.alpha.kubernetes.io/initialized=false: {versions: "<1.8.x", evidence: *changelog8}

  # crd.checks-X: refuses a CRD for a fault in X. Older versions drop the field or do not look at it.
  crd.checks-structure: {versions: ">=1.15.x", evidence: "https://kubernetes.io/blog/2019/06/20/crd-structural-schema/"}
  crd.checks-map-types: {versions: ">=1.17.x", evidence: &crd-validation "https://github.com/kubernetes/apiextensions-apiserver/blob/v0.36.6/pkg/apis/apiextensions/validation/validation.go"}
  crd.checks-list-types: {versions: ">=1.18.x", evidence: *crd-validation}
  crd.checks-deprecation: {versions: ">=1.19.x", evidence: *crd-validation}
  crd.checks-rules: {versions: ">=1.25.x", evidence: *crd-validation}
  crd.checks-message-expressions: {versions: ">=1.27.x", evidence: "https://github.com/kubernetes/apiextensions-apiserver/blob/v0.27.6/pkg/apis/apiextensions/validation/validation.go"}
  crd.checks-rule-details: {versions: ">=1.28.x", evidence: "https://github.com/kubernetes/apiextensions-apiserver/blob/v0.28.6/pkg/apis/apiextensions/validation/validation.go"}
  crd.checks-optional-old-self: {versions: ">=1.30.x", evidence: *crd-validation}
  crd.checks-selectable-fields: {versions: ">=1.31.x", evidence: *crd-validation}
  crd.checks-ca-bundle: {versions: ">=1.31.x", evidence: "https://github.com/kubernetes/apiextensions-apiserver/blob/v0.31.14/pkg/apis/apiextensions/validation/validation.go"}

  # How CEL is compiled. Its functions and macros are in internal/kube/cel/library.txt.
  cel.checks-webhook-conditions: {versions: ">=1.28.x", evidence: "https://github.com/kubernetes/apiserver/blob/v0.28.3/pkg/features/kube_features.go"}
  cel.checks-format-strings: {versions: ">=1.31.x", evidence: "https://github.com/kubernetes/apiserver/blob/v0.31.14/go.mod"}
  cel.keyword-fields: {versions: ">=1.32.x", evidence: "https://github.com/kubernetes/apiserver/blob/v0.36.6/pkg/cel/environment/environment.go"}
  # The cost estimate takes a string's size from its enum, and an int-or-string's from maxLength.
  cel.cost-uses-enum: {versions: ">=1.29.x", evidence: "https://github.com/kubernetes/apiserver/blob/v0.29.6/pkg/cel/common/schemas.go"}
  cel.cost-uses-int-or-string-length: {versions: ">=1.34.x", evidence: "https://github.com/kubernetes/apiserver/blob/v0.34.13/pkg/cel/common/schemas.go"}
  # Knows that comparing two quantities, addresses or URLs is cheap.
  cel.cost-of-equality: {versions: ">=1.32.x", evidence: "https://github.com/kubernetes/apiserver/blob/v0.32.13/pkg/cel/library/cost.go"}
  # Charges for Kubernetes' own functions as the newest version does.
  cel.cost-of-calls: {versions: ">=1.34.x", evidence: "https://github.com/kubernetes/apiserver/blob/v0.34.13/pkg/cel/library/cost.go"}

  # label.KEY: every node has this label. installer-label.KEY: the installer or the cloud provider usually sets it.
  installer-label.node-role.kubernetes.io/master: {versions: ">=1.6.x <1.24.x", replacement: "node-role.kubernetes.io/control-plane", evidence: *changelog24}
  installer-label.node-role.kubernetes.io/control-plane: {versions: ">=1.20.x", evidence: *changelog20}
  label.kubernetes.io/os: {versions: ">=1.14.x", evidence: &changelog14 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.14.md"}
  label.kubernetes.io/arch: {versions: ">=1.14.x", evidence: *changelog14}
  installer-label.topology.kubernetes.io/zone: {versions: ">=1.17.x", evidence: &changelog17 "https://github.com/kubernetes/kubernetes/blob/master/CHANGELOG/CHANGELOG-1.17.md"}
  installer-label.topology.kubernetes.io/region: {versions: ">=1.17.x", evidence: *changelog17}
  installer-label.node.kubernetes.io/instance-type: {versions: ">=1.17.x", evidence: *changelog17}

facts:
  # How many minor versions a kubelet of this version may be behind the API server.
  skew.kubelet-minors:
    - {versions: "<1.25.x", value: "2", evidence: &skew "https://kubernetes.io/releases/version-skew-policy/#kubelet"}
    - {versions: ">=1.25.x", value: "3", evidence: *skew}
