apiVersion: v2
name: snapshot-controller
version: 5.2.0
