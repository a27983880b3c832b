{{- range include "rondo.parts" . | fromJsonArray }}
{{- if gt (int .replicas) 1 }}
{{- $it := dict "root" $ "name" .name }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "rondo.metadata" $it | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow # or a database outage would block every node's drain
  selector:
    matchLabels:
      {{- include "rondo.selector" $it | nindent 6 }}
{{- end }}
{{- end }}
