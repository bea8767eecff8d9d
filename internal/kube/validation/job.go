package validation

import (
	"strings"

	"github.com/robfig/cron/v3"
)

func jobChecks() map[string]func(*value) {
	return map[string]func(*value){
		"batch.Job":         checkJobName,
		"batch.JobSpec":     checkJob,
		"batch.CronJobSpec": checkCronJob,
		"batch.PodFailurePolicyOnExitCodesRequirement": requires("operator", "values"),
		"batch.CronJob": func(v *value) {
			v.get("metadata", "name").format(atMost(52, ", which leaves no room for the suffix of its Jobs"))
		},
		"batch.PodFailurePolicyRule": func(v *value) {
			v.get("action").require().enum()
			v.exactlyOne("onExitCodes", "onPodConditions")
		},
	}
}

func checkJobName(job *value) {
	if job.get("spec", "manualSelector").isOff() {
		job.get("metadata", "name").format(atMost(63, ", and becomes the value of a label"))
	}
}

func checkJob(spec *value) {
	spec.nonNegative("parallelism", "completions", "activeDeadlineSeconds", "backoffLimit", "ttlSecondsAfterFinished",
		"backoffLimitPerIndex", "maxFailedIndexes")
	spec.get("podReplacementPolicy").enum()
	switch policy := spec.get("template", "spec", "restartPolicy"); {
	case policy.is(""):
		policy.report("is required in a Job, which cannot have the default Always", "write Never or OnFailure").Missing = true
	case policy.is("Always"):
		policy.reject("is not allowed in a Job", "write Never or OnFailure")
	case policy.is("OnFailure"):
		spec.get("podFailurePolicy").forbid("unless the pods' restartPolicy is Never")
	}
	switch mode := spec.get("completionMode").enum(); {
	case mode.is("Indexed") && spec.get("parallelism").isSet():
		spec.get("completions").require()
	case mode.is("", "NonIndexed"):
		for _, name := range []string{"backoffLimitPerIndex", "maxFailedIndexes", "successPolicy"} {
			spec.get(name).forbid("unless completionMode is Indexed")
		}
	}
	selector := spec.get("selector")
	switch manual := spec.get("manualSelector"); {
	case spec.above("batch.CronJobSpec") != nil:
		selector.forbid("in a CronJob")
	case manual.isTrue():
		checkSelector(selector.require())
		checkSelects(selector.get("matchLabels"), selector.get("matchExpressions"), spec.get("template", "metadata", "labels"))
	case manual.isOff():
		for _, e := range selector.get("matchLabels").entries() {
			if !e.key.opaque && !strings.HasSuffix(e.key.text(), "controller-uid") && !strings.HasSuffix(e.key.text(), "job-name") {
				e.key.reject("is not allowed, since the server makes a Job's selector", "remove the selector, or set manualSelector: true")
			}
		}
	}
}

func checkCronJob(spec *value) {
	spec.get("concurrencyPolicy").enum()
	spec.nonNegative("startingDeadlineSeconds", "successfulJobsHistoryLimit", "failedJobsHistoryLimit")
	zone := spec.get("timeZone")
	if zone.isSet() && (zone.is("") || strings.EqualFold(zone.text(), "Local") || strings.Contains(zone.text(), " ")) {
		zone.reject("is not the name of a time zone", "write one such as Europe/Paris, or leave the field out")
	}
	schedule := spec.get("schedule").require()
	text := schedule.text()
	if strings.HasPrefix(text, "TZ=") || strings.HasPrefix(text, "CRON_TZ=") {
		if zone.isSet() || !spec.on("cron-zone-prefix") {
			schedule.reject("names a time zone", "move the zone to the field timeZone")
		}
		_, text, _ = strings.Cut(text, " ")
	}
	// The parser would read a second zone from the disk.
	if text == "" || strings.Contains(text, "TZ=") {
		return
	}
	if _, err := cron.ParseStandard(strings.TrimSpace(text)); err != nil {
		schedule.reject("is not a cron schedule", `write five fields, such as "0 3 * * *", or a name such as @daily`)
	}
}
