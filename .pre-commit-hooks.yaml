- id: compatctl
  name: compatctl scan
  description: Check Cluster API metadata, components and templates against the clients that must take them.
  language: golang
  entry: compatctl scan
  files: (^|/)(metadata|cluster-template[^/]*|clusterclass-[^/]*|[^/]*-components[^/]*)\.yaml$
  require_serial: true
- id: compatctl-gate
  name: compatctl gate
  description: Gate the release that args or compatctl.yaml name, or else every chart, kustomization and manifest.
  language: golang
  entry: compatctl gate
  pass_filenames: false
