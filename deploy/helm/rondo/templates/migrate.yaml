{{- /* A forwarder migrates itself, and a deployment of only those has no shop. */}}
{{- $shop := not .Values.forwarders }}
{{- range .Values.workers }}{{ if dig "enabled" true . }}{{ $shop = true }}{{ end }}{{ end }}
{{- if $shop }}
{{- $command := list "rondo" "migrate" }}
{{- $parts := list (include "rondo.part" (dict "root" . "name" "migrate" "command" $command "own" .Values.migrate) | fromJson) }}
{{- range $name, $values := include "rondo.steps" . | fromJson }}
  {{- $ownURL := pick ($values.env | default dict) "RONDO_DATABASE_URL" "RONDO_DATABASE_URL_FILE" }}
  {{- if and $ownURL (pick ($.Values.migrate.env | default dict) "RONDO_DATABASE_URL" "RONDO_DATABASE_URL_FILE") }}
    {{- fail (printf "The Job would migrate the step %s in migrate.env's database. Give the step's as RONDO_%s_DATABASE_URL_FILE." $name (upper $name)) }}
  {{- end }}
  {{- /* A step migrates with its own program and settings, and with the rights that migrate.env gives. */}}
  {{- $step := include "rondo.step" (dict "root" $ "name" $name) | fromJson }}
  {{- $own := merge (dict "image" $step.image) $.Values.migrate }}
  {{- $shared := omit $step.env "RONDO_HTTP_ADDR" "RONDO_SHUTDOWN_TIMEOUT" }}
  {{- $from := dict "root" $ "name" $step.name "command" (append $step.command "migrate") "own" $own "shared" $shared }}
  {{- $parts = append $parts (include "rondo.part" $from | fromJson) }}
{{- end }}
{{- $it := dict "root" . "name" "migrate" "parts" $parts }}
apiVersion: batch/v1
kind: Job
metadata:
  {{- include "rondo.metadata" $it | nindent 2 }}
  annotations:
    helm.sh/hook: pre-install,pre-upgrade
    helm.sh/hook-delete-policy: before-hook-creation # it stays, as its log holds the warnings
spec:
  backoffLimit: 4 # a migration gives way to a long transaction
  template:
    {{- include "rondo.pod" $it | nindent 4 }}
      restartPolicy: Never
      {{- /* Init containers run one after another. */}}
      {{- with initial $parts }}
      initContainers:
        {{- range . }}
        {{- include "rondo.container" . | nindent 8 }}
        {{- end }}
      {{- end }}
      containers:
        {{- include "rondo.container" (last $parts) | nindent 8 }}
{{- end }}
