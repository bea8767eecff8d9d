package flux

import "github.com/compatctl/compatctl/internal/format/gitops"

func (c *cluster) install() {
	for _, o := range c.releases {
		u, _ := c.NewUnit(c.name, o)
		gitops.NotRead(u, o.At(), "the chart of "+gitops.Describe(o), "charts are not rendered")
	}
}
