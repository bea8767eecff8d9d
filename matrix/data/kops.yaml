# What each kops can do. docs/architecture.md describes the format.
# Every minor release is listed, with its patches up to the last that a fact names.
releases:
  - 1.4.0..1.4.4
  - 1.5.0..1.5.2
  - 1.6.0..1.6.2
  - 1.7.0..1.7.1
  - 1.8.0..1.8.1
  - 1.9.0
  - 1.10.0
  - 1.11.0
  - 1.12.0
  - 1.13.0
  - 1.14.0
  - 1.15.0..1.15.1
  - 1.16.0
  - 1.17.0
  - 1.18.0..1.18.3
  - 1.19.0
  - 1.20.0..1.20.3
  - 1.21.0..1.21.5
  - 1.22.0..1.22.6
  - 1.23.0
  - 1.24.0..1.24.5
  - 1.25.0..1.25.4
  - 1.26.0
  - 1.27.0..1.27.3
  - 1.28.0..1.28.7
  - 1.29.0..1.29.2
  - 1.30.0..1.30.4
  - 1.31.0
  - 1.32.0..1.32.1
  - 1.33.0..1.33.2
  - 1.34.0..1.34.3
  - 1.35.0
  - 1.36.0..1.36.2
  - 1.37.0
evidence: https://github.com/kubernetes/kops/tags

