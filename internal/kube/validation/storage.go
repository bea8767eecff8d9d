package validation

import "strings"

func storageChecks() map[string]func(*value) {
	return map[string]func(*value){
		"core.PersistentVolumeClaimSpec": checkClaim,
		"core.PersistentVolumeSpec":      checkPersistentVolume,
		"core.VolumeNodeAffinity":        requires("required"),
		"storage.StorageClass":           checkStorageClass,
		"storage.CSIDriverSpec": func(v *value) {
			v.get("fsGroupPolicy").enum()
			for _, mode := range v.get("volumeLifecycleModes").items() {
				mode.enum()
			}
		},
	}
}

func checkAccess(spec *value) {
	modes := spec.get("accessModes").require().items()
	for _, mode := range modes {
		if mode.enum().is("ReadWriteOncePod") && len(modes) > 1 {
			mode.reject("is not allowed together with other modes", "keep one of them")
		}
	}
	spec.get("volumeMode").filled().enum()
	if class := spec.get("storageClassName"); class.isNot("") {
		class.format(dnsName)
	}
}

func checkStorageAmount(amounts *value) {
	storage, sure := amounts.lookup("storage")
	if storage == nil {
		if sure {
			amounts.report("has no storage", "give it an amount such as 1Gi").Missing = true
		}
		return
	}
	if amount, known := storage.quantity(); known && amount.Sign() <= 0 {
		storage.reject("is not above 0", "give it an amount such as 1Gi")
	}
}

func checkClaim(spec *value) {
	// What the server does not check in a StatefulSet, it refuses when the controller creates the claims.
	if spec.above("apps.StatefulSetSpec") != nil && spec.above("core.PodSpec") == nil && !spec.on("statefulset-claims-checked") {
		spec.pass.deferred = true
	}
	checkAccess(spec)
	checkSelector(spec.get("selector"))
	checkStorageAmount(spec.get("resources", "requests"))
}

func checkPersistentVolume(spec *value) {
	// A VolumeAttachment holds a spec of this type, with other rules.
	if spec.above("core.PersistentVolume") == nil {
		return
	}
	checkAccess(spec)
	checkStorageAmount(spec.get("capacity"))
	spec.get("persistentVolumeReclaimPolicy").enum()
	var sources []string
	for _, field := range spec.t.Definition().Members {
		if strings.HasSuffix(string(field.Type), "VolumeSource") {
			sources = append(sources, field.Name)
		}
	}
	if !spec.atMostOne(sources...) {
		f := spec.report("has no source", "give it one, such as csi, nfs or local")
		f.Missing, f.Novel = true, true
	}
	if spec.get("local").isSet() {
		spec.get("nodeAffinity").require()
	}
}

func checkStorageClass(class *value) {
	class.get("provisioner").require().format(annotationKey)
	class.get("reclaimPolicy").oneOf("Delete", "Retain")
	class.get("volumeBindingMode").filled().enum()
}
