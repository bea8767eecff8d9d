server: true
releases:
  - 1.5.0..1.36.0
evidence: https://github.com/kubernetes/kubernetes/tags
