ports:
  - {name: http, port: 80}
  - {name: metrics, port: 9090, internal: true}
