# What each Helm can do. docs/architecture.md describes the format.
# A bound such as 3.5.0-0 takes in the release candidates, which are cut from the release's own branch.
evidence: https://github.com/helm/helm/tags

facts:
  # go.CAPABILITY is the Go that a build needs for the capability. It counts where a build's own Go is known;
  # the capability's versions are those of the official builds.
  go.grammar.newline-in-action: [{versions: "*", value: ">=1.16", evidence: "https://go.dev/doc/go1.16"}]
  go.grammar.trim-whitespace: [{versions: "*", value: ">=1.16", evidence: "https://github.com/golang/go/blob/go1.16/src/text/template/parse/lex.go"}]
  go.grammar.break: [{versions: "*", value: ">=1.18", evidence: "https://go.dev/doc/go1.18"}]
  go.grammar.continue: [{versions: "*", value: ">=1.18", evidence: "https://go.dev/doc/go1.18"}]
  go.grammar.else-with: [{versions: "*", value: ">=1.23", evidence: "https://go.dev/doc/go1.23"}]
  go.grammar.range-integer: [{versions: "*", value: ">=1.24", evidence: "https://go.dev/doc/go1.24"}]
  go.grammar.infix: [{versions: "*", value: "<1.14", evidence: "https://github.com/helm/helm/issues/9796"}]
  go.execute.short-circuit: [{versions: "*", value: ">=1.18", evidence: "https://go.dev/doc/go1.18"}]
  go.compare.any-type: [{versions: "*", value: ">=1.14", evidence: "https://github.com/golang/go/blob/go1.14/src/text/template/funcs.go"}]
  go.compare.nil: [{versions: "*", value: ">=1.17", evidence: "https://github.com/golang/go/blob/go1.17/src/text/template/funcs.go"}]
  go.compare.map-with-nil: [{versions: "*", value: ">=1.19", evidence: "https://github.com/golang/go/blob/go1.19/src/text/template/funcs.go"}]

  # What .Chart has while it is a struct.
  chart.fields:
    - versions: "*"
      value: Name Home Sources Version Description Keywords Maintainers Icon APIVersion Condition Tags AppVersion Deprecated Annotations KubeVersion Dependencies Type IsRoot Metadata Validate
      evidence: https://github.com/helm/helm/blob/v3.19.0/pkg/chart/metadata.go
  # The Kubernetes that helm template assumes, which is mostly that of its client library.
  template.kube-version:
    - {versions: ">=3.0.0-0 <3.3.0-0", value: v1.16.0, evidence: "https://github.com/helm/helm/blob/v3.0.0/go.mod"}
    - {versions: ">=3.3.0-0 <3.5.0-0", value: v1.18.0, evidence: "https://github.com/helm/helm/blob/v3.3.0/go.mod"}
    - {versions: ">=3.5.0-0 <3.7.2", value: v1.20.0, evidence: "https://github.com/helm/helm/blob/v3.5.0/go.mod"}
    - {versions: ">=3.7.2 <3.8.0-0", value: v1.22.0, evidence: "https://github.com/helm/helm/blob/v3.7.2/go.mod"}
    - {versions: ">=3.8.0-0 <3.9.0-0", value: v1.23.0, evidence: "https://github.com/helm/helm/blob/v3.8.0/go.mod"}
    - {versions: ">=3.9.0-0 <3.10.0-0", value: v1.24.0, evidence: "https://github.com/helm/helm/blob/v3.9.0/go.mod"}
    - {versions: ">=3.10.0-0 <3.11.0-0", value: v1.25.0, evidence: "https://github.com/helm/helm/blob/v3.10.0/go.mod"}
    - {versions: ">=3.11.0-0 <3.12.0-0", value: v1.26.0, evidence: "https://github.com/helm/helm/blob/v3.11.0/go.mod"}
    - {versions: ">=3.12.0-0 <3.13.0-0", value: v1.27.0, evidence: "https://github.com/helm/helm/blob/v3.12.0/go.mod"}
    - {versions: ">=3.13.0-0 <3.14.0-0", value: v1.28.0, evidence: "https://github.com/helm/helm/blob/v3.13.0/go.mod"}
    - {versions: ">=3.14.0-0 <3.15.0-0", value: v1.29.0, evidence: "https://github.com/helm/helm/blob/v3.14.0/go.mod"}
    - {versions: ">=3.15.0-0 <3.16.0-0", value: v1.30.0, evidence: "https://github.com/helm/helm/blob/v3.15.0/go.mod"}
    - {versions: ">=3.16.0-0 <3.17.0-0", value: v1.31.0, evidence: "https://github.com/helm/helm/blob/v3.16.0/go.mod"}
    - {versions: ">=3.17.0-0 <3.18.0-0", value: v1.32.0, evidence: "https://github.com/helm/helm/blob/v3.17.0/go.mod"}
    - {versions: ">=3.18.0-0 <3.19.0-0", value: v1.33.0, evidence: "https://github.com/helm/helm/blob/v3.18.0/go.mod"}
    - {versions: ">=3.19.0-0 <3.20.0-0", value: v1.34.0, evidence: "https://github.com/helm/helm/blob/v3.19.0/go.mod"}
    - {versions: ">=3.20.0-0 <3.21.2", value: v1.35.0, evidence: "https://github.com/helm/helm/blob/v3.20.0/go.mod"}
    - {versions: ">=3.21.2 <3.22.0-0", value: v1.36.0, evidence: "https://github.com/helm/helm/blob/v3.21.2/go.mod"}
    - {versions: ">=3.22.0-0 <4.0.0-0", value: v1.37.0, evidence: "https://github.com/helm/helm/blob/v3.22.0/go.mod"}
    - {versions: ">=4.0.0-0 <4.0.1", value: v1.20.0, evidence: "https://github.com/helm/helm/blob/v4.0.0/go.mod"}
    - {versions: ">=4.0.1 <4.1.0-0", value: v1.34.0, evidence: "https://github.com/helm/helm/blob/v4.0.1/go.mod"}
    - {versions: ">=4.1.0-0 <4.2.0-0", value: v1.35.0, evidence: "https://github.com/helm/helm/blob/v4.1.0/go.mod"}
    - {versions: ">=4.2.0-0 <4.3.0-0", value: v1.36.0, evidence: "https://github.com/helm/helm/blob/v4.2.0/go.mod"}
    - {versions: ">=4.3.0-0", value: v1.37.0, evidence: "https://github.com/helm/helm/blob/v4.3.0/go.mod"}
  # The most bytes that one file of a chart may have.
  load.file-bytes:
    - {versions: ">=3.17.3", value: "5242880", evidence: "https://github.com/helm/helm/blob/v3.17.3/pkg/chart/loader/archive.go"}

