{{- range include "rondo.parts" . | fromJsonArray }}
{{- $it := dict "root" $ "name" .name "parts" (list .) }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "rondo.metadata" $it | nindent 2 }}
spec:
  replicas: {{ .replicas }}
  minReadySeconds: 5
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels:
      {{- include "rondo.selector" $it | nindent 6 }}
  template:
    {{- include "rondo.pod" $it | nindent 4 }}
      # The sleep below, the drain, and five seconds to spare.
      terminationGracePeriodSeconds: {{ add 5 $.Values.drainSeconds 5 }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "rondo.selector" $it | nindent 14 }}
      containers:
        {{- include "rondo.container" . | nindent 8 }}
          ports:
            - {name: http, containerPort: 8080}
          # It fails for a stalled handler, and never for an outage, which a restart would not cure.
          livenessProbe:
            httpGet: {port: http, path: /healthz}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {port: http, path: {{ quote .ready }}}
            periodSeconds: 5
            timeoutSeconds: 3
          {{- if .service }}
          # Requests go on arriving until the Service has dropped the pod.
          lifecycle:
            preStop:
              sleep: {seconds: 5}
          {{- end }}
{{- end }}