capabilities:
  # What makes the channels program apply an addon again. A higher version does, and a lower one never.
  reapply.version:
    versions: "<1.22.0-0"
    evidence: https://github.com/kubernetes/kops/blob/v1.21.0/channels/pkg/channels/channel_version.go
  # Reads 1.0 as a version.
  reapply.tolerant-version:
    versions: ">=1.5.0-0"
    evidence: https://github.com/kubernetes/kops/blob/1.5.0/channels/pkg/channels/channel_version.go
  # Another id.
  reapply.id:
    versions: ">=1.6.0-0"
    evidence: https://github.com/kubernetes/kops/blob/1.6.0/channels/pkg/channels/channel_version.go
  # Another manifestHash.
  reapply.hash:
    versions: ">=1.14.0-0"
    evidence: https://github.com/kubernetes/kops/blob/1.14.0/channels/pkg/channels/channel_version.go

  # Template grammar, which follows the Go version in go.mod. These two came with Go 1.16.
  grammar.newline-in-action:
    versions: ">=1.21.0-0"
    evidence: https://github.com/kubernetes/kops/blob/v1.21.0/go.mod
  grammar.trim-whitespace:
    versions: ">=1.21.0-0"
    evidence: https://github.com/kubernetes/kops/blob/v1.21.0/go.mod
  # Go 1.18.
  grammar.break:
    versions: ">=1.24.0-0"
    evidence: https://github.com/kubernetes/kops/blob/v1.24.0/go.mod
  grammar.continue:
    versions: ">=1.24.0-0"
    evidence: https://github.com/kubernetes/kops/blob/v1.24.0/go.mod
  # Go 1.23.
  grammar.else-with:
    versions: ">=1.30.4"
    evidence: https://github.com/kubernetes/kops/blob/v1.30.4/go.mod
  # Go 1.24.
  grammar.range-integer:
    versions: ">=1.32.1"
    evidence: https://github.com/kubernetes/kops/blob/v1.32.1/go.mod

  # Cluster networks. Cuts the network into as few blocks as it needs, where earlier versions cut eight.
  network.carve-fewest:
    versions: ">=1.28.0"
    evidence: https://github.com/kubernetes/kops/blob/v1.28.0/upup/pkg/fi/cloudup/subnets.go
  # The default service range is 100.64.0.0/13, where it was the first eighth of nonMasqueradeCIDR.
  network.services-fixed:
    versions: ">=1.28.0"
    evidence: https://github.com/kubernetes/kops/blob/v1.28.0/upup/pkg/fi/cloudup/populate_cluster_spec.go
  # That eighth has at most 2^20 addresses.
  network.services-capped:
    versions: ">=1.22.0"
    evidence: https://github.com/kubernetes/kops/blob/v1.22.0/upup/pkg/fi/cloudup/populate_cluster_spec.go
  # Each of the rest names a layout that those versions accept.
  network.additional-cidrs:
    versions: ">=1.9.0"
    evidence: https://github.com/kubernetes/kops/blob/1.9.0/pkg/apis/kops/validation/legacy.go
  network.non-masquerade-in-vpc.amazonvpc:
    versions: ">=1.9.0"
    evidence: https://github.com/kubernetes/kops/blob/1.9.0/pkg/apis/kops/validation/legacy.go
  network.non-masquerade-in-vpc.lyftvpc:
    versions: ">=1.11.0 <1.23.0"
    evidence: https://github.com/kubernetes/kops/blob/1.11.0/pkg/apis/kops/validation/legacy.go
  network.non-masquerade-in-vpc.cilium-eni:
    versions: ">=1.18.0"
    evidence: https://github.com/kubernetes/kops/blob/v1.18.0/pkg/apis/kops/validation/legacy.go
  network.non-masquerade-in-additional:
    versions: "<1.27.0"
    evidence: https://github.com/kubernetes/kops/blob/v1.27.0/pkg/apis/kops/validation/validation.go
  network.services-anywhere:
    versions: ">=1.28.0"
    evidence: https://github.com/kubernetes/kops/blob/v1.28.0/pkg/apis/kops/validation/validation.go
  network.services-anywhere.gce:
    versions: ">=1.15.0"
    evidence: https://github.com/kubernetes/kops/blob/1.15.0/pkg/apis/kops/validation/legacy.go
  network.services-in-pods:
    versions: "<1.28.0 || >=1.28.5"
    evidence: https://github.com/kubernetes/kops/pull/16340
  # A check exists from 1.18; it is known to cover every range from 1.27.
  network.host-bits:
    versions: "<1.27.0"
    evidence: https://github.com/kubernetes/kops/blob/v1.27.0/pkg/apis/kops/validation/validation.go
  network.subnet-in-ranges:
    versions: "<1.28.0"
    evidence: https://github.com/kubernetes/kops/blob/v1.28.0/pkg/apis/kops/validation/validation.go

  # Has the command "kops toolbox template".
  toolbox.template:
    versions: ">=1.8.0-0"
    evidence: https://github.com/kubernetes/kops/blob/1.8.0/cmd/kops/toolbox_template.go

  # In an addon template, join is Sprig's and takes the separator first. Before, it took the list first.
  addon.join-separator-first:
    versions: ">=1.24.5 <1.25.0-0 || >=1.25.3"
    evidence: https://github.com/kubernetes/kops/blob/v1.26.0/upup/pkg/fi/cloudup/template_functions.go

  # Functions of addon templates, beside Go's own. A test holds both lists against testdata/kops-template-functions.tsv.
  addon.func.APIInternalName: {versions: ">=1.26.0-0", evidence: &addon "https://github.com/kubernetes/kops/commits/v1.36.2/upup/pkg/fi/cloudup/template_functions.go"}
  addon.func.APIServerCount: {versions: "<1.5.0-0", evidence: *addon}
  addon.func.APIServerNodeRole: {versions: ">=1.22.0-0", evidence: *addon}
  addon.func.AWSCCMTag: {versions: ">=1.20.0-0 <1.22.0-0", evidence: *addon}
  addon.func.AdminCIDR: {versions: "<1.5.0-0", evidence: *addon}
  addon.func.AmazonVpcEnvVars: {versions: ">=1.22.0-0", evidence: *addon}
  addon.func.Arch: {versions: ">=1.5.0-0 <1.19.0-0", evidence: *addon}
  addon.func.ArchitectureOfAMI: {versions: ">=1.24.0-0", evidence: *addon}
  addon.func.AzureCloudConfig: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.Base64Encode: {versions: "<1.9.0-0", evidence: *addon}
  addon.func.CalicoIPv4PoolIPIPMode: {versions: ">=1.19.0-0", evidence: *addon}
  addon.func.CalicoIPv4PoolVXLANMode: {versions: ">=1.19.0-0", evidence: *addon}
  addon.func.CalicoIPv6PoolVXLANMode: {versions: ">=1.32.0-0", evidence: *addon}
  addon.func.CiliumSecret: {versions: ">=1.19.0-0", evidence: *addon}
  addon.func.CloudControllerConfigArgv: {versions: ">=1.16.0-0", evidence: *addon}
  addon.func.CloudLabels: {versions: ">=1.22.0-0", evidence: *addon}
  addon.func.CloudTags: {versions: "*", evidence: *addon}
  addon.func.ClusterAutoscalerPriorities: {versions: ">=1.26.0-0", evidence: *addon}
  addon.func.ClusterDNSDomain: {versions: ">=1.29.0-0", evidence: *addon}
  addon.func.ClusterName: {versions: "*", evidence: *addon}
  addon.func.ContainerdSELinuxEnabled: {versions: ">=1.28.0-0", evidence: *addon}
  addon.func.ControlPlaneControllerReplicas: {versions: ">=1.21.0-0", evidence: *addon}
  addon.func.CreateClusterAutoscalerPriorityConfig: {versions: ">=1.26.0-0", evidence: *addon}
  addon.func.CsiExtraTags: {versions: ">=1.20.0-0 <1.22.0-0", evidence: *addon}
  addon.func.DNSControllerEnvs: {versions: ">=1.27.0-0", evidence: *addon}
  addon.func.DNSControllerPriorityClassName: {versions: ">=1.34.3 !=1.35.0", evidence: *addon}
  addon.func.DO_TOKEN: {versions: ">=1.9.0-0", evidence: *addon}
  addon.func.DefaultQueueName: {versions: ">=1.21.0-0", evidence: *addon}
  addon.func.DnsControllerArgv: {versions: ">=1.4.1", evidence: *addon}
  addon.func.DnsControllerImage: {versions: ">=1.6.0-0 <1.7.0-0", evidence: *addon}
  addon.func.EnableSQSTerminationDraining: {versions: ">=1.21.0-0", evidence: *addon}
  addon.func.EncodeGCELabel: {versions: ">=1.5.2", evidence: *addon}
  addon.func.EtcdClusterMemberTags: {versions: "<1.5.0-0", evidence: *addon}
  addon.func.EtcdScheme: {versions: ">=1.9.0-0 <1.23.0-0", evidence: *addon}
  addon.func.ExternalDnsArgv: {versions: ">=1.6.1", evidence: *addon}
  addon.func.FlannelBackendType: {versions: ">=1.8.0-0", evidence: *addon}
  addon.func.GetCloudProvider: {versions: ">=1.24.0-0", evidence: *addon}
  addon.func.GetClusterAutoscalerNodeGroups: {versions: ">=1.26.0-0", evidence: *addon}
  addon.func.GetELBName32: {versions: ">=1.5.0-0 <=1.5.1", evidence: *addon}
  addon.func.GetInstanceGroup: {versions: "*", evidence: *addon}
  addon.func.GetNodeInstanceGroups: {versions: ">=1.19.0-0", evidence: *addon}
  addon.func.GetString: {versions: ">=1.33.2 !=1.34.0 !=1.34.1", evidence: *addon}
  addon.func.GossipDomains: {versions: ">=1.23.0-0 <1.26.0-0", evidence: *addon}
  addon.func.GossipEnabled: {versions: ">=1.26.0-0 <1.37.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.37.0/upup/pkg/fi/cloudup/template_functions.go"}
  addon.func.GossipName: {versions: ">=1.26.0-0 <1.29.0-0", evidence: *addon}
  addon.func.HCLOUD_CLUSTER_CONFIG: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.HCLOUD_CLUSTER_CONFIG_CHECKSUM: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.HCLOUD_NETWORK: {versions: ">=1.25.0-0", evidence: *addon}
  addon.func.HCLOUD_SSH_KEY: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.HCLOUD_TOKEN: {versions: ">=1.24.0-0", evidence: *addon}
  addon.func.HasHighlyAvailableControlPlane: {versions: ">=1.21.0-0", evidence: *addon}
  addon.func.HasSnapshotController: {versions: ">=1.24.0-0", evidence: *addon}
  addon.func.HasTag: {versions: "<1.19.0-0", evidence: *addon}
  addon.func.HasTask: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.IAMMasterPolicy: {versions: "<1.5.0-0", evidence: *addon}
  addon.func.IAMNodePolicy: {versions: "<1.5.0-0", evidence: *addon}
  addon.func.IAMServiceEC2: {versions: "<1.5.0-0", evidence: *addon}
  addon.func.Image: {versions: "<1.8.0-0", evidence: *addon}
  addon.func.IsControlPlaneMode: {versions: ">=1.34.0-0", evidence: *addon}
  addon.func.IsIPv6Only: {versions: ">=1.22.0-0", evidence: *addon}
  addon.func.IsKubernetesGTE: {versions: ">=1.25.0-0", evidence: *addon}
  addon.func.IsKubernetesLT: {versions: ">=1.24.1", evidence: *addon}
  addon.func.KarpenterEC2NodeClass: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.KarpenterEnabled: {versions: ">=1.27.0-0 <1.34.0-0", evidence: *addon}
  addon.func.KarpenterInstanceGroups: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.KarpenterInstanceTypes: {versions: ">=1.24.0-0 <1.34.0-0", evidence: *addon}
  addon.func.KarpenterNodePool: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.KopsController: {versions: ">=1.23.0-0 <1.37.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.37.0/upup/pkg/fi/cloudup/template_functions.go"}
  addon.func.KopsControllerArgv: {versions: ">=1.16.0-0", evidence: *addon}
  addon.func.KopsControllerConfig: {versions: ">=1.16.0-0", evidence: *addon}
  addon.func.KopsControllerEnv: {versions: ">=1.31.0-0", evidence: *addon}
  addon.func.KopsFeatureEnabled: {versions: ">=1.26.0-0", evidence: *addon}
  addon.func.KopsSystemEnv: {versions: ">=1.16.0-0 <1.31.0-0", evidence: *addon}
  addon.func.KopsVersion: {versions: ">=1.27.0-0", evidence: *addon}
  addon.func.KopsVersionForLabel: {versions: ">=1.35.0-0", evidence: *addon}
  addon.func.KopsVersionImageTag: {versions: ">=1.35.0-0", evidence: *addon}
  addon.func.KubeDNS: {versions: "*", evidence: *addon}
  addon.func.KubeObjectToApplyYAML: {versions: ">=1.23.0-0", evidence: *addon}
  addon.func.NodeLocalDNSClusterIP: {versions: ">=1.18.0-0", evidence: *addon}
  addon.func.NodeLocalDNSHealthCheck: {versions: ">=1.18.0-0", evidence: *addon}
  addon.func.NodeLocalDNSServerIP: {versions: ">=1.18.0-0 <=1.18.1", evidence: *addon}
  addon.func.OPENSTACK_CONF: {versions: ">=1.26.0-0", evidence: *addon}
  addon.func.OpenStackCCM: {versions: ">=1.16.0-0 <1.19.0-0", evidence: *addon}
  addon.func.OpenStackCCMTag: {versions: ">=1.19.0-0", evidence: *addon}
  addon.func.OpenStackCSITag: {versions: ">=1.23.0-0", evidence: *addon}
  addon.func.ParseTaint: {versions: ">=1.22.4", evidence: *addon}
  addon.func.PodIdentityWebhookConfigMapData: {versions: ">=1.23.0-0", evidence: *addon}
  addon.func.ProxyEnv: {versions: ">=1.8.0-0", evidence: *addon}
  addon.func.PublishesDNSRecords: {versions: ">=1.29.0-0", evidence: *addon}
  addon.func.Region: {versions: ">=1.7.0-0", evidence: *addon}
  addon.func.SCW_ACCESS_KEY: {versions: ">=1.27.0-0", evidence: *addon}
  addon.func.SCW_DEFAULT_PROJECT_ID: {versions: ">=1.27.0-0", evidence: *addon}
  addon.func.SCW_DEFAULT_REGION: {versions: ">=1.27.0-0", evidence: *addon}
  addon.func.SCW_DEFAULT_ZONE: {versions: ">=1.27.0-0", evidence: *addon}
  addon.func.SCW_SECRET_KEY: {versions: ">=1.27.0-0", evidence: *addon}
  addon.func.SharedVPC: {versions: "*", evidence: *addon}
  addon.func.SharedZone: {versions: "<1.5.0-0", evidence: *addon}
  addon.func.SpotinstAccount: {versions: ">=1.11.0-0", evidence: *addon}
  addon.func.SpotinstAccountBase64: {versions: ">=1.19.0-0", evidence: *addon}
  addon.func.SpotinstToken: {versions: ">=1.11.0-0", evidence: *addon}
  addon.func.SpotinstTokenBase64: {versions: ">=1.19.0-0", evidence: *addon}
  addon.func.Task: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.TaskKey: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.TasksByType: {versions: ">=1.36.0-0", evidence: *addon}
  addon.func.ToJSON: {versions: ">=1.10.0-0", evidence: *addon}
  addon.func.ToYAML: {versions: ">=1.22.0-0", evidence: *addon}
  addon.func.UseBootstrapTokens: {versions: ">=1.10.0-0 <1.28.0-0", evidence: *addon}
  addon.func.UseEtcdTLS: {versions: ">=1.9.0-0 <1.23.0-0", evidence: *addon}
  addon.func.UseKopsControllerForNodeBootstrap: {versions: ">=1.19.0-0 <1.28.0-0", evidence: *addon}
  addon.func.UseServiceAccountExternalPermissions: {versions: ">=1.22.0-0", evidence: *addon}
  addon.func.UseServiceAccountIAM: {versions: ">=1.21.0-0 <1.22.0-0", evidence: *addon}
  addon.func.UsesInstanceIDForNodeName: {versions: ">=1.24.0-0 <1.29.0-0", evidence: *addon}
  addon.func.WeaveSecret: {versions: ">=1.10.0-0 <1.28.0-0", evidence: *addon}
  addon.func.WellKnownServiceIP: {versions: "<=1.5.1", evidence: *addon}
  addon.func.WithDefaultBool: {versions: "*", evidence: *addon}
  addon.func.contains: {versions: ">=1.19.0-0", evidence: *addon}
  addon.func.indent: {versions: ">=1.15.1 !=1.16.0", evidence: *addon}
  addon.func.join: {versions: "*", evidence: *addon}
  addon.func.joinHostPort: {versions: ">=1.23.0-0", evidence: *addon}
  addon.func.nindent: {versions: ">=1.23.0-0", evidence: *addon}
  addon.func.replace: {versions: "*", evidence: *addon}
  addon.func.semverCompare: {versions: ">=1.23.0-0", evidence: *addon}
  addon.func.ternary: {versions: ">=1.24.0-0", evidence: *addon}
  addon.func.trimPrefix: {versions: ">=1.23.0-0", evidence: *addon}
  # Those of the old model loader, which addons could reach too.
  addon.func.Args: {versions: "<1.7.0-0", evidence: &loader "https://github.com/kubernetes/kops/blob/1.6.0/upup/pkg/fi/cloudup/loader.go"}
  addon.func.CA: {versions: "<1.7.0-0", evidence: *loader}
  addon.func.ExternalDNSImage: {versions: ">=1.37.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.37.0/upup/pkg/fi/cloudup/template_functions.go"}
  addon.func.InterruptionQueueName: {versions: ">=1.37.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.37.0/upup/pkg/fi/cloudup/template_functions.go"}
  addon.func.MachineTypeInfo: {versions: "<1.7.0-0", evidence: *loader}
  addon.func.Masters: {versions: "<1.7.0-0", evidence: *loader}
  addon.func.RenderResource: {versions: "<1.7.0-0", evidence: *loader}
  addon.func.Secrets: {versions: "<1.7.0-0", evidence: *loader}

  # Functions of "kops toolbox template".
  toolbox.func.ChannelRecommendedImage: {versions: ">=1.20.0-0", evidence: &toolbox "https://github.com/kubernetes/kops/commits/v1.36.2/pkg/util/templater"}
  toolbox.func.ChannelRecommendedKopsKubernetesVersion: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.ChannelRecommendedKubernetesUpgradeVersion: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.abbrev: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.abbrevboth: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.add: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.add1: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.add1f: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.addf: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.adler32sum: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.ago: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.all: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.any: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.append: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.atoi: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.b32dec: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.b32enc: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.b64dec: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.b64enc: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.base: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.bcrypt: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.biggest: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.buildCustomCert: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.camelcase: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.cat: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.ceil: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.chunk: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.clean: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.coalesce: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.compact: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.concat: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.contains: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.date: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.dateInZone: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.dateModify: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.date_in_zone: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.date_modify: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.decryptAES: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.deepCopy: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.deepEqual: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.default: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.derivePassword: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.dict: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.dig: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.dir: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.div: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.divf: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.duration: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.durationRound: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.empty: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.encryptAES: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.env: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.expandenv: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.ext: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.fail: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.first: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.float64: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.floor: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.fromJson: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.genCA: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.genCAWithKey: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.genPrivateKey: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.genSelfSignedCert: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.genSelfSignedCertWithKey: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.genSignedCert: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.genSignedCertWithKey: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.get: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.getHostByName: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.has: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.hasKey: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.hasPrefix: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.hasSuffix: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.hello: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.htmlDate: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.htmlDateInZone: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.htpasswd: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.include: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.indent: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.initial: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.initials: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.int: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.int64: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.isAbs: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.join: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.kebabcase: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.keys: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.kindIs: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.kindOf: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.last: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.list: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.lower: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.max: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.maxf: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.merge: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.mergeOverwrite: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.min: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.minf: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.mod: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.mul: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.mulf: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.mustAppend: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustChunk: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.mustCompact: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustDateModify: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustDeepCopy: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustFirst: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustFromJson: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.mustHas: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustInitial: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustLast: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustMerge: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustMergeOverwrite: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustPrepend: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustRegexFind: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustRegexFindAll: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustRegexMatch: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustRegexReplaceAll: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustRegexReplaceAllLiteral: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustRegexSplit: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustRest: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustReverse: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustSlice: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustToDate: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustToJson: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustToPrettyJson: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustToRawJson: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustUniq: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.mustWithout: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.must_date_modify: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.nindent: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.nospace: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.now: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.omit: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.osBase: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.osClean: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.osDir: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.osExt: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.osIsAbs: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.pick: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.pluck: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.plural: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.prepend: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.quote: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.randAlpha: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.randAlphaNum: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.randAscii: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.randBytes: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.randInt: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.randNumeric: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.regexFind: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.regexFindAll: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.regexMatch: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.regexQuoteMeta: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.regexReplaceAll: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.regexReplaceAllLiteral: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.regexSplit: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.repeat: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.replace: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.rest: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.reverse: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.round: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.semver: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.semverCompare: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.seq: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.set: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.sha1sum: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.sha256sum: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.sha512sum: {versions: ">=1.31.0-0", evidence: *toolbox}
  toolbox.func.shuffle: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.slice: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.snakecase: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.sortAlpha: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.split: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.splitList: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.splitn: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.squote: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.sub: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.subf: {versions: ">=1.21.0-0", evidence: *toolbox}
  toolbox.func.substr: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.swapcase: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.ternary: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.title: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.toDate: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.toDecimal: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.toJson: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.toPrettyJson: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.toRawJson: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.toString: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.toStrings: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.trim: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.trimAll: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.trimPrefix: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.trimSuffix: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.trimall: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.trunc: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.tuple: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.typeIs: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.typeIsLike: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.typeOf: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.uniq: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.unixEpoch: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.unset: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.until: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.untilStep: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.untitle: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.upper: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.urlJoin: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.urlParse: {versions: ">=1.20.0-0", evidence: *toolbox}
  toolbox.func.uuidv4: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.values: {versions: ">=1.12.0-0", evidence: *toolbox}
  toolbox.func.without: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.wrap: {versions: ">=1.8.0-0", evidence: *toolbox}
  toolbox.func.wrapWith: {versions: ">=1.8.0-0", evidence: *toolbox}

