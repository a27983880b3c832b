{{- if .Values.prometheus.enabled }}
{{- $metadata := include "rondo.metadata" (dict "root" . "name" "monitoring") | fromYaml }}
{{- $metadata = merge $metadata (dict "labels" .Values.prometheus.labels) }}
# Pods and not Services, since a worker that is not ready has the most to tell.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  selector:
    matchLabels:
      app.kubernetes.io/name: rondo
      app.kubernetes.io/instance: {{ quote .Release.Name }}
    matchExpressions:
      - {key: app.kubernetes.io/component, operator: NotIn, values: [console, migrate]}
  podMetricsEndpoints:
    - {port: http, interval: 15s}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  {{- .Files.Get "alerts.yml" | nindent 2 }}
{{- end }}
