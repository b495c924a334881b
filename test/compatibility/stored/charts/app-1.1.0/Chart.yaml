apiVersion: v2
name: app
version: 1.1.0
