apiVersion: v2
name: heron
description: A small chart whose patch release raises the minimum Helm by accident.
version: 1.4.0
kubeVersion: ">=1.23.0-0"
