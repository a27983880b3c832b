apiVersion: v2
name: rondo
description: Rondo's saga workers, steps and console. Kafka and PostgreSQL are your own.
type: application
version: 0.1.0
kubeVersion: ">=1.30.0-0" # for the preStop sleep, as the image has no shell
