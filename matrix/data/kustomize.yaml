# What each kustomize can do. kubectl, Flux and Argo CD take these facts through their fact embeds.kustomize.
releases:
  - 2.0.0..2.0.3
  - 2.1.0
  - 3.0.0..3.0.3
  - 3.1.0
  - 3.2.0..3.2.3
  - 3.3.0..3.3.1
  - 3.4.0
  - 3.5.1..3.5.5
  - 3.6.0..3.6.1
  - 3.7.0
  - 3.8.0..3.8.10
  - 3.9.0..3.9.4
  - 3.10.0
  - 4.0.0..4.0.5
  - 4.1.0..4.1.3
  - 4.2.0
  - 4.3.0
  - 4.4.0..4.4.1
  - 4.5.0..4.5.7
  - 5.0.0..5.0.3
  - 5.1.0..5.1.1
  - 5.2.0..5.2.1
  - 5.3.0
  - 5.4.0..5.4.3
  - 5.5.0
  - 5.6.0
  - 5.7.0..5.7.1
  - 5.8.0..5.8.3
evidence: https://github.com/kubernetes-sigs/kustomize/tags

capabilities:
  resources.folder:
    versions: ">=2.1.0"
    note: The build stops with "must be a file". Those versions take a folder only under bases.
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/v2.1.0/pkg/target/kusttarget.go
  resources.repeated-keys:
    versions: "<4.0.5"
    note: The build stops with "mapping key already defined". The bound is an estimate.
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/kyaml/yaml/rnode.go
  bases.file:
    versions: ">=2.1.0"
    note: The build stops with "must be a directory to be a root".
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/v2.1.0/pkg/target/kusttarget.go
  patches.objects:
    versions: ">=3.0.3"
    note: The build stops with "cannot unmarshal object".
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/v3.0.3/pkg/target/kusttarget_configplugin.go
  patches.file-names:
    versions: "<5.0.0"
    note: The build stops with "cannot unmarshal string".
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v4.5.7/api/types/fix.go
  patches.inline-text:
    versions: ">=3.2.0"
    note: The text is taken for the name of a file, and the build stops.
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/internal/builtins/PatchStrategicMergeTransformer.go
  patches.several-documents:
    versions: ">=5.2.0"
    note: The build stops with "unable to parse SM or JSON patch".
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/internal/builtins/PatchTransformer.go
  patches.unknown-options:
    versions: "<5.8.0"
    note: The build stops with "unknown field".
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/patchargs.go
  replacements.wildcard:
    versions: ">=4.5.3"
    note: The build stops with "wrong Node Kind".
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/filters/replacement/replacement.go
  replacements.absent-field:
    versions: "<5.0.0"
    note: The build stops with "unable to find field". Earlier versions skip the field without a message.
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/filters/replacement/replacement.go
  replacements.patterns:
    versions: ">=5.8.0"
    note: The pattern is compared as plain text, so it matches nothing. The build succeeds without a message.
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/filters/replacement/replacement.go
  replacements.inside-text:
    versions: ">=5.8.0"
    note: The build stops with "wrong node kind".
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/filters/replacement/replacement.go
  build.more-metadata:
    versions: ">=4.5.0"
    note: The build succeeds without a message, and adds nothing.
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go
  build.aliased-annotations:
    versions: "<4.0.5 || >4.2.0"
    note: The build succeeds without a message, and the object has no annotations. The bounds are the versions on which this was seen.
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/kyaml/yaml/rnode.go
  build.empty:
    versions: "<5.0.4-0"
    note: The build stops with "kustomization.yaml is empty".
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go
  charts.oci:
    versions: ">=5.2.0"
    note: The address is passed to helm pull --repo, which fails.
    evidence: https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/internal/builtins/HelmChartInflationGenerator.go

  # What a flag allows. Whoever writes helmCharts passes --enable-helm.
  build.may-read-outside: {versions: "*", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/internal/loader/loadrestrictions.go"}
  build.runs-helm: {versions: "*", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/internal/builtins/HelmChartInflationGenerator.go"}

  # The fields of a kustomization file that not every version has. A field that is not listed came with its parent.
  kustomization.buildMetadata: {versions: ">=4.3.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.components: {versions: ">=3.7.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.configMapGenerator.env: {versions: "<3.3.0 || >=4.0.5", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kvpairsources.go"}
  kustomization.configMapGenerator.envs: {versions: ">=2.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kvpairsources.go"}
  kustomization.configMapGenerator.options: {versions: ">=3.5.5", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/generatorargs.go"}
  kustomization.configMapGenerator.options.immutable: {versions: ">=4.1.3", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/generatoroptions.go"}
  kustomization.generatorOptions.immutable: {versions: ">=4.1.3", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/generatoroptions.go"}
  kustomization.generators: {versions: ">=2.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.helmChartInflationGenerator: {versions: ">=3.8.7", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.helmChartInflationGenerator.chartRelease: {versions: ">=3.8.7 <4.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v4.0.5/api/types/helmchartargs.go"}
  kustomization.helmChartInflationGenerator.chartRepoName: {versions: ">=4.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmChartInflationGenerator.extraArgs: {versions: ">=3.8.8", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmChartInflationGenerator.valuesLocal: {versions: ">=3.8.9 <3.9.0 || >=3.9.1", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmChartInflationGenerator.valuesMerge: {versions: ">=3.8.9 <3.9.0 || >=3.9.1", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts: {versions: ">=4.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.helmCharts.additionalValuesFiles: {versions: ">=5.0.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.apiVersions: {versions: ">=5.0.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.debug: {versions: ">=5.5.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.devel: {versions: ">=5.7.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.includeCRDs: {versions: ">=4.2.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.kubeVersion: {versions: ">=5.3.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.nameTemplate: {versions: ">=5.0.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.namespace: {versions: ">=4.1.3", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.skipHooks: {versions: ">=5.0.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmCharts.skipTests: {versions: ">=5.0.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/helmchartargs.go"}
  kustomization.helmGlobals: {versions: ">=4.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.imageTags.tagSuffix: {versions: ">=4.5.5", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/image.go"}
  kustomization.images.tagSuffix: {versions: ">=4.5.5", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/image.go"}
  kustomization.inventory: {versions: ">=2.1.0 <5.0.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v4.5.7/api/types/kustomization.go"}
  kustomization.labels: {versions: ">=4.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.labels.includeTemplates: {versions: ">=4.5.5", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/labels.go"}
  kustomization.labels.includeVolumeClaimTemplates: {versions: ">=5.8.2", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/api/v0.21.2/api/types/labels.go"}
  kustomization.metadata: {versions: ">=3.8.5", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.openapi: {versions: ">=3.8.10 <3.9.0 || >=3.9.3", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.patchesJson6902.options: {versions: ">=4.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/patch.go"}
  kustomization.patchesJson6902.patch: {versions: ">=3.2.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/patch.go"}
  kustomization.patchesJson6902.target.annotationSelector: {versions: ">=3.8.7", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/selector.go"}
  kustomization.patchesJson6902.target.apiVersion: {versions: "<2.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/v2.0.3/pkg/types/var.go"}
  kustomization.patchesJson6902.target.labelSelector: {versions: ">=3.8.7", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/selector.go"}
  kustomization.patches.options: {versions: ">=4.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/patch.go"}
  kustomization.replacements: {versions: ">=4.1.3", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.replacements.sourceValue: {versions: ">=5.7.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/replacement.go"}
  kustomization.replicas: {versions: ">=2.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.secretGenerator.env: {versions: "<3.3.0 || >=4.0.5", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kvpairsources.go"}
  kustomization.secretGenerator.envs: {versions: ">=2.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kvpairsources.go"}
  kustomization.secretGenerator.options: {versions: ">=3.5.5", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/generatorargs.go"}
  kustomization.secretGenerator.options.immutable: {versions: ">=4.1.3", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/generatoroptions.go"}
  kustomization.sortOptions: {versions: ">=5.0.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.transformers: {versions: ">=2.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.validators: {versions: ">=3.7.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/kustomization.go"}
  kustomization.vars.objref.namespace: {versions: ">=3.1.0", evidence: "https://github.com/kubernetes-sigs/kustomize/blob/kustomize/v5.8.1/api/types/var.go"}
