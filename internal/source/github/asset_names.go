package github

// AssetNames returns the names of the files that came with the release's description. It makes no request,
// so it suits a search through many releases; only Client.Assets is sure to be whole.
func (r *Release) AssetNames() []string {
	names := make([]string, len(r.assets))
	for i, asset := range r.assets {
		names[i] = asset.GetName()
	}
	return names
}
