package oci

import "testing"

func TestCredentialsStayInTheRegistrysDomain(t *testing.T) {
	for hosts, want := range map[[2]string]bool{
		{"ghcr.io", "ghcr.io"}: true, {"registry-1.docker.io", "auth.docker.io"}: true, {"registry.gitlab.com", "gitlab.com"}: true,
		{"127.0.0.1:5000", "127.0.0.1:5000"}: true, {"127.0.0.1:5000", "127.0.0.1:5001"}: false, {"registry:5000", "auth:5000"}: false,
		{"ghcr.io", "ghcr.io.example.com"}: false, {"one.co.uk", "other.co.uk"}: false, {"one.github.io", "other.github.io"}: false,
	} {
		if isSameSite(hosts[0], hosts[1]) != want {
			t.Errorf("%v: want %v", hosts, want)
		}
	}
}
