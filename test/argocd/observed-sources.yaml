# Random sources, each with the objects that a real Argo CD made of it, or its refusal. See sources/case.ts.
# Written by random-sources.long.test.ts with STOWAGE_RECORD=1. Do not edit.
argocd: 3.5.1
cases:
  - traits:
      - 'template: Go'
      - 'generator: a merge in a matrix'
      - 'generator: folders'
      - 'folders: a class'
      - selected by path.segments.2, in Go
      - 'post selector: DoesNotExist'
      - 'generator: merge'
      - 'generator: list'
      - 'list: elementsYaml'
      - selected by isOn, in Go
      - 'post selector: matchLabels'
      - 'override: nested'
      - selected by values.size, in Go
      - 'post selector: NotIn'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/[^t]*/[a-z]?'}], values: {at: '{{ .path.basename }}'}}, selector: {matchExpressions: [{key: path.segments.2, operator: DoesNotExist}]}}, {merge: {mergeKeys: [team], generators: [{list: {elements: [], elementsYaml: '[{"team":"red","values":{"size":"0Gi"},"zones":["red","all"],"count":0,"isOn":false},{"team":"blue","values":{"size":"1Gi"},"zones":["blue","all"],"count":10000000,"isOn":true}]'}, selector: {matchLabels: {isOn: 'true'}}}, {list: {elements: [{team: red, values: {size: merged}}, {team: unmatched}]}}]}, selector: {matchExpressions: [{key: values.size, operator: NotIn, values: [merged]}]}}]}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}-{{ .team }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .team }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }} {{ .values.size }} {{ index . "zones" 0 }} {{ .count }} {{ .isOn }} {{ .values.size }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"db blue db prod [SELF envs prod db] SELF/envs/prod/db 1Gi blue 1e+07 true 1Gi"},"name":"SELF-db-blue","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'chart: an ignored template'
      - 'valueFiles: from the top'
      - 'valueFiles: a glob'
      - 'valueFiles: absent'
      - 'helm: values'
      - 'helm: skipCrds'
      - 'helm: ignoreMissingValueFiles'
      - 'values file: a repeated key'
      - 'twist: a path with dots and slashes'
      - 'sources: one'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/.helmignore: |
        extra.yaml
      app/templates/extra.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
      values/top.yaml: |
        a: file0
      values/a.yaml: |
        a: first
        a: file1
    spec:
      sources: [{repoURL: REPO, path: ./SELF/../SELF/app/, helm: {values: "a: inline\nmap: { w: 1 }\n", skipCrds: true, valueFiles: [/SELF/values/top.yaml, ../values/*.yaml, absent.yaml], ignoreMissingValueFiles: true}}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"inline\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"w\":1,\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'template: Go'
      - 'generator: a merge in a matrix'
      - 'generator: clusters'
      - 'cluster selector: matchLabels'
      - 'generator: merge'
      - 'generator: list'
      - 'list: elementsYaml'
      - 'override: dotted'
      - selected by nameNormalized, in Go
      - 'post selector: Exists'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{clusters: {selector: {matchLabels: {zone: north}}, values: {of: '{{ .name }}'}}}, {merge: {mergeKeys: [team], generators: [{list: {elements: [], elementsYaml: '[{"team":"red","values":{"size":"0Gi"},"zones":["red","all"],"count":0,"isOn":false},{"team":"blue","values":{"size":"1Gi"},"zones":["blue","all"],"count":10000000,"isOn":true}]'}}, {list: {elements: [{team: red, values.size: merged}, {team: unmatched}]}}]}}]}, selector: {matchExpressions: [{key: nameNormalized, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{ .nameNormalized }}-{{ .team }}', annotations: {parameters: '{{ .nameNormalized }} {{ .team }} {{ .metadata.labels.tier }} {{ .values.of }} {{ .values.size }} {{ index . "zones" 0 }} {{ .count }} {{ .isOn }} {{ .values.size }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"oslo blue prod oslo 1Gi blue 1e+07 true 1Gi"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-oslo-blue","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"oslo red prod oslo 0Gi red 0 false 0Gi"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-oslo-red","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'template: Go'
      - 'generator: a merge in a matrix'
      - 'generator: folders'
      - 'folders: two levels'
      - selected by values.at, in Go
      - 'post selector: Exists'
      - 'generator: merge'
      - 'generator: list'
      - 'override: nested'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/*/*}], values: {at: '{{ .path.basename }}'}}, selector: {matchExpressions: [{key: values.at, operator: Exists}]}}, {merge: {mergeKeys: [team], generators: [{list: {elements: [{team: red, values: {size: 0Gi}, zones: [red, all], count: 0, isOn: false}, {team: blue, values: {size: 1Gi}, zones: [blue, all], count: 10000000, isOn: true}]}}, {list: {elements: [{team: red, values: {size: merged}}, {team: unmatched}]}}]}}]}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}-{{ .team }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .team }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }} {{ .values.size }} {{ index . "zones" 0 }} {{ .count }} {{ .isOn }} {{ .values.size }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"cache blue cache test [SELF envs test cache] SELF/envs/test/cache 1Gi blue 1e+07 true 1Gi"},"name":"SELF-cache-blue","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"cache red cache test [SELF envs test cache] SELF/envs/test/cache merged red 0 false merged"},"name":"SELF-cache-red","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"db blue db prod [SELF envs prod db] SELF/envs/prod/db 1Gi blue 1e+07 true 1Gi"},"name":"SELF-db-blue","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"db red db prod [SELF envs prod db] SELF/envs/prod/db merged red 0 false merged"},"name":"SELF-db-red","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"web-1 blue Web_1 prod [SELF envs prod Web_1] SELF/envs/prod/Web_1 1Gi blue 1e+07 true 1Gi"},"name":"SELF-web-1-blue","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"web-1 red Web_1 prod [SELF envs prod Web_1] SELF/envs/prod/Web_1 merged red 0 false merged"},"name":"SELF-web-1-red","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'template: plain'
      - 'generator: matrix'
      - 'generator: configs'
      - 'config: a missing key'
      - 'configs: a star'
      - selected by disk.tags.0
      - 'post selector: NotIn'
      - 'generator: clusters'
      - 'cluster selector: Exists'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        site: b
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/*/config.yaml}]}, selector: {matchExpressions: [{key: disk.tags.0, operator: NotIn, values: [fast]}]}}, {clusters: {selector: {matchExpressions: [{key: tier, operator: Exists}]}, values: {of: '{{name}}'}}}]}}]
      template: {metadata: {name: 'SELF-{{site}}-{{nameNormalized}}', annotations: {parameters: '{{site}} {{nameNormalized}} {{disk.size}} {{disk.tags.0}} {{path.filename}} {{metadata.labels.tier}} {{values.of}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"b oslo {{disk.size}} {{disk.tags.0}} config.yaml prod oslo"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-b-oslo","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"b rome-2 {{disk.size}} {{disk.tags.0}} config.yaml test Rome_2"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-b-rome-2","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'template: plain'
      - 'generator: merge'
      - 'generator: configs'
      - 'config: a map'
      - 'configs: a star'
      - 'configs: pathParamPrefix'
      - 'override: dotted'
      - selected by config.path.filename
      - 'post selector: Exists'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        site: b
        disk: { size: 1.50, tags: [slow, no] }
    spec:
      goTemplate: false
      generators: [{merge: {mergeKeys: [site], generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/*/config.yaml}], pathParamPrefix: config}}, {list: {elements: [{site: a, values.size: merged}, {site: unmatched}]}}]}, selector: {matchExpressions: [{key: config.path.filename, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{site}}', annotations: {parameters: '{{site}} {{disk.size}} {{disk.tags.0}} {{config.path.filename}} {{values.size}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"a 10 fast config.yaml merged"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-a","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"b 1.5 slow config.yaml {{values.size}}"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-b","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'file: sub/deep/h.yaml'
      - 'file: .dot/j.yaml'
      - 'file: sub/i.json'
      - 'file: c.json'
      - 'document: the mark that skips it'
      - 'document: an end marker'
      - 'JSON: broken'
      - 'recurse: on'
      - 'exclude: {a.yaml,*.json}'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/deep/h.yaml: |
        # +argocd:skip-file-rendering
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
        ...
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2-second }
        data: { a: b }
      app/sub/i.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-3"}'
      app/c.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-4"}}'
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true, exclude: '{a.yaml,*.json}'}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-2"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-2-second"}}'
  - traits:
      - 'file: f.txt'
      - 'file: .e.yaml'
      - 'file: D.YAML'
      - 'document: a sequence'
      - 'document: an anchor'
      - 'link: to a folder, named like a file'
      - 'recurse: on'
      - 'include: sub'
      - 'twist: recurse'
    kind: Application
    files:
      app/a.yaml: |
        - a
        - b
      app/f.txt: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/.e.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2, labels: &shared { c: d } }
        data: { <<: *shared, a: b }
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3, labels: &shared { c: d } }
        data: { <<: *shared, a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../shared}
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b","c":"d"},"kind":"ConfigMap","metadata":{"labels":{"c":"d"},"name":"file-2"}}'
  - traits:
      - 'template: plain'
      - 'generator: merge'
      - 'generator: folders'
      - 'folders: a link'
      - 'folders: a class'
      - 'override: dotted'
      - selected by path.basenameNormalized
      - 'post selector: In'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
      envs/prod/link: {link: db}
    spec:
      goTemplate: false
      generators: [{merge: {mergeKeys: [path.basenameNormalized], generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/[^t]*/[a-z]?'}], values: {at: '{{path.basename}}'}}}, {list: {elements: [{path.basenameNormalized: db, values.size: merged}, {path.basenameNormalized: unmatched}]}}]}, selector: {matchExpressions: [{key: path.basenameNormalized, operator: In, values: [db, other]}]}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}} {{values.size}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"db db prod SELF/envs/prod/db merged"},"name":"SELF-db","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'template: plain'
      - 'generator: configs'
      - 'config: a map'
      - 'configs: two stars'
      - 'configs: pathParamPrefix'
      - selected by site
      - 'post selector: matchLabels'
      - 'set: missingkey=zero'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        site: b
        disk: { size: 1.50, tags: [slow, no] }
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/**/*.yaml}], pathParamPrefix: config}, selector: {matchLabels: {site: a}}}]
      template: {metadata: {name: 'SELF-{{site}}', annotations: {parameters: '{{site}} {{disk.size}} {{disk.tags.0}} {{config.path.filename}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=zero]
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"a 10 fast config.yaml"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-a","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'valueFiles: a glob'
      - 'valueFiles: from the top'
      - 'valueFiles: with a variable'
      - 'helm: values of two documents'
      - 'helm: namespace'
      - 'values file: a dependency turned off'
      - 'values file: an anchor'
      - 'twist: a path that is a link'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/a.yaml: |
        echo: { enabled: false }
      values/top.yaml: |
        b: &shared { x: file1 }
        map: { <<: *shared }
      app/SELF.yaml: |
        a: file2
      link: {link: app}
    spec:
      source: {repoURL: REPO, path: SELF/link, helm: {values: "a: first\n---\nb: second\n", namespace: other, valueFiles: [../values/*.yaml, /SELF/values/top.yaml, $ARGOCD_APP_NAMESPACE.yaml]}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"other 1.0.0","values":"{\"a\":\"first\",\"b\":\"second\",\"echo\":{\"enabled\":false},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":\"file1\",\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'file: .dot/j.yaml'
      - 'file: D.YAML'
      - 'file: b.yml'
      - 'file: .e.yaml'
      - 'document: an end marker'
      - 'document: a byte order mark'
      - 'link: to a link'
      - 'sources: one'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
        ...
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0-second }
        data: { a: b }
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      app/b.yml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
      app/.e.yaml: "\uFEFFapiVersion: v1\nkind: ConfigMap\nmetadata: { name: file-4 }\ndata: { a: b }\n"
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../hop}
      hop: {link: shared/linked.yaml}
    spec:
      sources: [{repoURL: REPO, path: SELF/app}]
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0-second"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-3"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-4"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"linked"}}'
  - traits:
      - 'file: sub/deep/h.yaml'
      - 'file: .dot/j.yaml'
      - 'file: D.YAML'
      - 'file: sub/i.json'
      - 'document: Windows line ends'
      - 'link: to a file'
      - 'recurse: on'
      - 'include: sub/*'
    kind: Application
    files:
      app/a.yaml: "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: { name: file-0 }\r\ndata: { a: b }\r\n---\r\napiVersion: v1\r\nkind: ConfigMap\r\nmetadata: { name: file-0-second }\r\ndata: { a: b }\r\n"
      app/sub/deep/h.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
      app/sub/i.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-4"}}'
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../shared/linked.yaml}
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true, include: sub/*}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-1"}}'
      - '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-4"}}'
  - traits:
      - 'chart: a linked template'
      - 'valueFiles: a glob'
      - 'parameter: forceString for a key that another sets'
      - 'parameter: a key below a scalar'
      - 'helm: skipCrds'
      - 'helm: namespace'
      - 'helm: ignoreMissingValueFiles'
      - 'values file: an anchor'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/link.yaml: {link: ../linked}
      app/linked: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      values/a.yaml: |
        b: &shared { x: file0 }
        map: { <<: *shared }
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: a, value: '5', forceString: true}, {name: a.b, value: x}], skipCrds: true, namespace: other, valueFiles: [../values/*.yaml], ignoreMissingValueFiles: true}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"linked"}}'
      - '{"apiVersion":"v1","data":{"at":"other 1.0.0","values":"{\"a\":\"5\",\"b\":{\"x\":\"file0\"},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":\"file0\",\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'file: sub/i.json'
      - 'file: b.yml'
      - 'file: k.yaml'
      - 'file: D.YAML'
      - 'document: a sequence'
      - 'document: a ConfigMapList'
      - 'recurse: on'
      - 'twist: a path with dots and slashes'
    kind: Application
    files:
      app/a.yaml: |
        - a
        - b
      app/sub/i.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1"}}'
      app/b.yml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      app/k.yaml: |
        apiVersion: v1
        kind: ConfigMapList
        items: [{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-3-item"}}]
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-4 }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: ./SELF/../SELF/app/, directory: {recurse: true}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-2"}}'
      - '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1"}}'
      - '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-3-item"}}'
  - traits:
      - 'file: sub/deep/h.yaml'
      - 'file: D.YAML'
      - 'file: .e.yaml'
      - 'document: an empty List'
      - 'document: broken, and like a manifest'
      - 'link: to nothing'
      - 'twist: empty Helm settings'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: List
        items: []
      app/sub/deep/h.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
          broken: [
      app/D.YAML: |
        apiVersion: v1
        kind: List
        items: []
      app/.e.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
      app/link.yaml: {link: absent.yaml}
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-3"}}'
  - traits:
      - 'valueFiles: the chart''s own'
      - 'valueFiles: in the chart'
      - 'valueFiles: above the chart'
      - 'parameter: forceString'
      - 'helm: skipCrds'
      - 'values file: a scalar over a map'
      - 'twist: empty Kustomize settings'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/own.yaml: |
        a: file1
      values/above.yaml: |
        map: file2
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: c, value: 'true', forceString: true}], skipCrds: true, valueFiles: [values.yaml, own.yaml, ../values/above.yaml]}, kustomize: {}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"file1\",\"c\":\"true\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":\"file2\"}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'chart: a template that prints nothing'
      - 'valueFiles: in the chart'
      - 'valueFiles: the chart''s own'
      - 'valueFiles: a glob'
      - 'fileParameters: present'
      - 'values file: a dependency turned off'
      - 'sources: one'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/none.yaml: |
        {{ if .Values.absent }}a{{ end }}
        # Nothing.
      app/own.yaml: |
        echo: { enabled: false }
      values/a.yaml: |
        a: file2
    spec:
      sources: [{repoURL: REPO, path: SELF/app, helm: {valueFiles: [own.yaml, values.yaml, ../values/*.yaml], fileParameters: [{name: a, path: values.yaml}]}}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"a: chart\\nmap: { x: 1, z: 2 }\\nlist: [{ name: one, size: 1 }, { name: two }]\\n\",\"echo\":{\"enabled\":false},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'file: b.yml'
      - 'file: D.YAML'
      - 'document: no apiVersion'
      - 'link: to a file'
      - 'recurse: on'
      - 'exclude: [a-c].*'
      - 'twist: a path with dots and slashes'
    kind: Application
    files:
      app/a.yaml: |
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/b.yml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../shared/linked.yaml}
    spec:
      source: {repoURL: REPO, path: ./SELF/../SELF/app/, directory: {recurse: true, exclude: '[a-c].*'}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"linked"}}'
  - traits:
      - 'dependency: beside the chart'
      - 'chart: a linked template'
      - 'valueFiles: from the top'
      - 'parameter: forceString'
      - 'parameter: a key below a scalar'
      - 'parameter: forceString for a key that another sets'
      - 'twist: an override for Helm'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: 1.0.0, repository: "file://../echo" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/link.yaml: {link: ../linked}
      app/linked: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      echo/Chart.yaml: |
        apiVersion: v2
        name: echo
        version: 1.0.0
      echo/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      echo/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/top.yaml: |
        a: file0
      app/.argocd-source.yaml: |
        helm: { parameters: [{ name: a, value: override }] }
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: c, value: 'true', forceString: true}, {name: a.b, value: x}, {name: a, value: '5', forceString: true}], valueFiles: [/SELF/values/top.yaml]}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"linked"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"chart\",\"global\":{},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"override\",\"echo\":{\"a\":\"chart\",\"global\":{},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'template: plain'
      - 'generator: configs'
      - 'config: a list'
      - 'configs: an exclusion'
      - 'configs: pathParamPrefix'
      - selected by disk.tags.0
      - 'post selector: NotIn'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        - { site: b, disk: { size: 1, tags: [slow] } }
        - { site: c, disk: { size: null, tags: [fast] } }
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/*}, {path: SELF/sites/a/*, exclude: true}], pathParamPrefix: config}, selector: {matchExpressions: [{key: disk.tags.0, operator: NotIn, values: [fast]}]}}]
      template: {metadata: {name: 'SELF-{{site}}', annotations: {parameters: '{{site}} {{disk.size}} {{disk.tags.0}} {{config.path.filename}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"b 1 slow config.yaml"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-b","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'file: sub/g.yaml'
      - 'file: sub/i.json'
      - 'document: none at all'
      - 'recurse: on'
      - 'include: [a-c].*'
      - 'twist: an override for another Application'
      - 'sources: a second with the same object'
    kind: Application
    files:
      app/a.yaml: ''
      app/sub/g.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/sub/i.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-2"}}'
      app/.argocd-source-other.yaml: |
        kustomize: { nameSuffix: -override }
      second/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: second }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, directory: {recurse: true, include: '[a-c].*'}}, {repoURL: REPO, path: SELF/second}]
    outcome:
      - '{"apiVersion":"v1","data":{"a":"second"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'template: Go'
      - 'generator: merge'
      - 'generator: clusters'
      - 'cluster selector: NotIn'
      - 'override: nested'
      - selected by metadata.labels.tier, in Go
      - 'post selector: Exists'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{merge: {mergeKeys: [nameNormalized], generators: [{clusters: {selector: {matchExpressions: [{key: tier, operator: NotIn, values: [prod]}]}, values: {of: '{{ .name }}'}}}, {list: {elements: [{nameNormalized: oslo, values: {size: merged}}, {nameNormalized: unmatched}]}}]}, selector: {matchExpressions: [{key: metadata.labels.tier, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{ .nameNormalized }}', annotations: {parameters: '{{ .nameNormalized }} {{ .metadata.labels.tier }} {{ .values.of }} {{ .values.size }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"rome-2 test Rome_2 <no value>"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-rome-2","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'template: plain'
      - 'generator: a matrix that passes a parameter on'
      - 'folders: a link'
      - 'folders: two stars'
      - selected by values.at
      - 'post selector: NotIn'
      - 'set: missingkey=zero'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
      envs/prod/link: {link: db}
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{list: {elements: [{stage: prod}, {stage: test}]}}, {git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/{{stage}}/*'}], values: {at: '{{path.basename}}', stage: '{{stage}}', both: '{{stage}}-{{path.basename}}'}}}]}, selector: {matchExpressions: [{key: values.at, operator: NotIn, values: [db]}]}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}} {{values.stage}} {{values.both}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=zero]
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"cache cache test SELF/envs/test/cache test test-cache"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-cache","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"web-1 Web_1 prod SELF/envs/prod/Web_1 prod prod-Web_1"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-web-1","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'file: D.YAML'
      - 'file: b.yml'
      - 'file: .e.yaml'
      - 'document: a List'
      - 'document: an anchor'
      - 'document: empty ones around it'
      - 'exclude: ./a.yaml'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: List
        items: [{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-0-item"}}]
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1, labels: &shared { c: d } }
        data: { <<: *shared, a: b }
      app/b.yml: |
        ---
        # Nothing.
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
        ---
      app/.e.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {exclude: ./a.yaml}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-2"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-3"}}'
      - '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-0-item"}}'
  - traits:
      - 'chart: a template that prints nothing'
      - 'chart: a schema'
      - 'valueFiles: the chart''s own'
      - 'valueFiles: a glob'
      - 'helm: namespace'
      - 'values file: a dependency turned off'
      - 'twist: an override for another Application'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/none.yaml: |
        {{ if .Values.absent }}a{{ end }}
        # Nothing.
      app/values.schema.json: '{ "properties": { "a": { "const": "chart" } } }'
      values/a.yaml: |
        echo: { enabled: false }
      app/.argocd-source-other.yaml: |
        kustomize: { nameSuffix: -override }
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {namespace: other, valueFiles: [values.yaml, ../values/*.yaml]}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"other 1.0.0","values":"{\"a\":\"chart\",\"echo\":{\"enabled\":false},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'file: sub/i.json'
      - 'file: .dot/j.yaml'
      - 'file: c.json'
      - 'file: .e.yaml'
      - 'JSON: two objects'
      - 'document: empty ones around it'
      - 'exclude: ./a.yaml'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/i.json: |-
        {"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1"}}
        {"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1-second"}}
      app/.dot/j.yaml: |
        ---
        # Nothing.
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
        ---
      app/c.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-3"}}'
      app/.e.yaml: |
        ---
        # Nothing.
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-4 }
        data: { a: b }
        ---
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {exclude: ./a.yaml}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-4"}}'
      - '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-3"}}'
  - traits:
      - 'template: plain'
      - 'generator: clusters'
      - 'cluster selector: Exists'
      - selected by values.of
      - 'post selector: Exists'
      - 'set: templatePatch'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: false
      generators: [{clusters: {selector: {matchExpressions: [{key: zone, operator: Exists}]}, values: {of: '{{name}}'}}, selector: {matchExpressions: [{key: values.of, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{nameNormalized}}', annotations: {parameters: '{{nameNormalized}} {{metadata.labels.tier}} {{values.of}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      templatePatch: 'spec: { project: other, info: [{ name: key, value: "{{nameNormalized}}" }] }'
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"oslo prod oslo"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-oslo","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"info":[{"name":"key","value":"oslo"}],"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'file: D.YAML'
      - 'file: k.yaml'
      - 'file: .dot/j.yaml'
      - 'document: the same object twice'
      - 'document: none at all'
      - 'twist: a chart below the folder'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: last }
      app/k.yaml: ''
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
      app/sub/Chart.yaml: |
        apiVersion: v2
        name: found
        version: 1.0.0
      app/sub/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/sub/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'file: .e.yaml'
      - 'document: a repeated key'
      - 'link: to a folder'
      - 'recurse: on'
      - 'exclude: **/*.yaml'
      - 'sources: a second with the same object'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
        data: { a: last }
      app/.e.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link: {link: ../shared}
      second/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: second }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, directory: {recurse: true, exclude: '**/*.yaml'}}, {repoURL: REPO, path: SELF/second}]
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-1"}}'
      - '{"apiVersion":"v1","data":{"a":"second"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'file: sub/deep/h.yaml'
      - 'link: to a folder'
      - 'recurse: on'
      - 'include: {a.yaml,*.json}'
      - 'twist: recurse'
      - 'sources: a second with the same object'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/deep/h.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link: {link: ../shared}
      second/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: second }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, directory: {recurse: true}}, {repoURL: REPO, path: SELF/second}]
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-1"}}'
      - '{"apiVersion":"v1","data":{"a":"second"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'kustomization: images'
      - 'kustomization: a generator'
      - 'resource: a link to a folder'
      - 'kustomize: nameSuffix'
      - 'kustomize: namespace'
      - 'kustomization: yml'
    kind: Application
    files:
      app/kustomization.yml: |
        resources: [../base, link]
        images: [{ name: web, newName: mirror/web, newTag: "2" }]
        configMapGenerator: [{ name: made, envs: [a.env] }]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      app/link: {link: ../more}
      more/kustomization.yaml: |
        resources: [a.yaml]
      more/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: more }
        data: { a: b }
      app/a.env: |
        A=1
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {nameSuffix: -app, namespace: app}}
    outcome:
      - '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web-app","namespace":"app"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"base-app"}}],"image":"mirror/web:2","name":"web"}]}}}}'
      - '{"apiVersion":"v1","data":{"A":"1"},"kind":"ConfigMap","metadata":{"name":"made-app-89g4tffbfk","namespace":"app"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"base-app","namespace":"app"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"more-app","namespace":"app"}}'
  - traits:
      - 'valueFiles: from the top'
      - 'valueFiles: with a variable'
      - 'parameter: a number'
      - 'parameter: an escaped dot'
      - 'helm: ignoreMissingValueFiles'
      - 'values file: a nested key'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/top.yaml: |
        map: { x: file0 }
      app/SELF.yaml: |
        a: file1
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: map.x, value: '007'}, {name: map.example\.com/key, value: x}], valueFiles: [/SELF/values/top.yaml, $ARGOCD_APP_NAMESPACE.yaml], ignoreMissingValueFiles: true}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"file1\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"example.com/key\":\"x\",\"x\":\"007\",\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'template: plain'
      - 'generator: merge'
      - 'generator: list'
      - 'list: elementsYaml'
      - 'override: dotted'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: false
      generators: [{merge: {mergeKeys: [team], generators: [{list: {elements: [], elementsYaml: '[{"team":"red","values":{"size":"0Gi"}},{"team":"blue","values":{"size":"1Gi"}}]'}}, {list: {elements: [{team: red, values.size: merged}, {team: unmatched}]}}], template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}}]
      template: {metadata: {name: 'SELF-{{team}}', annotations: {parameters: '{{team}} {{values.size}} {{values.size}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"blue {{values.size}} {{values.size}}"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"labels":{"from":"generator"},"name":"SELF-blue","namespace":"argocd"},"spec":{"destination":{"namespace":"other","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO","targetRevision":"main"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"red merged merged"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"labels":{"from":"generator"},"name":"SELF-red","namespace":"argocd"},"spec":{"destination":{"namespace":"other","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO","targetRevision":"main"}}}'
  - traits:
      - 'template: Go'
      - 'generator: folders'
      - 'folders: a class'
      - selected by path.path, in Go
      - 'post selector: Exists'
      - 'set: missingkey=zero'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/[^t]*/[a-z]?'}], values: {at: '{{ .path.basename }}'}}, selector: {matchExpressions: [{key: path.path, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=zero]
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"db db prod [SELF envs prod db] SELF/envs/prod/db"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-db","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'chart: a template that prints nothing'
      - 'parameter: an index'
      - 'parameter: a boolean'
      - 'parameter: text'
      - 'helm: namespace'
      - 'twist: a kustomization in the folder'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/none.yaml: |
        {{ if .Values.absent }}a{{ end }}
        # Nothing.
      app/extra.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
      app/kustomization.yaml: |
        resources: [extra.yaml]
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: 'list[1].size', value: '5'}, {name: b, value: 'true'}, {name: a, value: parameter}], namespace: other}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"other 1.0.0","values":"{\"a\":\"parameter\",\"b\":true,\"list\":[null,{\"size\":5}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'kustomization: patches'
      - 'kustomization: namePrefix'
      - 'resource: a link to a folder'
      - 'kustomize: namePrefix'
      - 'kustomize: an image name'
      - 'kustomize: nameSuffix'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base, link]
        patches: [{"target":{"kind":"ConfigMap"},"patch":"[{ \"op\": \"add\", \"path\": \"/data/patched\", \"value\": \"own\" }]"}]
        namePrefix: own-
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      app/link: {link: ../more}
      more/kustomization.yaml: |
        resources: [a.yaml]
      more/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: more }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {namePrefix: app-, images: [web=other/web], nameSuffix: -app}}
    outcome:
      - '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"app-web-app"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"app-base-app"}}],"image":"other/web:1","name":"web"}]}}}}'
      - '{"apiVersion":"v1","data":{"a":"b","patched":"own"},"kind":"ConfigMap","metadata":{"name":"app-base-app"}}'
      - '{"apiVersion":"v1","data":{"a":"b","patched":"own"},"kind":"ConfigMap","metadata":{"name":"app-more-app"}}'
  - traits:
      - 'valueFiles: the chart''s own'
      - 'helm: broken values'
      - 'helm: valuesObject'
      - 'helm: ignoreMissingValueFiles'
      - 'fileParameters: present'
      - 'sources: one'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, helm: {values: 'a: [', valuesObject: {a: object, list: [{name: object}], big: 12345678}, valueFiles: [values.yaml], ignoreMissingValueFiles: true, fileParameters: [{name: a, path: values.yaml}]}}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"a: chart\\nmap: { x: 1, z: 2 }\\nlist: [{ name: one, size: 1 }, { name: two }]\\n\",\"big\":12345678,\"list\":[{\"name\":\"object\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'dependency: with a condition'
      - 'valueFiles: a glob'
      - 'parameter: a boolean'
      - 'parameter: an escaped dot'
      - 'values file: a null'
      - 'sources: a second with the same object'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: "1.1.0", repository: "CHARTS", condition: echo.enabled }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/a.yaml: |
        map: { z: null }
        a: null
      second/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: second }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, helm: {parameters: [{name: b, value: 'true'}, {name: map.example\.com/key, value: x}], valueFiles: [../values/*.yaml]}}, {repoURL: REPO, path: SELF/second}]
    outcome:
      - '{"apiVersion":"v1","data":{"a":"second"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"b\":true,\"echo\":{\"a\":\"chart\",\"global\":{},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"example.com/key\":\"x\",\"x\":1}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.1.0","values":"{\"a\":\"chart\",\"global\":{},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'template: Go'
      - 'generator: a matrix that passes a parameter on'
      - 'folders: an exclusion'
      - selected by values.stage, in Go
      - 'post selector: matchLabels'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{list: {elements: [{stage: prod}, {stage: test}]}}, {git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/{{ .stage }}/*'}], values: {at: '{{ .path.basename }}', stage: '{{ .stage }}', both: '{{ .stage }}-{{ .path.basename }}'}}}]}, selector: {matchLabels: {values.stage: prod}}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }} {{ .values.stage }} {{ .values.both }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"db db prod [SELF envs prod db] SELF/envs/prod/db prod <no value>-db"},"name":"SELF-db","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"web-1 Web_1 prod [SELF envs prod Web_1] SELF/envs/prod/Web_1 prod <no value>-Web_1"},"name":"SELF-web-1","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'file: sub/deep/h.yaml'
      - 'file: f.txt'
      - 'file: .dot/j.yaml'
      - 'document: none at all'
      - 'document: a comment after the separator'
      - 'recurse: on'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/deep/h.yaml: ''
      app/f.txt: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
        --- # Next.
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3-second }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-3"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-3-second"}}'
  - traits:
      - 'template: plain'
      - 'generator: configs'
      - 'config: two documents'
      - 'configs: a folder'
      - 'configs: pathParamPrefix'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        site: b
        disk: { size: 20000000, tags: [slow] }
        ---
        site: c
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/b}], pathParamPrefix: config}}]
      template: {metadata: {name: 'SELF-{{site}}', annotations: {parameters: '{{site}} {{disk.size}} {{disk.tags.0}} {{config.path.filename}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"b 2e+07 slow config.yaml"},"name":"SELF-b","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'template: plain'
      - 'generator: list'
      - selected by team
      - 'post selector: Exists'
      - 'set: preserveResourcesOnDeletion'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: false
      generators: [{list: {elements: [{team: red, values: {size: 0Gi}}, {team: blue, values: {size: 1Gi}}], template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}, selector: {matchExpressions: [{key: team, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{team}}', annotations: {parameters: '{{team}} {{values.size}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"blue 1Gi"},"labels":{"from":"generator"},"name":"SELF-blue","namespace":"argocd"},"spec":{"destination":{"namespace":"other","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO","targetRevision":"main"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"red 0Gi"},"labels":{"from":"generator"},"name":"SELF-red","namespace":"argocd"},"spec":{"destination":{"namespace":"other","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO","targetRevision":"main"}}}'
  - traits:
      - 'template: plain'
      - 'generator: list'
      - selected by values.size
      - 'post selector: NotIn'
      - 'set: preserveResourcesOnDeletion'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: false
      generators: [{list: {elements: [{team: red, values: {size: 0Gi}}, {team: blue, values: {size: 1Gi}}], template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}, selector: {matchExpressions: [{key: values.size, operator: NotIn, values: [1Gi]}]}}]
      template: {metadata: {name: 'SELF-{{team}}', annotations: {parameters: '{{team}} {{values.size}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"red 0Gi"},"labels":{"from":"generator"},"name":"SELF-red","namespace":"argocd"},"spec":{"destination":{"namespace":"other","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO","targetRevision":"main"}}}'
  - traits:
      - 'chart: an ignored template'
      - 'parameter: an index in a dependency'
      - 'parameter: a variable'
      - 'parameter: a list in braces'
      - 'helm: skipCrds'
      - 'helm: releaseName'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/.helmignore: |
        extra.yaml
      app/templates/extra.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: 'echo.list[0].size', value: '5'}, {name: d, value: '$ARGOCD_APP_NAME in ${ARGOCD_APP_NAMESPACE}, $UNSET$$'}, {name: list, value: '{x,y}'}], skipCrds: true, releaseName: named}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"chart\",\"d\":\"SELF in SELF, $\",\"echo\":{\"list\":[{\"size\":5}]},\"list\":[\"x\",\"y\"],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"named-app"}}'
  - traits:
      - 'chart: crds'
      - 'valueFiles: in the chart'
      - 'valueFiles: with a variable'
      - 'parameter: forceString for a key that another sets'
      - 'helm: releaseName'
      - 'values file: empty'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/crds/a.yaml: |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: { name: as.example.com }
      app/own.yaml: |
        a: file0
      app/SELF.yaml: ''
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: a, value: '5', forceString: true}], releaseName: named, valueFiles: [own.yaml, $ARGOCD_APP_NAMESPACE.yaml]}}
    outcome:
      - '{"apiVersion":"apiextensions.k8s.io/v1","kind":"CustomResourceDefinition","metadata":{"name":"as.example.com"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"5\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"named-app"}}'
  - traits:
      - 'dependency: from a repository'
      - 'valueFiles: with a variable'
      - 'valueFiles: from the top'
      - 'valueFiles: the chart''s own'
      - 'parameter: a comma'
      - 'values file: a repeated key'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: "1.0.0", repository: "CHARTS" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/SELF.yaml: |
        a: first
        a: file0
      values/top.yaml: |
        a: file1
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: c, value: 'x,y'}], valueFiles: [$ARGOCD_APP_NAMESPACE.yaml, /SELF/values/top.yaml, values.yaml]}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"chart\",\"c\":\"x,y\",\"echo\":{\"a\":\"chart\",\"global\":{},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"chart\",\"global\":{},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'template: Go'
      - 'generator: folders'
      - 'folders: an exclusion'
      - selected by path.segments, in Go
      - 'post selector: Exists'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/test/*, exclude: true}, {path: SELF/envs/*/*}], values: {at: '{{ .path.basename }}'}}, selector: {matchExpressions: [{key: path.segments, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"db db prod [SELF envs prod db] SELF/envs/prod/db"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-db","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"web-1 Web_1 prod [SELF envs prod Web_1] SELF/envs/prod/Web_1"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-web-1","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'file: sub/i.json'
      - 'file: .e.yaml'
      - 'file: .dot/j.yaml'
      - 'document: a sequence'
      - 'document: values after an object'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/i.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1"}}'
      app/.e.yaml: |
        - a
        - b
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
        ---
        replicas: 2
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'version: >1.0.0, <2'
      - 'parameter: a comma'
      - 'parameter: a large number'
      - 'values file: a null'
      - 'reference: with a path'
    kind: Application
    files:
      values.yaml: |
        map: { z: null }
        a: null
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '>1.0.0, <2', helm: {parameters: [{name: c, value: 'x,y'}, {name: b, value: '12345678'}], valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git, path: SELF/extra}]
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"extra"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.1.0","values":"{\"b\":12345678,\"c\":\"x,y\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'file: k.yaml'
      - 'file: f.txt'
      - 'document: a sequence'
      - 'recurse: off'
      - 'twist: empty Helm settings'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/k.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/f.txt: |
        - a
        - b
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: false}, helm: {}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-1"}}'
  - traits:
      - 'kustomization: images'
      - 'kustomization: labels'
      - 'kustomize: nameSuffix'
      - 'kustomize: patches'
      - 'kustomize: commonAnnotations'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
        images: [{ name: web, newName: mirror/web, newTag: "2" }]
        labels: [{ pairs: { tier: own } }]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {nameSuffix: -app, patches: [{target: {kind: ConfigMap}, patch: '[{ "op": "add", "path": "/data/patched", "value": "app" }]'}], commonAnnotations: {by: $ARGOCD_APP_NAME}}}
    outcome:
      - '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"by":"$ARGOCD_APP_NAME"},"labels":{"tier":"own"},"name":"web-app"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"annotations":{"by":"$ARGOCD_APP_NAME"},"labels":{"app":"web"}},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"base-app"}}],"image":"mirror/web:2","name":"web"}]}}}}'
      - '{"apiVersion":"v1","data":{"a":"b","patched":"app"},"kind":"ConfigMap","metadata":{"annotations":{"by":"$ARGOCD_APP_NAME"},"labels":{"tier":"own"},"name":"base-app"}}'
  - traits:
      - 'version: 1.x'
      - 'parameter: an empty value'
      - 'parameter: a large number'
      - 'values file: values for a dependency'
      - 'reference: with a path'
    kind: Application
    files:
      values.yaml: |
        echo: { a: git, list: [{ name: own }] }
        global: { g: git }
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: 1.x, helm: {parameters: [{name: a, value: ''}, {name: b, value: '12345678'}], valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git, path: SELF/extra}]
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"extra"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.1.0","values":"{\"a\":\"\",\"b\":12345678,\"echo\":{\"a\":\"git\",\"list\":[{\"name\":\"own\"}]},\"global\":{\"g\":\"git\"},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'chart: an ignored template'
      - 'valueFiles: from the top'
      - 'helm: skipCrds'
      - 'helm: skipSchemaValidation'
      - 'values file: words of YAML 1.1'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/.helmignore: |
        extra.yaml
      app/templates/extra.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
      values/top.yaml: |
        a: yes
        b: 010
        c: 1e3
        d: 12345678
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {skipCrds: true, skipSchemaValidation: true, valueFiles: [/SELF/values/top.yaml]}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":true,\"b\":8,\"c\":1000,\"d\":12345678,\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'kustomization: commonLabels'
      - 'kustomization: a file above it'
      - 'kustomize: commonLabels'
      - 'kustomize: forceCommonLabels'
      - 'twist: a kustomization in the folder'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [extra.yaml]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      above: text
      app/extra.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {commonLabels: {team: app}, forceCommonLabels: true}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"labels":{"team":"app"},"name":"extra"}}'
  - traits:
      - 'kustomization: namespace'
      - 'kustomization: images'
      - 'resource: a link to a folder'
      - 'kustomize: components'
      - 'kustomize: nameSuffix'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base, link]
        namespace: own
        images: [{ name: web, newName: mirror/web, newTag: "2" }]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      part/kustomization.yaml: |
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        commonAnnotations: { part: added }
      app/link: {link: ../more}
      more/kustomization.yaml: |
        resources: [a.yaml]
      more/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: more }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {components: [../part], nameSuffix: -app}}
    outcome:
      - '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"part":"added"},"name":"web-app","namespace":"own"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"annotations":{"part":"added"},"labels":{"app":"web"}},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"base-app"}}],"image":"mirror/web:2","name":"web"}]}}}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"annotations":{"part":"added"},"name":"base-app","namespace":"own"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"annotations":{"part":"added"},"name":"more-app","namespace":"own"}}'
  - traits:
      - 'kustomization: namePrefix'
      - 'kustomization: commonLabels'
      - 'kustomize: an image tag'
      - 'kustomize: nameSuffix'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
        namePrefix: own-
        commonLabels: { team: own }
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {images: [web:3], nameSuffix: -app}}
    outcome:
      - '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"labels":{"team":"own"},"name":"own-web-app"},"spec":{"selector":{"matchLabels":{"app":"web","team":"own"}},"template":{"metadata":{"labels":{"app":"web","team":"own"}},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"own-base-app"}}],"image":"web:3","name":"web"}]}}}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"labels":{"team":"own"},"name":"own-base-app"}}'
  - traits:
      - 'file: .dot/j.yaml'
      - 'document: a namespace of its own'
      - 'document: an anchor'
      - 'twist: an override for another Application'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0, namespace: other }
        data: { a: b }
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1, labels: &shared { c: d } }
        data: { <<: *shared, a: b }
      app/.argocd-source-other.yaml: |
        kustomize: { nameSuffix: -override }
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0","namespace":"other"}}'
  - traits:
      - 'file: sub/deep/h.yaml'
      - 'link: to nothing'
      - 'recurse: on'
      - 'exclude: sub'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/deep/h.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/link.yaml: {link: absent.yaml}
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true, exclude: sub}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-1"}}'
  - traits:
      - 'valueFiles: a glob'
      - 'valueFiles: with a variable'
      - 'helm: releaseName'
      - 'twist: a chart in the folder'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: found
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/a.yaml: |
        a: file0
      app/SELF.yaml: |
        a: file1
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {releaseName: named, valueFiles: [../values/*.yaml, $ARGOCD_APP_NAMESPACE.yaml]}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"file1\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"named-found"}}'
  - traits:
      - 'version: >1.0.0, <2'
      - 'helm: skipCrds'
      - 'helm: namespace'
      - 'values file: a list'
    kind: Application
    files:
      values.yaml: |
        list: [{ name: git }]
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '>1.0.0, <2', helm: {skipCrds: true, namespace: other, valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"other 1.1.0","values":"{\"a\":\"chart\",\"list\":[{\"name\":\"git\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'kustomization: a generator'
      - 'kustomize: nameSuffix'
      - 'kustomize: an image tag'
      - 'kustomization: capital'
    kind: Application
    files:
      app/Kustomization: |
        resources: [../base]
        configMapGenerator: [{ name: made, envs: [a.env] }]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      app/a.env: |
        A=1
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {nameSuffix: -app, images: [web:3]}}
    outcome:
      - '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web-app"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"labels":{"app":"web"}},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"base-app"}}],"image":"web:3","name":"web"}]}}}}'
      - '{"apiVersion":"v1","data":{"A":"1"},"kind":"ConfigMap","metadata":{"name":"made-app-89g4tffbfk"}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"base-app"}}'
  - traits:
      - 'template: Go'
      - 'generator: clusters'
      - 'cluster selector: In'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{clusters: {selector: {matchExpressions: [{key: zone, operator: In, values: [north, other]}]}, values: {of: '{{ .name }}'}}}]
      template: {metadata: {name: 'SELF-{{ .nameNormalized }}', annotations: {parameters: '{{ .nameNormalized }} {{ .metadata.labels.tier }} {{ .values.of }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"oslo prod oslo"},"name":"SELF-oslo","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'version: 1.1'
      - 'helm: namespace'
      - 'helm: values of two documents'
      - 'values file: a repeated key'
    kind: Application
    files:
      values.yaml: |
        a: first
        a: git
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '1.1', helm: {namespace: other, values: "a: first\n---\nb: second\n", valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"other 1.1.0","values":"{\"a\":\"first\",\"b\":\"second\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'template: Go'
      - 'generator: clusters'
      - selected by values.of, in Go
      - 'post selector: NotIn'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{clusters: {values: {of: '{{ .name }}'}}, selector: {matchExpressions: [{key: values.of, operator: NotIn, values: [oslo]}]}}]
      template: {metadata: {name: 'SELF-{{ .nameNormalized }}', annotations: {parameters: '{{ .nameNormalized }} {{ .metadata.labels.tier }} {{ .values.of }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"in-cluster <no value> in-cluster"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-in-cluster","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"rome-2 test Rome_2"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-rome-2","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'dependency: beside the chart'
      - 'valueFiles: above the chart'
      - 'valueFiles: in the chart'
      - 'twist: a release name'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: 1.0.0, repository: "file://../echo" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      echo/Chart.yaml: |
        apiVersion: v2
        name: echo
        version: 1.0.0
      echo/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      echo/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/above.yaml: |
        a: file0
      app/own.yaml: |
        a: file1
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {releaseName: named}}
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"chart\",\"echo\":{\"a\":\"chart\",\"global\":{},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"named-app"}}'
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"chart\",\"global\":{},\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"named-echo"}}'
  - traits:
      - 'valueFiles: the chart''s own'
      - 'helm: namespace'
      - 'twist: a file whose name ends in Chart.yaml'
      - 'sources: a second with the same object'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/HelmChart.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: helm-chart }
        data: { a: b }
      second/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: second }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, helm: {namespace: other, valueFiles: [values.yaml]}}, {repoURL: REPO, path: SELF/second}]
    outcome:
      - '{"apiVersion":"v1","data":{"a":"second"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
      - '{"apiVersion":"v1","data":{"at":"other 1.0.0","values":"{\"a\":\"chart\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-app"}}'
  - traits:
      - 'template: plain'
      - 'generator: folders'
      - 'folders: two levels'
      - 'set: missingkey=error'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/*/*}], values: {at: '{{path.basename}}'}}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=error]
    outcome:
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"cache cache test SELF/envs/test/cache"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-cache","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"db db prod SELF/envs/prod/db"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-db","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
      - '{"apiVersion":"argoproj.io/v1alpha1","kind":"Application","metadata":{"annotations":{"parameters":"web-1 Web_1 prod SELF/envs/prod/Web_1"},"finalizers":["resources-finalizer.argocd.argoproj.io"],"name":"SELF-web-1","namespace":"argocd"},"spec":{"destination":{"namespace":"SELF","server":"https://kubernetes.default.svc"},"project":"default","source":{"path":"empty","repoURL":"REPO"}}}'
  - traits:
      - 'version: *'
      - 'parameter: a large number'
      - 'parameter: a comma'
      - 'values file: a scalar over a map'
    kind: Application
    files:
      values.yaml: |
        map: git
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '*', helm: {parameters: [{name: b, value: '12345678'}, {name: c, value: 'x,y'}], valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 2.0.0","values":"{\"a\":\"chart\",\"b\":12345678,\"c\":\"x,y\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":\"git\"}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'file: sub/g.yaml'
      - 'document: broken, and unlike a manifest'
      - 'exclude: sub'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/g.yaml: |
        a: [
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {exclude: sub}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'document: a namespace of its own'
      - 'exclude: ./a.yaml'
      - 'twist: recurse turned off'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0, namespace: other }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: false}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0","namespace":"other"}}'
  - traits:
      - 'file: sub/i.json'
      - 'file: D.YAML'
      - 'document: values of a chart'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/i.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1"}}'
      app/D.YAML: |
        replicas: 2
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'file: D.YAML'
      - 'file: sub/i.json'
      - 'document: two of them'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1-second }
        data: { a: b }
      app/sub/i.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-2"}}'
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'kustomization: namePrefix'
      - 'kustomize: labelWithoutSelector'
      - 'kustomize: components'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
        namePrefix: own-
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      part/kustomization.yaml: |
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        commonAnnotations: { part: added }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {commonLabels: {zone: $ARGOCD_APP_NAME}, labelWithoutSelector: true, components: [../part]}}
    outcome:
      - '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"part":"added"},"labels":{"zone":"SELF"},"name":"own-web"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"annotations":{"part":"added"},"labels":{"app":"web"}},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"own-base"}}],"image":"web:1","name":"web"}]}}}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"annotations":{"part":"added"},"labels":{"zone":"SELF"},"name":"own-base"}}'
  - traits:
      - 'file: f.txt'
      - 'file: sub/deep/h.yaml'
      - 'document: no kind'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/f.txt: |
        apiVersion: v1
        metadata: { name: file-1 }
        data: { a: b }
      app/sub/deep/h.yaml: |
        apiVersion: v1
        metadata: { name: file-2 }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
  - traits:
      - 'file: c.json'
      - 'file: D.YAML'
      - 'exclude: sub/*'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/c.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1"}}'
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {exclude: sub/*}}
    outcome:
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"name":"file-0"}}'
      - '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1"}}'
  - traits:
      - 'kustomize: commonAnnotationsEnvsubst'
      - 'kustomize: components'
      - 'twist: an override for another Application'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      part/kustomization.yaml: |
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        commonAnnotations: { part: added }
      app/.argocd-source-other.yaml: |
        kustomize: { nameSuffix: -override }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {commonAnnotations: {by: $ARGOCD_APP_NAME}, commonAnnotationsEnvsubst: true, components: [../part]}}
    outcome:
      - '{"apiVersion":"apps/v1","kind":"Deployment","metadata":{"annotations":{"by":"SELF","part":"added"},"name":"web"},"spec":{"selector":{"matchLabels":{"app":"web"}},"template":{"metadata":{"annotations":{"by":"SELF","part":"added"},"labels":{"app":"web"}},"spec":{"containers":[{"envFrom":[{"configMapRef":{"name":"base"}}],"image":"web:1","name":"web"}]}}}}'
      - '{"apiVersion":"v1","data":{"a":"b"},"kind":"ConfigMap","metadata":{"annotations":{"by":"SELF","part":"added"},"name":"base"}}'
  - traits:
      - 'version: 1.0.0'
      - 'helm: valuesObject'
    kind: Application
    files:
      values.yaml: |
        a: git
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: 1.0.0, helm: {valuesObject: {a: object, list: [{name: object}], big: 12345678}, valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"object\",\"big\":12345678,\"list\":[{\"name\":\"object\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'version: 1.1'
      - 'values file: two documents'
    kind: Application
    files:
      values.yaml: |
        a: git
        b: first
        ---
        b: second
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '1.1', helm: {valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.1.0","values":"{\"a\":\"git\",\"b\":\"second\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'version: ~1.0'
      - 'values file: two documents'
    kind: Application
    files:
      values.yaml: |
        a: git
        b: first
        ---
        b: second
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: ~1.0, helm: {valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.0.0","values":"{\"a\":\"git\",\"b\":\"second\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'revision: >=1.2.0-0 <2.0.0-0'
    kind: Application
    files: {}
    spec:
      source: {repoURL: REPO, path: tagged, targetRevision: '>=1.2.0-0 <2.0.0-0'}
    outcome:
      - '{"apiVersion":"v1","data":{"tag":"v1.2.0-rc.1"},"kind":"ConfigMap","metadata":{"name":"tagged"}}'
  - traits:
      - 'revision: ~1.0'
    kind: Application
    files: {}
    spec:
      source: {repoURL: REPO, path: tagged, targetRevision: ~1.0}
    outcome:
      - '{"apiVersion":"v1","data":{"tag":"v1.0.0"},"kind":"ConfigMap","metadata":{"name":"tagged"}}'
  - traits:
      - 'revision: *'
    kind: Application
    files: {}
    spec:
      source: {repoURL: REPO, path: tagged, targetRevision: '*'}
    outcome:
      - '{"apiVersion":"v1","data":{"tag":"v2.0.0"},"kind":"ConfigMap","metadata":{"name":"tagged"}}'
  - traits:
      - 'revision: 1.x'
    kind: Application
    files: {}
    spec:
      source: {repoURL: REPO, path: tagged, targetRevision: 1.x}
    outcome:
      - '{"apiVersion":"v1","data":{"tag":"1.1.0"},"kind":"ConfigMap","metadata":{"name":"tagged"}}'
  - traits:
      - 'revision: refs/tags/1.1.0'
    kind: Application
    files: {}
    spec:
      source: {repoURL: REPO, path: tagged, targetRevision: refs/tags/1.1.0}
    outcome:
      - '{"apiVersion":"v1","data":{"tag":"1.1.0"},"kind":"ConfigMap","metadata":{"name":"tagged"}}'
  - traits:
      - 'revision: v1.0.0'
    kind: Application
    files: {}
    spec:
      source: {repoURL: REPO, path: tagged, targetRevision: v1.0.0}
    outcome:
      - '{"apiVersion":"v1","data":{"tag":"v1.0.0"},"kind":"ConfigMap","metadata":{"name":"tagged"}}'
  - traits:
      - 'version: >=1.2.0-0 <2.0.0-0'
    kind: Application
    files:
      values.yaml: |
        a: git
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '>=1.2.0-0 <2.0.0-0', helm: {valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome:
      - '{"apiVersion":"v1","data":{"at":"SELF 1.2.0-rc.1","values":"{\"a\":\"git\",\"list\":[{\"name\":\"one\",\"size\":1},{\"name\":\"two\"}],\"map\":{\"x\":1,\"z\":2}}"},"kind":"ConfigMap","metadata":{"name":"SELF-echo"}}'
  - traits:
      - 'revision: tagPrefix'
    kind: Application
    files: {}
    spec:
      source: {repoURL: REPO, path: tagged, targetRevision: 1.x, tagPrefix: app/}
    outcome:
      - '{"apiVersion":"v1","data":{"tag":"app/v1.5.0"},"kind":"ConfigMap","metadata":{"name":"tagged"}}'
  - traits:
      - 'twist: an absolute path'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
    spec:
      source: {repoURL: REPO, path: /SELF/app}
    outcome: refused
  - traits:
      - 'dependency: with a stale lock'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: "1.1.0", repository: "CHARTS" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/Chart.lock: |
        dependencies: [{ name: echo, version: 1.0.0, repository: "CHARTS" }]
        digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
        generated: "2024-01-01T00:00:00Z"
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome: refused
  - traits:
      - 'kustomize: replicas of nothing'
      - 'kustomize: an image tag'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {replicas: [{name: absent, count: 3}], images: [web:3]}}
    outcome: refused
  - traits:
      - 'kustomize: commonLabels'
      - 'twist: an absent path'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
    spec:
      source: {repoURL: REPO, path: SELF/absent, kustomize: {commonLabels: {team: app}}}
    outcome: refused
  - traits:
      - 'dependency: of an absent version'
      - 'chart: an ignored template'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: "9.0.0", repository: "CHARTS" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/.helmignore: |
        extra.yaml
      app/templates/extra.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome: refused
  - traits:
      - 'version: 3.x'
      - 'values file: a list'
    kind: Application
    files:
      values.yaml: |
        list: [{ name: git }]
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: 3.x, helm: {valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome: refused
  - traits:
      - 'exclude: **/*.yaml'
      - 'twist: a link out of the repository'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      link: {link: ../../outside}
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {exclude: '**/*.yaml'}}
    isAlone: true
    outcome: refused
  - traits:
      - 'resource: a link to a file above it'
      - 'kustomize: commonAnnotations'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base, own.yaml]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      app/own.yaml: {link: ../a.yaml}
      a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: more }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {commonAnnotations: {by: $ARGOCD_APP_NAME}}}
    outcome: refused
  - traits:
      - 'exclude: {a.yaml,*.json}'
      - 'twist: a path to a file'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/extra.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app/extra.yaml, directory: {exclude: '{a.yaml,*.json}'}}
    outcome: refused
  - traits:
      - 'kustomization: namespace'
      - 'resource: one that is absent'
      - 'kustomize: commonAnnotationsEnvsubst'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base, absent.yaml]
        namespace: own
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {commonAnnotations: {by: $ARGOCD_APP_NAME}, commonAnnotationsEnvsubst: true}}
    outcome: refused
  - traits:
      - 'file: c.json'
      - 'JSON: empty'
      - 'recurse: on'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/c.json: ''
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true}}
    outcome: refused
  - traits:
      - 'version: >=1.2.0-0 <2.0.0-0'
      - 'helm: an invalid releaseName'
      - 'helm: skipCrds'
    kind: Application
    files:
      values.yaml: |
        a: git
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '>=1.2.0-0 <2.0.0-0', helm: {releaseName: Not_Valid, skipCrds: true, valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome: refused
  - traits:
      - 'version: >=1.2.0-0 <2.0.0-0'
      - 'reference: to an absent file'
      - 'values file: values for a dependency'
    kind: Application
    files:
      values.yaml: |
        echo: { a: git, list: [{ name: own }] }
        global: { g: git }
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '>=1.2.0-0 <2.0.0-0', helm: {valueFiles: [$git/SELF/absent.yaml]}}, {repoURL: REPO, ref: git}]
    outcome: refused
  - traits:
      - 'document: no name'
      - 'link: to a folder, named like a file'
      - 'twist: a chart below the folder'
      - 'sources: one'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { labels: { a: b } }
        data: { a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../shared}
      app/sub/Chart.yaml: |
        apiVersion: v2
        name: found
        version: 1.0.0
      app/sub/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/sub/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      sources: [{repoURL: REPO, path: SELF/app}]
    outcome: refused
  - traits:
      - 'dependency: beside the chart'
      - 'parameter: a broken index'
      - 'parameter: a comma'
      - 'sources: one'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: 1.0.0, repository: "file://../echo" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      echo/Chart.yaml: |
        apiVersion: v2
        name: echo
        version: 1.0.0
      echo/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      echo/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, helm: {parameters: [{name: 'list[x]', value: x}, {name: c, value: 'x,y'}]}}]
    outcome: refused
  - traits:
      - 'chart: a template that prints nothing'
      - 'chart: crds'
      - 'valueFiles: from the top'
      - 'values file: a sequence'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/none.yaml: |
        {{ if .Values.absent }}a{{ end }}
        # Nothing.
      app/crds/a.yaml: |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: { name: as.example.com }
      values/top.yaml: |
        - a
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {valueFiles: [/SELF/values/top.yaml]}}
    outcome: refused
  - traits:
      - 'version: ~1.0'
      - 'helm: namespace'
      - 'helm: skipSchemaValidation'
      - 'values file: broken'
    kind: Application
    files:
      values.yaml: |
        a: [
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: ~1.0, helm: {namespace: other, skipSchemaValidation: true, valueFiles: [$git/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome: refused
  - traits:
      - 'kustomization: namespace'
      - 'kustomize: patches'
      - 'kustomize: ignoreMissingComponents'
      - 'kustomize: replicas of nothing'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
        namespace: own
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      part/kustomization.yaml: |
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        commonAnnotations: { part: added }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {patches: [{target: {kind: ConfigMap}, patch: '[{ "op": "add", "path": "/data/patched", "value": "app" }]'}], components: [../absent, ../part], ignoreMissingComponents: true, replicas: [{name: absent, count: 3}]}}
    outcome: refused
  - traits:
      - 'chart: an ignored template'
      - 'valueFiles: from the top'
      - 'helm: broken values'
      - 'twist: no path'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/.helmignore: |
        extra.yaml
      app/templates/extra.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
      values/top.yaml: |
        a: file0
    spec:
      source: {repoURL: REPO, helm: {values: 'a: [', valueFiles: [/SELF/values/top.yaml]}}
    isAlone: true
    outcome: refused
  - traits:
      - 'kustomization: an unknown key'
      - 'kustomize: commonAnnotations'
      - 'twist: an absolute path'
      - 'sources: one'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base]
        resource: []
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
    spec:
      sources: [{repoURL: REPO, path: /SELF/app, kustomize: {commonAnnotations: {by: $ARGOCD_APP_NAME}}}]
    outcome: refused
  - traits:
      - 'chart: a template without a kind'
      - 'parameter: an empty value'
      - 'parameter: an escaped dot'
      - 'helm: skipSchemaValidation'
      - 'helm: valuesObject'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/odd.yaml: |
        a: b
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: a, value: ''}, {name: map.example\.com/key, value: x}], skipSchemaValidation: true, valuesObject: {a: object, list: [{name: object}], big: 12345678}}}
    outcome: refused
  - traits:
      - 'template: plain'
      - 'generator: folders'
      - 'folders: two stars'
      - selected by path[2]
      - 'post selector: an unknown operator'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/**}], values: {at: '{{path.basename}}'}}, selector: {matchExpressions: [{key: 'path[2]', operator: Equals, values: [prod]}]}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: refused
  - traits:
      - 'dependency: beside the chart, of another version'
      - 'chart: a template without a kind'
      - 'helm: broken values'
      - 'helm: values'
      - 'twist: empty Helm settings'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: 2.0.0, repository: "file://../echo" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/odd.yaml: |
        a: b
      echo/Chart.yaml: |
        apiVersion: v2
        name: echo
        version: 1.0.0
      echo/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      echo/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {}}
    outcome: refused
  - traits:
      - 'kustomization: a file above it'
      - 'resource: one that is absent'
      - 'kustomize: an image tag'
      - 'kustomize: replicas'
      - 'kustomize: commonAnnotationsEnvsubst'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base, absent.yaml]
        secretGenerator: [{ name: made, files: [../above] }]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      above: text
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {images: [web:3], replicas: [{name: web, count: 3}], commonAnnotations: {by: $ARGOCD_APP_NAME}, commonAnnotationsEnvsubst: true}}
    outcome: refused
  - traits:
      - 'resource: one that the base has too'
      - 'kustomize: commonAnnotationsEnvsubst'
      - 'kustomize: components'
      - 'kustomize: an image tag'
      - 'twist: a chart in the folder'
    kind: Application
    files:
      app/kustomization.yaml: |
        resources: [../base, own.yaml]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      part/kustomization.yaml: |
        apiVersion: kustomize.config.k8s.io/v1alpha1
        kind: Component
        commonAnnotations: { part: added }
      app/own.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
      app/Chart.yaml: |
        apiVersion: v2
        name: found
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      source: {repoURL: REPO, path: SELF/app, kustomize: {commonAnnotations: {by: $ARGOCD_APP_NAME}, commonAnnotationsEnvsubst: true, components: [../part], images: [web:3]}}
    outcome: refused
  - traits:
      - 'dependency: in charts/, and not declared'
      - 'chart: a schema'
      - 'chart: a template that prints nothing'
      - 'helm: values of two documents'
      - 'helm: broken values'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/values.schema.json: '{ "properties": { "a": { "const": "chart" } } }'
      app/templates/none.yaml: |
        {{ if .Values.absent }}a{{ end }}
        # Nothing.
      app/charts/echo/Chart.yaml: |
        apiVersion: v2
        name: echo
        version: 0.9.0
      app/charts/echo/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/charts/echo/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {values: 'a: ['}}
    outcome: refused
  - traits:
      - 'template: plain'
      - 'generator: list'
      - selected by count
      - 'post selector: NotIn'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: false
      generators: [{list: {elements: [{team: red, values: {size: 0Gi}, zones: [red, all], count: 0, isOn: false}, {team: blue, values: {size: 1Gi}, zones: [blue, all], count: 10000000, isOn: true}], template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}, selector: {matchExpressions: [{key: count, operator: NotIn, values: ['1e+07']}]}}]
      template: {metadata: {name: 'SELF-{{team}}', annotations: {parameters: '{{team}} {{values.size}} {{zones.0}} {{count}} {{isOn}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: refused
  - traits:
      - 'dependency: in charts/, of another version'
      - 'chart: a schema'
      - 'valueFiles: above the chart'
      - 'parameter: a number'
      - 'parameter: a boolean'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: "1.1.0", repository: "CHARTS" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/values.schema.json: '{ "properties": { "a": { "const": "chart" } } }'
      app/charts/echo/Chart.yaml: |
        apiVersion: v2
        name: echo
        version: 0.9.0
      app/charts/echo/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/charts/echo/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/above.yaml: |
        a: file0
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: map.x, value: '007'}, {name: b, value: 'true'}], valueFiles: [../values/above.yaml]}}
    outcome: refused
  - traits:
      - 'template: plain'
      - 'generator: configs'
      - 'config: broken'
      - 'configs: two stars'
      - 'configs: pathParamPrefix'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        site: [
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/**/*.yaml}], pathParamPrefix: config, template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}}]
      template: {metadata: {name: 'SELF-{{site}}', annotations: {parameters: '{{site}} {{disk.size}} {{disk.tags.0}} {{config.path.filename}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: refused
  - traits:
      - 'dependency: that .helmignore hides'
      - 'chart: a template with a List'
      - 'valueFiles: above the chart'
      - 'parameter: a variable'
      - 'parameter: a large number'
      - 'twist: recurse turned off'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: "1.0.0", repository: "CHARTS" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/list.yaml: |
        apiVersion: v1
        kind: List
        items: [{ apiVersion: v1, kind: ConfigMap, metadata: { name: item } }]
      app/.helmignore: |
        *.tgz
      values/above.yaml: |
        a: file0
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {parameters: [{name: d, value: '$ARGOCD_APP_NAME in ${ARGOCD_APP_NAMESPACE}, $UNSET$$'}, {name: b, value: '12345678'}], valueFiles: [../values/above.yaml]}, directory: {recurse: false}}
    outcome: refused
  - traits:
      - 'dependency: in charts/'
      - 'valueFiles: in the chart'
      - 'helm: broken values'
      - 'helm: an invalid releaseName'
      - 'values file: words of YAML 1.1'
      - 'twist: an absent path'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: 0.9.0 }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/charts/echo/Chart.yaml: |
        apiVersion: v2
        name: echo
        version: 0.9.0
      app/charts/echo/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/charts/echo/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/own.yaml: |
        a: yes
        b: 010
        c: 1e3
        d: 12345678
    spec:
      source: {repoURL: REPO, path: SELF/absent, helm: {values: 'a: [', releaseName: Not_Valid, valueFiles: [own.yaml]}}
    outcome: refused
  - traits:
      - 'dependency: of an absent version'
      - 'valueFiles: in the chart'
      - 'parameter: null'
      - 'parameter: an index'
      - 'values file: a null'
      - 'sources: a second with the same object'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: "9.0.0", repository: "CHARTS" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/own.yaml: |
        map: { z: null }
        a: null
      second/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: second }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, helm: {parameters: [{name: map.z, value: 'null'}, {name: 'list[1].size', value: '5'}], valueFiles: [own.yaml]}}, {repoURL: REPO, path: SELF/second}]
    outcome: refused
  - traits:
      - 'template: plain'
      - 'generator: matrix'
      - 'generator: list'
      - 'list: a repeated element'
      - 'generator: clusters'
      - 'cluster selector: an unknown operator'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{list: {elements: [{team: red, values: {size: 0Gi}}, {team: blue, values: {size: 1Gi}}, {team: red, values: {size: 0Gi}}]}}, {clusters: {selector: {matchExpressions: [{key: tier, operator: Equals, values: [prod]}]}, values: {of: '{{name}}'}}}]}}]
      template: {metadata: {name: 'SELF-{{team}}-{{nameNormalized}}', annotations: {parameters: '{{team}} {{nameNormalized}} {{values.size}} {{metadata.labels.tier}} {{values.of}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: refused
  - traits:
      - 'file: b.yml'
      - 'file: .dot/j.yaml'
      - 'file: f.txt'
      - 'document: no name'
      - 'document: a ConfigMapList'
      - 'include: *.yaml'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { labels: { a: b } }
        data: { a: b }
      app/b.yml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMapList
        items: [{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-2-item"}}]
      app/f.txt: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {include: '*.yaml'}}
    outcome: refused
  - traits:
      - 'template: plain'
      - 'generator: clusters'
      - 'cluster selector: NotIn'
      - selected by metadata.labels.tier
      - 'post selector: matchLabels'
      - 'set: templatePatch'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: false
      generators: [{clusters: {selector: {matchExpressions: [{key: tier, operator: NotIn, values: [not a label]}]}, values: {of: '{{name}}'}}, selector: {matchLabels: {metadata.labels.tier: prod}}}]
      template: {metadata: {name: 'SELF-{{nameNormalized}}', annotations: {parameters: '{{nameNormalized}} {{metadata.labels.tier}} {{values.of}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      templatePatch: 'spec: { project: other, info: [{ name: key, value: "{{nameNormalized}}" }] }'
    outcome: refused
  - traits:
      - 'file: f.txt'
      - 'file: k.yaml'
      - 'file: c.json'
      - 'document: an empty List'
      - 'document: values after an object'
      - 'twist: a path through a link'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/f.txt: |
        apiVersion: v1
        kind: List
        items: []
      app/k.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
        ---
        replicas: 2
      app/c.json: '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-3"}}'
      link: {link: '.'}
    spec:
      source: {repoURL: REPO, path: SELF/link/app}
    outcome: refused
  - traits:
      - 'version: *'
      - 'reference: unknown'
      - 'parameter: a number'
      - 'parameter: a key below a scalar'
      - 'parameter: an empty value'
      - 'helm: broken values'
      - 'values file: a nested key'
    kind: Application
    files:
      values.yaml: |
        map: { x: git }
      extra/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: extra }
        data: { a: b }
    spec:
      sources: [{repoURL: CHARTS, chart: echo, targetRevision: '*', helm: {parameters: [{name: map.x, value: '007'}, {name: a.b, value: x}, {name: a, value: ''}], values: 'a: [', valueFiles: [$other/SELF/values.yaml]}}, {repoURL: REPO, ref: git}]
    outcome: refused
  - traits:
      - 'valueFiles: the chart''s own'
      - 'valueFiles: a glob'
      - 'helm: namespace'
      - 'helm: values of two documents'
      - 'helm: ignoreMissingValueFiles'
      - 'fileParameters: absent'
      - 'values file: two documents'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/a.yaml: |
        a: file1
        b: first
        ---
        b: second
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {namespace: other, values: "a: first\n---\nb: second\n", valueFiles: [values.yaml, ../values/*.yaml], ignoreMissingValueFiles: true, fileParameters: [{name: a, path: absent}]}}
    outcome: refused
  - traits:
      - 'file: D.YAML'
      - 'file: .e.yaml'
      - 'file: k.yaml'
      - 'document: a namespace of its own'
      - 'document: no name'
      - 'recurse: on'
      - 'twist: an override for Kustomize'
      - 'sources: a second with the same object'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0, namespace: other }
        data: { a: b }
      app/D.YAML: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/.e.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      app/k.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { labels: { a: b } }
        data: { a: b }
      app/.argocd-source-SELF.yaml: |
        kustomize: { nameSuffix: -override }
      second/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: second }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, directory: {recurse: true}}, {repoURL: REPO, path: SELF/second}]
    outcome: refused
  - traits:
      - 'template: plain'
      - 'generator: matrix'
      - 'generator: list'
      - selected by isOn
      - 'post selector: DoesNotExist'
      - 'generator: clusters'
      - 'cluster selector: an unknown operator'
      - 'set: missingkey=zero'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{list: {elements: [{team: red, values: {size: 0Gi}, zones: [red, all], count: 0, isOn: false}, {team: blue, values: {size: 1Gi}, zones: [blue, all], count: 10000000, isOn: true}]}, selector: {matchExpressions: [{key: isOn, operator: DoesNotExist}]}}, {clusters: {selector: {matchExpressions: [{key: tier, operator: Equals, values: [prod]}]}, values: {of: '{{name}}'}}}]}}]
      template: {metadata: {name: 'SELF-{{team}}-{{nameNormalized}}', annotations: {parameters: '{{team}} {{nameNormalized}} {{values.size}} {{zones.0}} {{count}} {{isOn}} {{metadata.labels.tier}} {{values.of}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=zero]
    outcome: refused
  - traits:
      - 'template: Go'
      - 'generator: matrix'
      - 'generator: list'
      - selected by team, in Go
      - 'post selector: matchLabels'
      - 'generator: clusters'
      - 'cluster selector: DoesNotExist'
      - selected by values.size, in Go
      - 'post selector: an unknown operator'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{list: {elements: [{team: red, values: {size: 0Gi}, zones: [red, all], count: 0, isOn: false}, {team: blue, values: {size: 1Gi}, zones: [blue, all], count: 10000000, isOn: true}]}, selector: {matchLabels: {team: red}}}, {clusters: {selector: {matchExpressions: [{key: zone, operator: DoesNotExist}]}, values: {of: '{{ .name }}'}}}]}, selector: {matchExpressions: [{key: values.size, operator: Equals, values: [1Gi]}]}}]
      template: {metadata: {name: 'SELF-{{ .team }}-{{ .nameNormalized }}', annotations: {parameters: '{{ .team }} {{ .nameNormalized }} {{ .values.size }} {{ index . "zones" 0 }} {{ .count }} {{ .isOn }} {{ .metadata.labels.tier }} {{ .values.of }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: refused
  - traits:
      - 'file: sub/g.yaml'
      - 'file: b.yml'
      - 'file: c.json'
      - 'file: .dot/j.yaml'
      - 'document: the mark that skips it'
      - 'JSON: an array'
      - 'link: to a file'
      - 'recurse: on'
      - 'twist: a path through a link'
    kind: Application
    files:
      app/a.yaml: |
        # +argocd:skip-file-rendering
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/g.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/b.yml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      app/c.json: '[{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-3"}}]'
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-4 }
        data: { a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../shared/linked.yaml}
      link: {link: '.'}
    spec:
      source: {repoURL: REPO, path: SELF/link/app, directory: {recurse: true}}
    outcome: refused
  - traits:
      - 'kustomization: a file above it'
      - 'kustomization: patches'
      - 'kustomization: labels'
      - 'resource: a link to a file above it'
      - 'kustomize: replicas'
      - 'kustomize: an image name'
      - 'kustomize: an absent component'
      - 'kustomization: yml'
      - 'sources: a second with the same object'
    kind: Application
    files:
      app/kustomization.yml: |
        resources: [../base, own.yaml]
        secretGenerator: [{ name: made, files: [../above] }]
        patches: [{"target":{"kind":"ConfigMap"},"patch":"[{ \"op\": \"add\", \"path\": \"/data/patched\", \"value\": \"own\" }]"}]
        labels: [{ pairs: { tier: own } }]
      base/kustomization.yaml: |
        resources: [all.yaml]
      base/all.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: base }
        data: { a: b }
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: { name: web }
        spec:
          selector: { matchLabels: { app: web } }
          template:
            metadata: { labels: { app: web } }
            spec: { containers: [{ name: web, image: "web:1", envFrom: [{ configMapRef: { name: base } }] }] }
      app/own.yaml: {link: ../a.yaml}
      a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: more }
        data: { a: b }
      above: text
      second/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: second }
    spec:
      sources: [{repoURL: REPO, path: SELF/app, kustomize: {replicas: [{name: web, count: 3}], images: [web=other/web], components: [../absent]}}, {repoURL: REPO, path: SELF/second}]
    outcome: refused
  - traits:
      - 'dependency: beside the chart'
      - 'chart: a template without a kind'
      - 'chart: crds'
      - 'valueFiles: above the chart'
      - 'valueFiles: from the top'
      - 'helm: ignoreMissingValueFiles'
      - 'fileParameters: absent'
      - 'values file: a repeated key'
      - 'values file: two documents'
      - 'twist: a broken override'
    kind: Application
    files:
      app/Chart.yaml: |
        apiVersion: v2
        name: app
        version: 1.0.0
        dependencies: [{ name: echo, version: 1.0.0, repository: "file://../echo" }]
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      app/templates/odd.yaml: |
        a: b
      app/crds/a.yaml: |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: { name: as.example.com }
      echo/Chart.yaml: |
        apiVersion: v2
        name: echo
        version: 1.0.0
      echo/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      echo/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
      values/above.yaml: |
        a: first
        a: file0
      values/top.yaml: |
        a: file1
        b: first
        ---
        b: second
      app/.argocd-source.yaml: |
        helm: [
    spec:
      source: {repoURL: REPO, path: SELF/app, helm: {valueFiles: [../values/above.yaml, /SELF/values/top.yaml], ignoreMissingValueFiles: true, fileParameters: [{name: a, path: absent}]}}
    outcome: refused
  - traits:
      - 'template: Go'
      - 'generator: matrix'
      - 'generator: configs'
      - 'config: a missing key'
      - 'configs: a folder'
      - 'generator: folders'
      - 'folders: two stars'
      - selected by path.basenameNormalized, in Go
      - 'post selector: Exists'
      - selected by path.filename, in Go
      - 'post selector: In'
      - 'set: missingkey=error'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        site: b
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/b}]}}, {git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/**}], values: {at: '{{ .path.basename }}'}}, selector: {matchExpressions: [{key: path.basenameNormalized, operator: Exists}]}}]}, selector: {matchExpressions: [{key: path.filename, operator: In, values: [config.yaml, other]}]}}]
      template: {metadata: {name: 'SELF-{{ .site }}-{{ .path.basenameNormalized }}', annotations: {parameters: '{{ .site }} {{ .path.basenameNormalized }} {{ .disk.size }} {{ index . "disk" "tags" 0 }} {{ .path.filename }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=error]
    outcome: refused
  - traits:
      - 'template: plain'
      - 'generator: matrix'
      - 'generator: configs'
      - 'config: broken'
      - 'configs: a star'
      - selected by site
      - 'post selector: In'
      - 'generator: folders'
      - 'folders: a slash at the end'
      - selected by path
      - 'post selector: DoesNotExist'
      - selected by disk.tags.0
      - 'post selector: Exists'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        site: [
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/*/config.yaml}]}, selector: {matchExpressions: [{key: site, operator: In, values: [a, other]}]}}, {git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/*/}], values: {at: '{{path.basename}}'}}, selector: {matchExpressions: [{key: path, operator: DoesNotExist}]}}]}, selector: {matchExpressions: [{key: disk.tags.0, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{site}}-{{path.basenameNormalized}}', annotations: {parameters: '{{site}} {{path.basenameNormalized}} {{disk.size}} {{disk.tags.0}} {{path.filename}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome: refused
  - traits:
      - 'file: sub/deep/h.yaml'
      - 'file: .e.yaml'
      - 'file: b.yml'
      - 'document: no kind'
      - 'document: an anchor'
      - 'recurse: on'
      - 'include: sub'
      - 'exclude: {a.yaml,*.json}'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/deep/h.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/.e.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      app/b.yml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3, labels: &shared { c: d } }
        data: { <<: *shared, a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true, include: sub, exclude: '{a.yaml,*.json}'}}
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: folders'
      - 'folders: a link'
      - 'folders: a slash at the end'
      - selected by path
      - 'post selector: matchLabels'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
      envs/prod/link: {link: db}
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/*/}], values: {at: '{{path.basename}}'}}, selector: {matchLabels: {path: SELF/envs/prod/db}}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'file: f.txt'
      - 'file: sub/g.yaml'
      - 'link: to a file'
      - 'recurse: on'
      - 'include: ./a.yaml'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/f.txt: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/sub/g.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../shared/linked.yaml}
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true, include: ./a.yaml}}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: merge'
      - 'generator: clusters'
      - 'cluster selector: In'
      - 'override: dotted'
      - selected by values.size, in Go
      - 'post selector: DoesNotExist'
      - 'set: missingkey=zero'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{merge: {mergeKeys: [nameNormalized], generators: [{clusters: {selector: {matchExpressions: [{key: zone, operator: In, values: [north, other]}]}, values: {of: '{{ .name }}'}}}, {list: {elements: [{nameNormalized: oslo, values.size: merged}, {nameNormalized: unmatched}]}}], template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}, selector: {matchExpressions: [{key: values.size, operator: DoesNotExist}]}}]
      template: {metadata: {name: 'SELF-{{ .nameNormalized }}', annotations: {parameters: '{{ .nameNormalized }} {{ .metadata.labels.tier }} {{ .values.of }} {{ .values.size }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=zero]
    outcome: []
  - traits:
      - 'file: k.yaml'
      - 'file: f.txt'
      - 'file: .e.yaml'
      - 'file: sub/g.yaml'
      - 'document: no apiVersion'
      - 'document: the mark that skips it'
      - 'exclude: *.yaml'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/k.yaml: |
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/f.txt: |
        # +argocd:skip-file-rendering
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
      app/.e.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-3 }
        data: { a: b }
      app/sub/g.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-4 }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {exclude: '*.yaml'}}
    outcome: []
  - traits:
      - 'file: .dot/j.yaml'
      - 'link: to a folder, named like a file'
      - 'recurse: off'
      - 'exclude: {a.yaml,*.json}'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/.dot/j.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../shared}
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: false, exclude: '{a.yaml,*.json}'}}
    outcome: []
  - traits:
      - 'file: sub/g.yaml'
      - 'document: broken, and like a manifest'
      - 'recurse: off'
      - 'exclude: *.yaml'
      - 'twist: a chart below the folder'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/g.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
          broken: [
      app/sub/Chart.yaml: |
        apiVersion: v2
        name: found
        version: 1.0.0
      app/sub/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/sub/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: false, exclude: '*.yaml'}}
    outcome: []
  - traits:
      - 'file: .dot/j.yaml'
      - 'document: values of a chart'
      - 'document: none at all'
      - 'recurse: off'
    kind: Application
    files:
      app/a.yaml: |
        replicas: 2
      app/.dot/j.yaml: ''
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: false}}
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: a merge in a matrix'
      - 'generator: clusters'
      - 'cluster selector: Exists'
      - 'generator: merge'
      - 'generator: configs'
      - 'config: a map'
      - 'configs: a folder'
      - 'override: dotted'
      - selected by values.size
      - 'post selector: matchLabels'
      - 'set: missingkey=error'
    kind: ApplicationSet
    files:
      sites/a/config.yaml: |
        site: a
        disk: { size: 10, tags: [fast] }
      sites/b/deep/config.yaml: |
        site: b
        disk: { size: 1.50, tags: [slow, no] }
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{clusters: {selector: {matchExpressions: [{key: tier, operator: Exists}]}, values: {of: '{{name}}'}}}, {merge: {mergeKeys: [site], generators: [{git: {repoURL: REPO, revision: main, files: [{path: SELF/sites/b}]}}, {list: {elements: [{site: a, values.size: merged}, {site: unmatched}]}}]}}]}, selector: {matchLabels: {values.size: merged}}}]
      template: {metadata: {name: 'SELF-{{nameNormalized}}-{{site}}', annotations: {parameters: '{{nameNormalized}} {{site}} {{metadata.labels.tier}} {{values.of}} {{disk.size}} {{disk.tags.0}} {{path.filename}} {{values.size}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=error]
    outcome: []
  - traits:
      - 'file: f.txt'
      - 'document: Windows line ends'
      - 'recurse: on'
      - 'exclude: {a.yaml,*.json}'
    kind: Application
    files:
      app/a.yaml: "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: { name: file-0 }\r\ndata: { a: b }\r\n---\r\napiVersion: v1\r\nkind: ConfigMap\r\nmetadata: { name: file-0-second }\r\ndata: { a: b }\r\n"
      app/f.txt: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true, exclude: '{a.yaml,*.json}'}}
    outcome: []
  - traits:
      - 'file: .e.yaml'
      - 'file: sub/deep/h.yaml'
      - 'document: a ConfigMapList'
      - 'document: a comment after the separator'
      - 'link: to a folder'
      - 'recurse: on'
      - 'include: ./a.yaml'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/.e.yaml: |
        apiVersion: v1
        kind: ConfigMapList
        items: [{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"file-1-item"}}]
      app/sub/deep/h.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
        --- # Next.
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2-second }
        data: { a: b }
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link: {link: ../shared}
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true, include: ./a.yaml}}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: folders'
      - 'folders: braces'
      - selected by path.basenameNormalized, in Go
      - 'post selector: DoesNotExist'
      - 'set: missingkey=error'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/{prod,test}/*'}], values: {at: '{{ .path.basename }}'}}, selector: {matchExpressions: [{key: path.basenameNormalized, operator: DoesNotExist}]}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=error]
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: matrix'
      - 'generator: list'
      - 'list: elementsYaml'
      - 'generator: folders'
      - 'folders: a slash at the end'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{list: {elements: [], elementsYaml: '[{"team":"red","values":{"size":"0Gi"}},{"team":"blue","values":{"size":"1Gi"}}]'}}, {git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/*/}], values: {at: '{{path.basename}}'}}}]}}]
      template: {metadata: {name: 'SELF-{{team}}-{{path.basenameNormalized}}', annotations: {parameters: '{{team}} {{path.basenameNormalized}} {{values.size}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: folders'
      - 'folders: braces'
      - 'set: templatePatch'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/{prod,test}/*'}], values: {at: '{{path.basename}}'}, template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      templatePatch: 'spec: { project: other, info: [{ name: key, value: "{{path.basenameNormalized}}" }] }'
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: folders'
      - 'folders: braces'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/{prod,test}/*'}], values: {at: '{{path.basename}}'}, template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: matrix'
      - 'generator: list'
      - 'list: elementsYaml'
      - selected by team, in Go
      - 'post selector: DoesNotExist'
      - 'generator: clusters'
      - 'cluster selector: NotIn'
      - selected by values.of, in Go
      - 'post selector: In'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{list: {elements: [], elementsYaml: '[{"team":"red","values":{"size":"0Gi"},"zones":["red","all"],"count":0,"isOn":false},{"team":"blue","values":{"size":"1Gi"},"zones":["blue","all"],"count":10000000,"isOn":true}]'}, selector: {matchExpressions: [{key: team, operator: DoesNotExist}]}}, {clusters: {selector: {matchExpressions: [{key: zone, operator: NotIn, values: [north]}]}, values: {of: '{{ .name }}'}}}]}, selector: {matchExpressions: [{key: values.of, operator: In, values: [oslo, other]}]}}]
      template: {metadata: {name: 'SELF-{{ .team }}-{{ .nameNormalized }}', annotations: {parameters: '{{ .team }} {{ .nameNormalized }} {{ .values.size }} {{ index . "zones" 0 }} {{ .count }} {{ .isOn }} {{ .metadata.labels.tier }} {{ .values.of }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: a merge in a matrix'
      - 'generator: folders'
      - 'folders: two stars'
      - 'generator: merge'
      - 'generator: list'
      - 'list: elementsYaml'
      - selected by team, in Go
      - 'post selector: In'
      - 'override: dotted'
      - selected by count, in Go
      - 'set: missingkey=zero'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/**}], values: {at: '{{ .path.basename }}'}}}, {merge: {mergeKeys: [team], generators: [{list: {elements: [], elementsYaml: '[{"team":"red","values":{"size":"0Gi"},"zones":["red","all"],"count":0,"isOn":false},{"team":"blue","values":{"size":"1Gi"},"zones":["blue","all"],"count":10000000,"isOn":true}]'}, selector: {matchExpressions: [{key: team, operator: In, values: [red, other]}]}}, {list: {elements: [{team: red, values.size: merged}, {team: unmatched}]}}]}, selector: {matchExpressions: [{key: count, operator: In, values: ['1e+07', other]}]}}], template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}-{{ .team }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .team }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }} {{ .values.size }} {{ index . "zones" 0 }} {{ .count }} {{ .isOn }} {{ .values.size }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=zero]
    outcome: []
  - traits:
      - 'include: sub/*'
      - 'twist: a path with dots and slashes'
      - 'sources: one'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
    spec:
      sources: [{repoURL: REPO, path: ./SELF/../SELF/app/, directory: {include: sub/*}}]
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: a merge in a matrix'
      - 'generator: folders'
      - 'folders: a link'
      - 'folders: a class'
      - 'generator: merge'
      - 'generator: list'
      - selected by team
      - 'post selector: In'
      - 'override: nested'
      - 'post selector: NotIn'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
      envs/prod/link: {link: db}
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/[^t]*/[a-z]?'}], values: {at: '{{path.basename}}'}}}, {merge: {mergeKeys: [team], generators: [{list: {elements: [{team: red, values: {size: 0Gi}}, {team: blue, values: {size: 1Gi}}]}, selector: {matchExpressions: [{key: team, operator: In, values: [red, other]}]}}, {list: {elements: [{team: red, values: {size: merged}}, {team: unmatched}]}}]}}]}, selector: {matchExpressions: [{key: team, operator: NotIn, values: [red]}]}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}-{{team}}', annotations: {parameters: '{{path.basenameNormalized}} {{team}} {{values.at}} {{path[2]}} {{path}} {{values.size}} {{values.size}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome: []
  - traits:
      - 'document: Windows line ends'
      - 'link: to a folder, named like a file'
      - 'recurse: on'
      - 'include: sub'
    kind: Application
    files:
      app/a.yaml: "apiVersion: v1\r\nkind: ConfigMap\r\nmetadata: { name: file-0 }\r\ndata: { a: b }\r\n---\r\napiVersion: v1\r\nkind: ConfigMap\r\nmetadata: { name: file-0-second }\r\ndata: { a: b }\r\n"
      shared/linked.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: linked }
        data: { a: b }
      app/link.yaml: {link: ../shared}
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {recurse: true, include: sub}}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: folders'
      - 'folders: a link'
      - 'folders: two stars'
      - selected by path.segments.2, in Go
      - 'post selector: Exists'
      - 'set: missingkey=error'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
      envs/prod/link: {link: db}
    spec:
      goTemplate: true
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/**}], values: {at: '{{ .path.basename }}'}, template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}, selector: {matchExpressions: [{key: path.segments.2, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      goTemplateOptions: [missingkey=error]
    outcome: []
  - traits:
      - 'document: an end marker'
      - 'exclude: [a-c].*'
      - 'twist: a chart in the folder'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
        ...
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0-second }
        data: { a: b }
      app/Chart.yaml: |
        apiVersion: v2
        name: found
        version: 1.0.0
      app/values.yaml: |
        a: chart
        map: { x: 1, z: 2 }
        list: [{ name: one, size: 1 }, { name: two }]
      app/templates/echo.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: "{{ .Release.Name }}-{{ .Chart.Name }}" }
        data: { at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {exclude: '[a-c].*'}}
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: a merge in a matrix'
      - 'generator: folders'
      - 'folders: a link'
      - 'folders: a slash at the end'
      - 'generator: merge'
      - 'generator: list'
      - selected by values.size
      - 'post selector: NotIn'
      - 'override: nested'
      - selected by team
      - 'post selector: matchLabels'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
      envs/prod/link: {link: db}
    spec:
      goTemplate: false
      generators: [{matrix: {generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/*/}], values: {at: '{{path.basename}}'}}}, {merge: {mergeKeys: [team], generators: [{list: {elements: [{team: red, values: {size: 0Gi}}, {team: blue, values: {size: 1Gi}}]}, selector: {matchExpressions: [{key: values.size, operator: NotIn, values: [1Gi]}]}}, {list: {elements: [{team: red, values: {size: merged}}, {team: unmatched}]}}]}}]}, selector: {matchLabels: {team: red}}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}-{{team}}', annotations: {parameters: '{{path.basenameNormalized}} {{team}} {{values.at}} {{path[2]}} {{path}} {{values.size}} {{values.size}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: a matrix that passes a parameter on'
      - 'folders: a link'
      - 'folders: two stars'
      - selected by path.segments.2, in Go
      - 'post selector: Exists'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
      envs/prod/link: {link: db}
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{list: {elements: [{stage: prod}, {stage: test}]}}, {git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/{{ .stage }}/*'}], values: {at: '{{ .path.basename }}', stage: '{{ .stage }}', both: '{{ .stage }}-{{ .path.basename }}'}}}]}, selector: {matchExpressions: [{key: path.segments.2, operator: Exists}]}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }} {{ .values.stage }} {{ .values.both }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: folders'
      - 'folders: a link'
      - 'folders: a slash at the end'
      - 'set: preserveResourcesOnDeletion'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
      envs/prod/link: {link: db}
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: SELF/envs/*/}], values: {at: '{{path.basename}}'}}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
      syncPolicy: {preserveResourcesOnDeletion: true}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: clusters'
      - 'cluster selector: DoesNotExist'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{clusters: {selector: {matchExpressions: [{key: tier, operator: DoesNotExist}]}, values: {of: '{{ .name }}'}}}]
      template: {metadata: {name: 'SELF-{{ .nameNormalized }}', annotations: {parameters: '{{ .nameNormalized }} {{ .metadata.labels.tier }} {{ .values.of }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'file: sub/g.yaml'
      - 'file: b.yml'
      - 'include: sub'
    kind: Application
    files:
      app/a.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-0 }
        data: { a: b }
      app/sub/g.yaml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-1 }
        data: { a: b }
      app/b.yml: |
        apiVersion: v1
        kind: ConfigMap
        metadata: { name: file-2 }
        data: { a: b }
    spec:
      source: {repoURL: REPO, path: SELF/app, directory: {include: sub}}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: a merge in a matrix'
      - 'generator: clusters'
      - 'cluster selector: Exists'
      - selected by values.of, in Go
      - 'post selector: DoesNotExist'
      - 'generator: merge'
      - 'generator: list'
      - 'list: elementsYaml'
      - selected by zones.0, in Go
      - 'post selector: matchLabels'
      - 'override: nested'
    kind: ApplicationSet
    files: {}
    spec:
      goTemplate: true
      generators: [{matrix: {generators: [{clusters: {selector: {matchExpressions: [{key: zone, operator: Exists}]}, values: {of: '{{ .name }}'}}, selector: {matchExpressions: [{key: values.of, operator: DoesNotExist}]}}, {merge: {mergeKeys: [team], generators: [{list: {elements: [], elementsYaml: '[{"team":"red","values":{"size":"0Gi"},"zones":["red","all"],"count":0,"isOn":false},{"team":"blue","values":{"size":"1Gi"},"zones":["blue","all"],"count":10000000,"isOn":true}]'}, selector: {matchLabels: {zones.0: red}}}, {list: {elements: [{team: red, values: {size: merged}}, {team: unmatched}]}}]}}]}}]
      template: {metadata: {name: 'SELF-{{ .nameNormalized }}-{{ .team }}', annotations: {parameters: '{{ .nameNormalized }} {{ .team }} {{ .metadata.labels.tier }} {{ .values.of }} {{ .values.size }} {{ index . "zones" 0 }} {{ .count }} {{ .isOn }} {{ .values.size }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'template: Go'
      - 'generator: merge'
      - 'generator: folders'
      - 'folders: braces'
      - 'override: nested'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: true
      generators: [{merge: {mergeKeys: [path.basenameNormalized], generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/{prod,test}/*'}], values: {at: '{{ .path.basename }}'}}}, {list: {elements: [{path.basenameNormalized: db, values: {size: merged}}, {path.basenameNormalized: unmatched}]}}]}}]
      template: {metadata: {name: 'SELF-{{ .path.basenameNormalized }}', annotations: {parameters: '{{ .path.basenameNormalized }} {{ .values.at }} {{ index . "path" "segments" 2 }} {{ .path.segments }} {{ .path.path }} {{ .values.size }}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
  - traits:
      - 'document: values of a chart'
    kind: Application
    files:
      app/a.yaml: |
        replicas: 2
    spec:
      source: {repoURL: REPO, path: SELF/app}
    outcome: []
  - traits:
      - 'template: plain'
      - 'generator: folders'
      - 'folders: braces'
      - selected by values.at
      - 'post selector: matchLabels'
      - 'set: a template in the generator'
    kind: ApplicationSet
    files:
      envs/prod/db/a.txt: ''
      envs/prod/Web_1/a.txt: ''
      envs/test/cache/a.txt: ''
      envs/test/.hidden/a.txt: ''
    spec:
      goTemplate: false
      generators: [{git: {repoURL: REPO, revision: HEAD, directories: [{path: 'SELF/envs/{prod,test}/*'}], values: {at: '{{path.basename}}'}, template: {metadata: {labels: {from: generator}}, spec: {project: '', destination: {namespace: other}, source: {repoURL: '', targetRevision: main}}}}, selector: {matchLabels: {values.at: db}}}]
      template: {metadata: {name: 'SELF-{{path.basenameNormalized}}', annotations: {parameters: '{{path.basenameNormalized}} {{values.at}} {{path[2]}} {{path}}'}}, spec: {project: default, source: {repoURL: REPO, path: empty}, destination: {server: https://kubernetes.default.svc, namespace: SELF}}}
    outcome: []
