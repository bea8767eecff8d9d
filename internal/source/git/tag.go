package git

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/compatctl/compatctl/matrix"
)

// Tag is a tag that names a version.
type Tag struct {
	Name    string
	Product string // what stands before the version, without the separator; empty for v1.2.3
	Version matrix.Version
}

// A version with two numbers needs its v, or the branch release-1.2 would pass for a tag.
var tagPattern = regexp.MustCompile(`^(?:(.+?)[-/_@])??(v?\d+\.\d+\.\d+(?:[-+].*)?|v\d+\.\d+)$`)

// ParseTag reads a tag such as v1.2.3, NAME-1.2.3 or NAME/v1.2.3.
func ParseTag(name string) (Tag, bool) {
	parts := tagPattern.FindStringSubmatch(name)
	if parts == nil {
		return Tag{}, false
	}
	version, err := matrix.ParseVersion(parts[2])
	return Tag{name, parts[1], version}, err == nil
}

// TagIndex holds the tags that name versions, by Tag.Product.
type TagIndex map[string][]Tag

// IndexTags parses tags.
func IndexTags(names []string) TagIndex {
	index := TagIndex{}
	for _, name := range names {
		if tag, isVersion := ParseTag(name); isVersion {
			index[tag.Product] = append(index[tag.Product], tag)
		}
	}
	return index
}

// Of returns the tags of a product that lies in a folder of the repository. name is empty if it has none of its own.
// If no tag names the product, they are the tags of the repository as a whole.
func (index TagIndex) Of(name, folder string) []Tag {
	var products []string
	if folder != "" {
		products = append(products, folder)
	}
	for _, each := range []string{name, path.Base(folder)} {
		if name != "" && each != "." {
			products = append(products, ProductNames(each)...)
			products = append(products, path.Join(path.Dir(folder), each))
		}
	}
	slices.Sort(products)
	var tags []Tag
	for _, product := range slices.Compact(products) {
		tags = append(tags, index[product]...)
	}
	// Where both exist, NAME-1.2.3 is the program and NAME-chart-1.2.3 its chart.
	if packaged := slices.DeleteFunc(slices.Clone(tags), func(t Tag) bool { return !isChartTag(t, name) }); len(packaged) > 0 {
		return packaged
	}
	if len(tags) == 0 && name != "" {
		tags = slices.Concat(index["chart"], index["helm-chart"], index["helm"])
	}
	if len(tags) == 0 {
		return index[""]
	}
	return tags
}

// ProductNames returns the usual values of Tag.Product for a name.
func ProductNames(name string) []string {
	return []string{name, name + "-chart", name + "-helm-chart", name + "-helm", "helm-chart-" + name, "chart-" + name, "helm-" + name, "charts/" + name, "chart/" + name}
}

func isChartTag(tag Tag, name string) bool {
	rest := strings.Replace(tag.Product, name, "", 1)
	return name != "" && !strings.Contains(rest, "/") && (strings.Contains(rest, "chart") || strings.Contains(rest, "helm"))
}
