{{- range include "rondo.parts" . | fromJsonArray }}
{{- if .service }}
{{- $it := dict "root" $ "name" .name }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "rondo.metadata" $it | nindent 2 }}
spec:
  selector:
    {{- include "rondo.selector" $it | nindent 4 }}
  ports:
    - {name: http, port: 8080, targetPort: http}
{{- end }}
{{- end }}