facts:
  # The Kubernetes versions for which it builds a cluster. Earlier versions do not check it.
  kubernetes.window:
    - {versions: "1.18.x", value: ">=1.9.0-0 <1.19.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.18.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.19.x", value: ">=1.11.0-0 <1.20.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.19.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.20.x", value: ">=1.13.0-0 <1.21.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.20.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.21.x", value: ">=1.15.0-0 <1.22.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.21.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.22.x", value: ">=1.17.0-0 <1.23.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.22.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.23.x", value: ">=1.18.0-0 <1.24.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.23.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.24.x", value: ">=1.19.0-0 <1.25.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.24.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.25.x", value: ">=1.20.0-0 <1.26.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.25.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.26.x", value: ">=1.21.0-0 <1.27.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.26.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.27.x", value: ">=1.22.0-0 <1.28.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.27.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.28.x", value: ">=1.23.0-0 <1.29.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.28.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.29.x", value: ">=1.24.0-0 <1.30.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.29.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.30.x", value: ">=1.25.0-0 <1.31.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.30.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.31.x", value: ">=1.25.0-0 <1.32.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.31.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.32.x", value: ">=1.27.0-0 <1.33.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.32.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.33.x", value: ">=1.27.0-0 <1.34.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.33.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.34.x", value: ">=1.29.0-0 <1.35.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.34.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.35.x", value: ">=1.29.0-0 <1.36.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.35.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.36.x", value: ">=1.31.0-0 <1.37.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.36.0/upup/pkg/fi/cloudup/apply_cluster.go"}
    - {versions: "1.37.x", value: ">=1.32.0-0 <1.38.0-0", evidence: "https://github.com/kubernetes/kops/blob/v1.37.0/upup/pkg/fi/cloudup/apply_cluster.go"}