displayName: Helm

capabilities:
  # Without server-side apply, Helm looks for unknown fields only where the server cannot, and else prints the server's warnings.
  apply.validates-for-old-servers: {versions: "*", evidence: "https://github.com/helm/helm/blob/v3.19.0/pkg/kube/client.go"}
  apply.server-side: {versions: ">=4.0.0-0", evidence: "https://github.com/helm/helm/blob/v4.0.0/pkg/kube/client.go"}

  # Built-in objects, by their path.
  object.Capabilities.HelmVersion:
    versions: ">=3.3.0-0"
    note: Rendering stops with "can't evaluate field"; parentheses and default do not help.
    evidence: https://github.com/helm/helm/blob/v3.3.0/pkg/chartutil/capabilities.go
  object.Capabilities.HelmVersion.KubeClientVersion:
    versions: ">=4.0.0-0"
    note: Rendering stops with "can't evaluate field".
    evidence: https://github.com/helm/helm/blob/v4.0.0/internal/version/version.go
  object.Capabilities.TillerVersion:
    versions: none
    note: It went with Helm 2. Rendering stops with "can't evaluate field".
    evidence: https://github.com/helm/helm/blob/v3.0.0/pkg/chartutil/capabilities.go
  object.Subcharts:
    versions: ">=3.7.0-0"
    note: It is nil there, so a test of it is false and a field of it stops the rendering.
    evidence: https://github.com/helm/helm/blob/v3.7.0/pkg/engine/engine.go
  object.Chart.IsRoot:
    versions: ">=3.7.0-0"
    note: Rendering stops with "can't evaluate field".
    evidence: https://github.com/helm/helm/blob/v3.7.0/pkg/engine/engine.go
  # .Chart is a map: hasKey takes it, and a field that it lacks is empty.
  chart.is-map:
    versions: ">=4.0.0-0"
    evidence: https://github.com/helm/helm/blob/v4.0.0/pkg/engine/engine.go
  # Fills in HelmVersion during a real install, not only in helm template.
  install.helm-version:
    versions: ">=3.9.0-0"
    evidence: https://github.com/helm/helm/blob/v3.9.0/pkg/action/action.go
  # tpl takes a context that has no .Template.
  tpl.any-context:
    versions: ">=3.14.0-0"
    evidence: https://github.com/helm/helm/blob/v3.14.0/pkg/engine/engine.go
  # genPrivateKey knows this type.
  key.ed25519:
    versions: ">=3.5.0-0"
    evidence: https://github.com/Masterminds/sprig/blob/v3.2.0/crypto.go

  # .Files.Lines leaves out the empty line after the last line break.
  files.lines-drops-last:
    versions: ">=3.13.0-0"
    evidence: https://github.com/helm/helm/blob/v3.13.0/pkg/engine/files.go

  # Reads the numbers in a chart's values.yaml as json.Number, which is a kind of string.
  values.json-numbers:
    versions: ">=3.18.0-0 <3.18.1"
    evidence: https://github.com/helm/helm/blob/v3.18.0/pkg/chart/loader/load.go
  # A null below the top level removes the default, as one at the top does.
  values.nested-null-deletes:
    versions: ">=3.2.0-0"
    evidence: https://github.com/helm/helm/blob/v3.2.0/pkg/chartutil/coalesce.go
  # Nulls survive the merges of globals and imports, so that the last merge sees them.
  values.keeps-nulls:
    versions: ">=3.13.0-0"
    evidence: https://github.com/helm/helm/blob/v3.13.0/pkg/chartutil/coalesce.go
  # A null for a subchart is left for the subchart's own merge, and no longer removes the parent's default.
  values.nulls-reach-subchart:
    versions: ">=3.17.1"
    evidence: https://github.com/helm/helm/blob/v3.17.1/pkg/chartutil/coalesce.go
  # A null is removed although there is no default under it.
  values.stray-null-deletes:
    versions: ">=3.19.5 <3.20.1 || >=4.0.0-0 <4.1.3"
    evidence: https://github.com/helm/helm/blob/v3.19.5/pkg/chartutil/coalesce.go
  # A null stays if the default under it is null too.
  values.null-over-null-stays:
    versions: ">=3.20.1 <4.0.0-0 || >=4.1.3"
    evidence: https://github.com/helm/helm/blob/v3.20.1/pkg/chartutil/coalesce.go
  # A default that is null is left out.
  values.drops-null-defaults:
    versions: ">=4.2.0-0"
    evidence: https://github.com/helm/helm/blob/v4.2.0/pkg/chart/common/util/coalesce.go
  # What import-values takes from a subchart wins over the parent's own default.
  values.imports-win:
    versions: "<3.8.2 || >=3.13.0-0 <3.13.1"
    evidence: https://github.com/helm/helm/blob/v3.8.2/pkg/chartutil/dependencies.go

  # Checks values with santhosh-tekuri/jsonschema, in place of gojsonschema, which knows nothing after draft 7.
  schema.later-drafts:
    versions: ">=3.18.5"
    evidence: https://github.com/helm/helm/blob/v3.18.5/pkg/chartutil/jsonschema.go
  # Loads a schema that a $ref names by an http or https URL.
  schema.remote-refs:
    versions: "<3.18.5 || >=3.18.6 <3.22.2 || >=4.0.0-0 <4.3.3"
    evidence: https://github.com/helm/helm/blob/v3.22.2/pkg/chartutil/jsonschema.go
  # Takes a $ref to a URN that it cannot resolve as a schema that accepts all.
  schema.any-urn:
    versions: ">=3.19.1 <4.0.0-0 || >=4.0.2"
    evidence: https://github.com/helm/helm/blob/v3.19.1/pkg/chartutil/jsonschema.go
  # --post-renderer names a program. Later versions take only the name of a plugin.
  post-renderer.takes-program:
    versions: "<4.0.0-0"
    evidence: https://github.com/helm/helm/blob/v4.0.0/pkg/cmd/flags.go

  # One -0 in a range opens all its bounds to suffixed versions (Masterminds/semver 3.4).
  semver.shared-suffix:
    versions: ">=3.19.0-0"
    evidence: https://github.com/helm/helm/blob/v3.19.0/go.mod
  # Drops the suffix of --kube-version before it checks kubeVersion. That of a real cluster stays.
  kube-version-flag.drops-suffix:
    versions: ">=3.19.0-0"
    evidence: https://github.com/helm/helm/blob/v3.19.0/pkg/chartutil/capabilities.go
  # Takes the chart from --repo even if a local path has the same name.
  repo-flag.beats-path:
    versions: ">=4.0.0-0"
    evidence: https://github.com/helm/helm/issues/7862

  # What later versions refuse to load.
  load.any-version:
    versions: "<3.5.2"
    evidence: https://github.com/helm/helm/blob/v3.5.2/pkg/chart/metadata.go
  load.repeated-dependency:
    versions: "<3.14.0-0"
    evidence: https://github.com/helm/helm/blob/v3.14.0/pkg/chart/metadata.go
  load.any-api-version:
    versions: "<4.0.0-0"
    evidence: https://github.com/helm/helm/blob/v4.0.0/pkg/chart/loader/load.go
  # Reads no further than the first document of values.yaml.
  load.first-values-only:
    versions: "<4.0.0-0"
    evidence: https://github.com/helm/helm/blob/v4.0.0/pkg/chart/v2/loader/load.go

  # The rest is generated from testdata/helm-*.tsv: go test ./matrix -run TestHelmData -update-helm
  compare.any-type: {versions: ">=3.3.0-0", evidence: "https://github.com/golang/go/blob/go1.14/src/text/template/funcs.go"}
  compare.map-with-nil: {versions: ">=3.11.3", evidence: "https://github.com/golang/go/blob/go1.19/src/text/template/funcs.go"}
  compare.nil: {versions: ">=3.8.0-0", evidence: "https://github.com/golang/go/blob/go1.17/src/text/template/funcs.go"}
  execute.short-circuit: {versions: ">=3.10.0-0", evidence: "https://go.dev/doc/go1.18"}
  grammar.break: {versions: ">=3.10.0-0", evidence: "https://go.dev/doc/go1.18"}
  grammar.continue: {versions: ">=3.10.0-0", evidence: "https://go.dev/doc/go1.18"}
  grammar.else-with: {versions: ">=3.17.0-0", evidence: "https://go.dev/doc/go1.23"}
  grammar.infix: {versions: "<3.3.0-0", evidence: "https://github.com/helm/helm/issues/9796"}
  grammar.newline-in-action: {versions: ">=3.6.0-0", evidence: "https://go.dev/doc/go1.16"}
  grammar.range-integer: {versions: ">=3.18.0-0", evidence: "https://go.dev/doc/go1.24"}
  grammar.trim-whitespace: {versions: ">=3.6.0-0", evidence: "https://github.com/golang/go/blob/go1.16/src/text/template/parse/lex.go"}
  func.abbrev: &sprig-v3-0-0 {versions: ">=3.0.0-0", evidence: "https://github.com/helm/helm/blob/v3.0.0/go.mod"}
  func.abbrevboth: *sprig-v3-0-0
  func.add: *sprig-v3-0-0
  func.add1: *sprig-v3-0-0
  func.add1f: &sprig-v3-5-0 {versions: ">=3.5.0-0", evidence: "https://github.com/helm/helm/blob/v3.5.0/go.mod"}
  func.addf: *sprig-v3-5-0
  func.adler32sum: *sprig-v3-0-0
  func.ago: *sprig-v3-0-0
  func.all: *sprig-v3-5-0
  func.and: &go-v3-0-0 {versions: ">=3.0.0-0", evidence: "https://github.com/golang/go/blob/go1.13/src/text/template/funcs.go"}
  func.any: *sprig-v3-5-0
  func.append: *sprig-v3-0-0
  func.atoi: *sprig-v3-0-0
  func.b32dec: *sprig-v3-0-0
  func.b32enc: *sprig-v3-0-0
  func.b64dec: *sprig-v3-0-0
  func.b64enc: *sprig-v3-0-0
  func.base: *sprig-v3-0-0
  func.bcrypt: *sprig-v3-5-0
  func.biggest: *sprig-v3-0-0
  func.buildCustomCert: *sprig-v3-0-0
  func.call: *go-v3-0-0
  func.camelcase: *sprig-v3-0-0
  func.cat: *sprig-v3-0-0
  func.ceil: *sprig-v3-0-0
  func.chunk: *sprig-v3-5-0
  func.clean: *sprig-v3-0-0
  func.coalesce: *sprig-v3-0-0
  func.compact: *sprig-v3-0-0
  func.concat: *sprig-v3-0-0
  func.contains: *sprig-v3-0-0
  func.date: *sprig-v3-0-0
  func.date_in_zone: *sprig-v3-0-0
  func.date_modify: *sprig-v3-0-0
  func.dateInZone: *sprig-v3-0-0
  func.dateModify: *sprig-v3-0-0
  func.decryptAES: *sprig-v3-0-0
  func.deepCopy: *sprig-v3-0-0
  func.deepEqual: *sprig-v3-0-0
  func.default: *sprig-v3-0-0
  func.derivePassword: *sprig-v3-0-0
  func.dict: *sprig-v3-0-0
  func.dig: *sprig-v3-5-0
  func.dir: *sprig-v3-0-0
  func.div: *sprig-v3-0-0
  func.divf: *sprig-v3-5-0
  func.duration: &sprig-v3-2-0 {versions: ">=3.2.0-0", evidence: "https://github.com/helm/helm/blob/v3.2.0/go.mod"}
  func.durationDays: &helm-v4-3-0 {versions: ">=4.3.0-0", evidence: "https://github.com/helm/helm/blob/v4.3.0/pkg/engine/funcs.go"}
  func.durationHours: *helm-v4-3-0
  func.durationMicroseconds: *helm-v4-3-0
  func.durationMilliseconds: *helm-v4-3-0
  func.durationMinutes: *helm-v4-3-0
  func.durationNanoseconds: *helm-v4-3-0
  func.durationRound: *sprig-v3-0-0
  func.durationRoundTo: *helm-v4-3-0
  func.durationSeconds: *helm-v4-3-0
  func.durationTruncateTo: *helm-v4-3-0
  func.durationWeeks: *helm-v4-3-0
  func.empty: *sprig-v3-0-0
  func.encryptAES: *sprig-v3-0-0
  func.env: {versions: none, note: "Helm takes it out of Sprig.", evidence: "https://github.com/helm/helm/blob/v3.0.0/pkg/engine/funcs.go"}
  func.eq: *go-v3-0-0
  func.expandenv: {versions: none, note: "Helm takes it out of Sprig.", evidence: "https://github.com/helm/helm/blob/v3.0.0/pkg/engine/funcs.go"}
  func.ext: *sprig-v3-0-0
  func.fail: *sprig-v3-0-0
  func.first: *sprig-v3-0-0
  func.float64: *sprig-v3-0-0
  func.floor: *sprig-v3-0-0
  func.fromJson: &helm-v3-0-0 {versions: ">=3.0.0-0", evidence: "https://github.com/helm/helm/blob/v3.0.0/pkg/engine/funcs.go"}
  func.fromJsonArray: &helm-v3-2-0 {versions: ">=3.2.0-0", evidence: "https://github.com/helm/helm/blob/v3.2.0/pkg/engine/funcs.go"}
  func.fromToml: &helm-v3-17-0 {versions: ">=3.17.0-0", evidence: "https://github.com/helm/helm/blob/v3.17.0/pkg/engine/funcs.go"}
  func.fromYaml: *helm-v3-0-0
  func.fromYamlArray: *helm-v3-2-0
  func.ge: *go-v3-0-0
  func.genCA: *sprig-v3-0-0
  func.genCAWithKey: *sprig-v3-5-0
  func.genPrivateKey: *sprig-v3-0-0
  func.genSelfSignedCert: *sprig-v3-0-0
  func.genSelfSignedCertWithKey: *sprig-v3-5-0
  func.genSignedCert: *sprig-v3-0-0
  func.genSignedCertWithKey: *sprig-v3-5-0
  func.get: *sprig-v3-0-0
  func.getHostByName: *sprig-v3-0-0
  func.gt: *go-v3-0-0
  func.has: *sprig-v3-0-0
  func.hasKey: *sprig-v3-0-0
  func.hasPrefix: *sprig-v3-0-0
  func.hasSuffix: *sprig-v3-0-0
  func.hello: *sprig-v3-0-0
  func.html: *go-v3-0-0
  func.htmlDate: *sprig-v3-0-0
  func.htmlDateInZone: *sprig-v3-0-0
  func.htpasswd: *sprig-v3-2-0
  func.include: *helm-v3-0-0
  func.indent: *sprig-v3-0-0
  func.index: *go-v3-0-0
  func.initial: *sprig-v3-0-0
  func.initials: *sprig-v3-0-0
  func.int: *sprig-v3-0-0
  func.int64: *sprig-v3-0-0
  func.isAbs: *sprig-v3-0-0
  func.join: *sprig-v3-0-0
  func.js: *go-v3-0-0
  func.kebabcase: *sprig-v3-0-0
  func.keys: *sprig-v3-0-0
  func.kindIs: *sprig-v3-0-0
  func.kindOf: *sprig-v3-0-0
  func.last: *sprig-v3-0-0
  func.le: *go-v3-0-0
  func.len: *go-v3-0-0
  func.list: *sprig-v3-0-0
  func.lookup: &helm-v3-1-0 {versions: ">=3.1.0-0", evidence: "https://github.com/helm/helm/blob/v3.1.0/pkg/engine/funcs.go"}
  func.lower: *sprig-v3-0-0
  func.lt: *go-v3-0-0
  func.max: *sprig-v3-0-0
  func.maxf: *sprig-v3-5-0
  func.merge: *sprig-v3-0-0
  func.mergeOverwrite: *sprig-v3-0-0
  func.min: *sprig-v3-0-0
  func.minf: *sprig-v3-5-0
  func.mod: *sprig-v3-0-0
  func.mul: *sprig-v3-0-0
  func.mulf: *sprig-v3-5-0
  func.must_date_modify: *sprig-v3-0-0
  func.mustAppend: *sprig-v3-0-0
  func.mustChunk: *sprig-v3-5-0
  func.mustCompact: *sprig-v3-0-0
  func.mustDateModify: *sprig-v3-0-0
  func.mustDeepCopy: *sprig-v3-0-0
  func.mustFirst: *sprig-v3-0-0
  func.mustFromJson: *sprig-v3-5-0
  func.mustHas: *sprig-v3-0-0
  func.mustInitial: *sprig-v3-0-0
  func.mustLast: *sprig-v3-0-0
  func.mustMerge: *sprig-v3-0-0
  func.mustMergeOverwrite: *sprig-v3-0-0
  func.mustPrepend: *sprig-v3-0-0
  func.mustPush: *sprig-v3-0-0
  func.mustRegexFind: *sprig-v3-0-0
  func.mustRegexFindAll: *sprig-v3-0-0
  func.mustRegexMatch: *sprig-v3-0-0
  func.mustRegexReplaceAll: *sprig-v3-0-0
  func.mustRegexReplaceAllLiteral: *sprig-v3-0-0
  func.mustRegexSplit: *sprig-v3-0-0
  func.mustRest: *sprig-v3-0-0
  func.mustReverse: *sprig-v3-0-0
  func.mustSlice: *sprig-v3-0-0
  func.mustToDate: *sprig-v3-0-0
  func.mustToDuration: *helm-v4-3-0
  func.mustToJson: *sprig-v3-0-0
  func.mustToPrettyJson: *sprig-v3-0-0
  func.mustToRawJson: *sprig-v3-0-0
  func.mustToToml: &helm-v4-2-0 {versions: ">=4.2.0-0", evidence: "https://github.com/helm/helm/blob/v4.2.0/pkg/engine/funcs.go"}
  func.mustToYaml: &helm-v4-0-0 {versions: ">=4.0.0-0", evidence: "https://github.com/helm/helm/blob/v4.0.0/pkg/engine/funcs.go"}
  func.mustUniq: *sprig-v3-0-0
  func.mustWithout: *sprig-v3-0-0
  func.ne: *go-v3-0-0
  func.nindent: *sprig-v3-0-0
  func.nospace: *sprig-v3-0-0
  func.not: *go-v3-0-0
  func.now: *sprig-v3-0-0
  func.omit: *sprig-v3-0-0
  func.or: *go-v3-0-0
  func.osBase: *sprig-v3-5-0
  func.osClean: *sprig-v3-5-0
  func.osDir: *sprig-v3-5-0
  func.osExt: *sprig-v3-5-0
  func.osIsAbs: *sprig-v3-5-0
  func.pick: *sprig-v3-0-0
  func.pluck: *sprig-v3-0-0
  func.plural: *sprig-v3-0-0
  func.prepend: *sprig-v3-0-0
  func.print: *go-v3-0-0
  func.printf: *go-v3-0-0
  func.println: *go-v3-0-0
  func.push: *sprig-v3-0-0
  func.quote: *sprig-v3-0-0
  func.randAlpha: *sprig-v3-0-0
  func.randAlphaNum: *sprig-v3-0-0
  func.randAscii: *sprig-v3-0-0
  func.randBytes: *sprig-v3-5-0
  func.randInt: *sprig-v3-5-0
  func.randNumeric: *sprig-v3-0-0
  func.regexFind: *sprig-v3-0-0
  func.regexFindAll: *sprig-v3-0-0
  func.regexMatch: *sprig-v3-0-0
  func.regexQuoteMeta: *sprig-v3-5-0
  func.regexReplaceAll: *sprig-v3-0-0
  func.regexReplaceAllLiteral: *sprig-v3-0-0
  func.regexSplit: *sprig-v3-0-0
  func.repeat: *sprig-v3-0-0
  func.replace: *sprig-v3-0-0
  func.required: *helm-v3-0-0
  func.rest: *sprig-v3-0-0
  func.reverse: *sprig-v3-0-0
  func.round: *sprig-v3-0-0
  func.semver: *sprig-v3-0-0
  func.semverCompare: *sprig-v3-0-0
  func.seq: *sprig-v3-2-0
  func.set: *sprig-v3-0-0
  func.sha1sum: *sprig-v3-0-0
  func.sha256sum: *sprig-v3-0-0
  func.sha512sum: &sprig-v3-16-0 {versions: ">=3.16.0-0", evidence: "https://github.com/helm/helm/blob/v3.16.0/go.mod"}
  func.shuffle: *sprig-v3-0-0
  func.slice: *sprig-v3-0-0
  func.snakecase: *sprig-v3-0-0
  func.sortAlpha: *sprig-v3-0-0
  func.split: *sprig-v3-0-0
  func.splitList: *sprig-v3-0-0
  func.splitn: *sprig-v3-0-0
  func.squote: *sprig-v3-0-0
  func.sub: *sprig-v3-0-0
  func.subf: *sprig-v3-5-0
  func.substr: *sprig-v3-0-0
  func.swapcase: *sprig-v3-0-0
  func.ternary: *sprig-v3-0-0
  func.title: *sprig-v3-0-0
  func.toDate: *sprig-v3-0-0
  func.toDecimal: *sprig-v3-0-0
  func.toJson: *helm-v3-0-0
  func.toPrettyJson: *sprig-v3-0-0
  func.toRawJson: *sprig-v3-0-0
  func.toString: *sprig-v3-0-0
  func.toStrings: *sprig-v3-0-0
  func.toToml: *helm-v3-0-0
  func.toYaml: *helm-v3-0-0
  func.toYamlPretty: *helm-v3-17-0
  func.tpl: *helm-v3-0-0
  func.trim: *sprig-v3-0-0
  func.trimAll: *sprig-v3-0-0
  func.trimall: *sprig-v3-0-0
  func.trimPrefix: *sprig-v3-0-0
  func.trimSuffix: *sprig-v3-0-0
  func.trunc: *sprig-v3-0-0
  func.tuple: *sprig-v3-0-0
  func.typeIs: *sprig-v3-0-0
  func.typeIsLike: *sprig-v3-0-0
  func.typeOf: *sprig-v3-0-0
  func.uniq: *sprig-v3-0-0
  func.unixEpoch: *sprig-v3-0-0
  func.unset: *sprig-v3-0-0
  func.until: *sprig-v3-0-0
  func.untilStep: *sprig-v3-0-0
  func.untitle: *sprig-v3-0-0
  func.upper: *sprig-v3-0-0
  func.urlJoin: *sprig-v3-0-0
  func.urlParse: *sprig-v3-0-0
  func.urlquery: *go-v3-0-0
  func.uuidv4: *sprig-v3-0-0
  func.values: *sprig-v3-0-0
  func.without: *sprig-v3-0-0
  func.wrap: *sprig-v3-0-0
  func.wrapWith: *sprig-v3-0-0

releases:
  - 3.0.0..3.0.3
  - 3.1.0..3.1.3
  - 3.2.0..3.2.4
  - 3.3.0..3.3.4
  - 3.4.0..3.4.2
  - 3.5.0..3.5.4
  - 3.6.0..3.6.3
  - 3.7.0..3.7.2
  - 3.8.0..3.8.2
  - 3.9.0..3.9.4
  - 3.10.0..3.10.3
  - 3.11.0..3.11.3
  - 3.12.0..3.12.3
  - 3.13.0..3.13.3
  - 3.14.0..3.14.4
  - 3.15.0..3.15.4
  - 3.16.0..3.16.4
  - 3.17.0..3.17.4
  - 3.18.0..3.18.6
  - 3.19.0..3.19.5
  - 3.20.0..3.20.2
  - 3.21.0..3.21.4
  - 3.22.0..3.22.2
  - 4.0.0..4.0.2
  - 4.0.4..4.0.5
  - 4.1.0..4.1.4
  - 4.2.0..4.2.4
  - 4.3.0..4.3.3
