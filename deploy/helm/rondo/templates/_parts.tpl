{{/*
A part is one program to run: its name, image, command, env and resources, and for a Deployment its replicas,
readiness path and whether it has a Service. These templates make parts from the values, and return them as JSON.
*/}}

{{/* One part, from root, name, command, own (its values) and optionally shared, which replaces the shared env. */}}
{{- define "rondo.part" -}}
{{- $values := .root.Values -}}
{{- $env := deepCopy (ternary .shared $values.env (hasKey . "shared")) -}}
{{- if not (has .name (list "order" "inventory" "payment")) -}}
  {{- /* Only those serve the API. */ -}}
  {{- $env = omit $env "RONDO_API_TOKEN" "RONDO_API_TOKEN_FILE" "RONDO_API_TOKENS" "RONDO_API_TOKENS_FILE" -}}
{{- end -}}
{{- range $name, $value := .own.env -}}
  {{- $plain := trimSuffix "_FILE" $name -}}
  {{- $env = omit $env $plain (print $plain "_FILE") -}}
{{- end -}}
{{- range $name, $value := .own.env -}}
  {{- $_ := set $env $name $value -}}
{{- end -}}
{{- if or (hasKey $env "RONDO_HTTP_ADDR") (hasKey $env "RONDO_SHUTDOWN_TIMEOUT") -}}
  {{- fail "The chart sets RONDO_HTTP_ADDR and RONDO_SHUTDOWN_TIMEOUT itself. For the second, set drainSeconds." -}}
{{- end -}}
{{- $_ := set $env "RONDO_HTTP_ADDR" ":8080" -}}
{{- $_ := set $env "RONDO_SHUTDOWN_TIMEOUT" (printf "%ds" (int $values.drainSeconds)) -}}
{{- dict
  "name" .name
  "image" (.own.image | default $values.image.name | required "Set image.name.")
  "command" (.own.command | default .command)
  "env" $env
  "resources" (.own.resources | default $values.resources)
  "replicas" (ternary .own.replicas 2 (hasKey .own "replicas"))
  | toJson -}}
{{- end -}}

{{/* The part of one step, from root and name. */}}
{{- define "rondo.step" -}}
{{- $name := print "step-" (replace "_" "-" .name) -}}
{{- $own := get .root.Values.steps .name -}}
{{- $part := include "rondo.part" (dict "root" .root "name" $name "command" (list "step-worker") "own" $own) | fromJson -}}
{{- $_ := set $part.env "RONDO_STEP_NAME" .name -}}
{{- toJson $part -}}
{{- end -}}

{{/* The steps that the chart runs, by name. It fails unless steps and the route name the same ones. */}}
{{- define "rondo.steps" -}}
{{- $route := dig "order" "env" "RONDO_ORDER_ROUTE" .Values.env.RONDO_ORDER_ROUTE .Values.workers | default "" -}}
{{- if not (kindIs "string" $route) -}}
  {{- fail "Write RONDO_ORDER_ROUTE in the values, so that the chart can compare it with steps." -}}
{{- end -}}
{{- $routed := list -}}
{{- range splitList "," $route | compact -}}
  {{- $routed = append $routed (splitList ":" . | first | trim) -}}
{{- end -}}
{{- range without $routed "inventory" "payment" -}}
  {{- if not (hasKey $.Values.steps .) -}}
    {{- fail (printf "RONDO_ORDER_ROUTE has the step %s, and steps does not. Add it, with `external: true` if it runs elsewhere." .) -}}
  {{- end -}}
{{- end -}}
{{- $steps := dict -}}
{{- range $name, $own := .Values.steps -}}
  {{- if not (or (has $name $routed) $own.retiring) -}}
    {{- fail (printf "No order would pass the step %s. Put it on RONDO_ORDER_ROUTE, or give it `retiring: true`." $name) -}}
  {{- end -}}
  {{- if not $route -}}
    {{- fail "The order service remembers its last route. Set RONDO_ORDER_ROUTE to inventory,payment to end the steps." -}}
  {{- end -}}
  {{- if not $own.external -}}
    {{- $_ := set $steps $name $own -}}
  {{- end -}}
{{- end -}}
{{- toJson $steps -}}
{{- end -}}

{{/* Every part that keeps running. */}}
{{- define "rondo.parts" -}}
{{- $parts := list -}}

{{- /* With the brokers down or a consumer paused, the APIs still answer, and rollouts must still go on. */ -}}
{{- $ready := "/readyz?only=database" -}}
{{- range $name, $own := .Values.workers -}}
  {{- if dig "enabled" true $own -}}
    {{- $command := list (print $name "-worker") -}}
    {{- $part := include "rondo.part" (dict "root" $ "name" $name "command" $command "own" $own) | fromJson -}}
    {{- $parts = append $parts (merge $part (dict "ready" $ready "service" (ne $name "notify"))) -}}
  {{- end -}}
{{- end -}}
{{- range $name, $_ := include "rondo.steps" . | fromJson -}}
  {{- $part := include "rondo.step" (dict "root" $ "name" $name) | fromJson -}}
  {{- $parts = append $parts (set $part "ready" $ready) -}}
{{- end -}}

{{- range $name, $own := .Values.forwarders -}}
  {{- $command := list "rondo" "forward" "--name" $name "--reads" (join "," $own.reads) -}}
  {{- with $own.publishes -}}{{- $command = concat $command (list "--publishes" (join "," .)) -}}{{- end -}}
  {{- with $own.fromGroup -}}{{- $command = concat $command (list "--from-group" .) -}}{{- end -}}
  {{- $part := include "rondo.part" (dict "root" $ "name" (print "forward-" (replace "_" "-" $name)) "command" $command "own" $own) | fromJson -}}
  {{- $parts = append $parts (set $part "ready" $ready) -}}
{{- end -}}

{{- if .Values.console.enabled -}}
  {{- $from := dict "root" $ "name" "console" "command" (list "rondo" "console") "own" .Values.console -}}
  {{- $part := include "rondo.part" $from | fromJson -}}
  {{- if not (pick $part.env "RONDO_CONSOLE_TOKEN" "RONDO_CONSOLE_TOKEN_FILE" "RONDO_OIDC_ISSUER") -}}
    {{- fail "The console needs RONDO_OIDC_ISSUER or RONDO_CONSOLE_TOKEN_FILE in console.env. Or set console.enabled to false." -}}
  {{- end -}}
  {{- $parts = append $parts (merge $part (dict "ready" "/healthz" "service" true)) -}}
{{- end -}}

{{- if .Values.reconcile.enabled -}}
  {{- $command := list "rondo" "reconcile" "--every" .Values.reconcile.every -}}
  {{- $part := include "rondo.part" (dict "root" $ "name" "reconcile" "command" $command "own" .Values.reconcile) | fromJson -}}
  {{- $parts = append $parts (mergeOverwrite $part (dict "ready" "/healthz" "replicas" 1)) -}}
{{- end -}}

{{- toJson $parts -}}
{{- end -}}
