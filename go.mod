module github.com/compatctl/compatctl

go 1.26.0

require (
	github.com/Masterminds/semver/v3 v3.5.0
	github.com/drone/envsubst v1.0.3-0.20200709223903-efdb65b94e5a
	github.com/drone/envsubst/v2 v2.0.0-20210730161058-179042472c46
	github.com/google/go-cmp v0.7.0
	golang.org/x/text v0.45.0
	gopkg.in/yaml.v3 v3.0.1
	pgregory.net/rapid v1.3.0
)
