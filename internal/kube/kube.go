// Package kube names the API server among the clients. The packages below it know what an API server does.
package kube

// Client is the API server's name in the matrix.
const Client = "kubernetes"
