{{/* The labels that select a part's pods, from root and name. */}}
{{- define "rondo.selector" -}}
app.kubernetes.io/name: rondo
app.kubernetes.io/instance: {{ .root.Release.Name | quote }}
app.kubernetes.io/component: {{ .name }}
{{- end -}}

{{/* The name and labels of a part's object, from root and name. */}}
{{- define "rondo.metadata" -}}
name: {{ .root.Release.Name }}-{{ .name }}
namespace: {{ .root.Release.Namespace | quote }}
labels:
  {{- include "rondo.selector" . | nindent 2 }}
  app.kubernetes.io/managed-by: {{ .root.Release.Service }}
{{- end -}}

{{/* A pod template without its containers, from root, name and the parts that it runs. It ends inside spec. */}}
{{- define "rondo.pod" -}}
{{- $pod := .root.Values.pod -}}
metadata:
  labels:
    {{- merge (include "rondo.selector" . | fromYaml) $pod.labels | toYaml | nindent 4 }}
  annotations: {{ toJson $pod.annotations }}
spec:
  {{- with $pod.serviceAccountName }}
  serviceAccountName: {{ quote . }}
  {{- end }}
  automountServiceAccountToken: false
  enableServiceLinks: false # they would add variables that start with RONDO_
  nodeSelector: {{ toJson $pod.nodeSelector }}
  tolerations: {{ toJson $pod.tolerations }}
  {{- with .root.Values.image.pullSecrets }}
  imagePullSecrets:
    {{- range . }}
    - name: {{ quote . }}
    {{- end }}
  {{- end }}
  securityContext:
    runAsNonRoot: true
    runAsUser: 65532
    runAsGroup: 65532
    fsGroup: 65532
    seccompProfile: {type: RuntimeDefault}
  volumes:
    - name: tmp
      emptyDir: {}
    {{- range .parts }}
    - name: secrets-{{ .name }}
      projected:
        defaultMode: 288 # 0440
        sources:
          {{- range $name, $value := .env }}
          {{- if and (kindIs "map" $value) (hasSuffix "_FILE" $name) }}
          - secret:
              name: {{ quote $value.secret }}
              items: [{key: {{ quote $value.key }}, path: {{ $name }}}]
          {{- end }}
          {{- end }}
    {{- end }}
{{- end -}}

{{/* A part's container, as an item of a list. */}}
{{- define "rondo.container" -}}
- name: {{ .name }}
  image: {{ quote .image }}
  command: {{ toJson .command }}
  env:
    {{- range $name, $value := .env }}
    - name: {{ quote $name }}
      {{- if not (kindIs "map" $value) }}
      value: {{ ternary $value (toJson $value) (kindIs "string" $value) | quote }}
      {{- else if hasSuffix "_FILE" $name }}
      value: /run/secrets/rondo/{{ $name }}
      {{- else }}
      valueFrom:
        secretKeyRef: {name: {{ quote $value.secret }}, key: {{ quote $value.key }}}
      {{- end }}
    {{- end }}
  resources: {{ toJson .resources }}
  securityContext:
    allowPrivilegeEscalation: false
    readOnlyRootFilesystem: true
    capabilities: {drop: [ALL]}
  volumeMounts:
    - {name: tmp, mountPath: /tmp}
    - {name: secrets-{{ .name }}, mountPath: /run/secrets/rondo, readOnly: true} # no subPath, which would hide a rotation
{{- end -}}
