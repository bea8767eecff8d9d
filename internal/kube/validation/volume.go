package validation

import (
	"slices"

	"github.com/compatctl/compatctl/internal/kube/schema/table"
)

func volumeChecks() map[string]func(*value) {
	return map[string]func(*value){
		"core.Volume":                            checkVolume,
		"core.PersistentVolumeClaimVolumeSource": requires("claimName"),
		"core.ConfigMapProjection":               requires("name"),
		"core.SecretProjection":                  requires("name"),
		"core.CSIVolumeSource":                   requires("driver"),
		"core.CSIPersistentVolumeSource":         requires("driver", "volumeHandle"),
		"core.FlexVolumeSource":                  requires("driver"),
		"core.AWSElasticBlockStoreVolumeSource":  requires("volumeID"),
		"core.GCEPersistentDiskVolumeSource":     requires("pdName"),
		"core.AzureFileVolumeSource":             requires("secretName", "shareName"),
		"core.LocalVolumeSource":                 requires("path"),
		"core.EphemeralVolumeSource":             requires("volumeClaimTemplate"),
		"core.DownwardAPIVolumeSource":           checkDefaultMode,
		"core.ProjectedVolumeSource":             checkDefaultMode,
		"core.KeyToPath": func(v *value) {
			v.get("key").require()
			checkVolumeFile(v)
		},
		"core.DownwardAPIVolumeFile": func(v *value) {
			checkVolumeFile(v)
			v.exactlyOne("fieldRef", "resourceFieldRef")
		},
		"core.ConfigMapVolumeSource": func(v *value) {
			v.get("name").require()
			checkDefaultMode(v)
		},
		"core.SecretVolumeSource": func(v *value) {
			v.get("secretName").require()
			checkDefaultMode(v)
		},
		"core.HostPathVolumeSource": func(v *value) {
			v.get("path").require().format(noBacksteps)
			v.get("type").enum()
		},
		"core.NFSVolumeSource": func(v *value) {
			v.get("server").require()
			v.get("path").require().format(absolutePath)
		},
		"core.VolumeProjection": func(v *value) { v.atMostOne(v.t.Definition().Names(table.All)...) },
		"core.ServiceAccountTokenProjection": func(v *value) {
			const tenMinutes = 600
			v.get("path").require()
			v.get("expirationSeconds").between(tenMinutes, 1<<32)
		},
	}
}

// checkVolume allows a volume without a source, which is an emptyDir.
func checkVolume(volume *value) {
	volume.get("name").require().format(dnsLabel)
	var sources []string
	for key := range volume.node.Entries() {
		if key.Value != "name" && !slices.Contains(sources, key.Value) && volume.t.Definition().Member(key.Value) != nil {
			sources = append(sources, key.Value)
		}
	}
	// A gate drops these two only after the server has passed up the chance to make the volume an emptyDir.
	if !volume.atMostOne(sources...) {
		for _, name := range []string{"csi", "ephemeral"} {
			if volume.node.Get(name).Len() > 0 && volume.pass.within(volume.t.Definition().Member(name).In) {
				volume.fail("has no source", "use another type of volume for these versions")
			}
		}
	}
}

func checkMode(mode *value) {
	const highestMode = 0o777
	if number, known := mode.number(); known && (number < 0 || number > highestMode) {
		mode.reject("is not a file mode, which goes up to 0777, or 511 in decimal", "write the mode in octal with a leading 0, such as 0644")
	}
}

func checkDefaultMode(source *value) { checkMode(source.get("defaultMode")) }

func checkVolumeFile(file *value) {
	file.get("path").require().format(relativePath)
	checkMode(file.get("mode"))
}
