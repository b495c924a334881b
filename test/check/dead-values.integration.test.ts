import { LIMITS } from '../../core/limits';
import { chartFiles, component, configMap, helmEnv, under } from '../support/charts';
import { describeWith, tool } from '../support/tools';
import { Workspace } from '../support/workspace';

const APP = chartFiles(
  'app',
  '1.0.0',
  {
    main: configMap(
      'main',
      `port: "{{ .Values.probe.healthPort }}"
secret: {{ .Values.encoded | b64enc | quote }}
labels: {{ toJson .Values.labels | quote }}
limits: {{ toJson .Values.resources | quote }}
args: {{ toJson .Values.args | quote }}
level: {{ if eq .Values.level "debug" }}loud{{ else }}quiet{{ end }}
both: "{{ and .Values.first .Values.second }}"
{{- if not (has .Values.mode (list "a" "b")) }}{{ fail "mode must be a or b" }}{{ end }}
{{- if .Values.metrics.enabled }}
metrics: "{{ .Values.metrics.port }} {{ .Values.metrics.optional }} {{ toJson .Values.metrics.labels | b64enc }}"
sized: {{ toYaml .Values.metrics.resources | quote }}
{{- end }}`,
    ),
  },
  {
    'values.yaml': {
      probe: { healthPort: 1 },
      encoded: 'a',
      labels: {},
      resources: { limits: { memory: '1Gi' } },
      args: ['a'],
      level: 'info',
      first: false,
      second: true,
      mode: 'a',
      unused: 'default',
      metrics: { enabled: false, port: 2, labels: {}, resources: { limits: { memory: '1Gi' } } },
    },
    'values.schema.json': JSON.stringify({
      type: 'object',
      properties: { tier: { enum: ['gold', 'iron'] }, later: { type: 'string' } },
    }),
  },
);

const RANDOM = chartFiles(
  'random',
  '1.0.0',
  {
    a: configMap('a', 'token: {{ printf "%s%s" .Values.salt (randAlphaNum 16) | sha256sum }}x'),
    b: configMap('b', 'name: "{{ .Values.name }}"'),
  },
  { 'values.yaml': { name: 'a', salt: 'a' } },
);

const LISTS = chartFiles(
  'lists',
  '1.0.0',
  {
    main: configMap(
      'main',
      `{{- range .Values.classes }}{{ if ne (toString .enabled) "false" }}
{{ .name }}: "{{ .reclaimPolicy | default "Delete" }} {{ if .isDefault }}default{{ end }}"
{{ .name }}-parameters: {{ toJson .parameters | b64enc }}
{{- range .mounts }}
{{ .name }}: "{{ .path }}"
{{- end }}
{{- if (.security).enabled }}
{{ .name }}-security: {{ omit .security "enabled" | toJson | quote }}
{{- end }}
{{- end }}{{ end }}
whole: {{ toJson .Values.tolerations | quote }}`,
    ),
  },
  { 'values.yaml': 'tolerations: []\nclasses: []\n# - name: a\n#   note: for people\n' },
);

const WRAPPER = { ...chartFiles('wrapper', '1.0.0', {}), ...under('charts/app', APP) };

/** Title, chart, values, and the finding as severity, message and hint. */
const CASES: [string, string, object, RegExp?][] = [
  [
    'a misspelt key',
    'app',
    { probe: { httpPort: 2 } },
    /^error probe\.httpPort has no effect on app 1\.0\.0\. Did you mean probe\.healthPort\?$/,
  ],
  [
    'a key at the wrong level',
    'app',
    { healthPort: 2 },
    /^error healthPort .* Did you mean probe\.healthPort\?/,
  ],
  [
    'a misspelt section',
    'app',
    { metrcs: { enabled: true, port: 3 } },
    /^error metrcs\.\w+, metrcs\.\w+ have .* Did you mean metrics\./,
  ],
  ['a key like no other', 'app', { xylophone: [1] }, /^error xylophone .* has no key xylophone/],
  ['a key of a feature that is off', 'app', { metrics: { port: 3 } }, /^warning metrics\.port /],
  ['its key that only a template names', 'app', { metrics: { optional: 3 } }, /^warning metrics\.optional /],
  ['its free-form maps', 'app', { metrics: { labels: { a: 'b' } } }, /^warning metrics\.labels\.a /],
  [
    'its map that is printed whole',
    'app',
    { metrics: { resources: { requests: { cpu: 1 } } } },
    /^warning metrics\.resources\.requests\.cpu /,
  ],
  ['a key that only the schema knows', 'app', { later: 'a' }, /^warning later /],
  [
    'values outside the wrapper key',
    'wrapper',
    { probe: { healthPort: 2 } },
    /^error probe\.healthPort .* Did you mean app\.probe\.healthPort\?/,
  ],
  ['a misspelt key beside random text', 'random', { nmae: 'b' }, /^error nmae .* Did you mean name\?/],
  [
    'a misspelt key in a list item',
    'lists',
    { classes: [{ name: 'a' }, { name: 'b', reclaimPolcy: 'Retain' }] },
    /^error classes\[1\]\.reclaimPolcy has no effect on lists 1\.0\.0\. Did you mean reclaimPolicy\?$/,
  ],
  [
    'a misspelt switch in two items',
    'lists',
    { classes: ['a', 'b'].map((name) => ({ name, isDefualt: true })) },
    /^error classes\[0\]\.isDefualt, classes\[1\]\.isDefualt have .* Did you mean isDefault\?$/,
  ],
  [
    'a section that the items of a list in a list do not have',
    'lists',
    { classes: [{ name: 'a', mounts: [{ name: 'b', xylophone: { c: 1 } }] }] },
    /^error classes\[0\]\.mounts\[0\]\.xylophone has .* reads no key xylophone/,
  ],
  ['free-form maps in an item', 'lists', { classes: [{ name: 'a', parameters: { path: 'b', any: 'c' } }] }],
  ['items that are printed whole', 'lists', { tolerations: [{ name: 'a', effect: 'b', soft: true }] }],
  [
    'an item, or a section of one, that is switched off',
    'lists',
    {
      classes: [
        { name: 'a', enabled: false, parameters: { path: 'b', any: 'c' } },
        { name: 'b', security: { enabled: false, runAsUser: 1 } },
      ],
    },
  ],
  ['a key of an item that the chart only documents', 'lists', { classes: [{ name: 'a', note: 'b' }] }],
  ['values that are printed', 'app', { probe: { healthPort: 2 }, metrics: { enabled: true, port: 3 } }],
  ['values equal to the default', 'app', { unused: 'default', metrics: { enabled: false, port: 2 } }],
  [
    'free-form maps and lists',
    'app',
    { labels: { 'a.b/c': 'd' }, args: [{ any: true }], resources: { requests: { cpu: 1 } } },
  ],
  ['an emptied list', 'app', { args: [] }],
  ['nulls that remove defaults', 'app', { resources: { limits: null }, unused: null }],
  ['values that are encoded or compared', 'app', { encoded: 'b', level: 'debug' }],
  ['a value that fail restricts', 'app', { mode: 'b', probe: { healthPort: 2 } }],
  ['a value that the schema restricts', 'app', { tier: 'gold' }],
  ['a switch whose effect another hides', 'app', { first: true }],
  ['values inside the wrapper key', 'wrapper', { app: { probe: { healthPort: 2 } } }],
  ['values of a chart with random text', 'random', { name: 'b', salt: 'b' }],
];

for (const helm of ['helm', 'helm3']) {
  describeWith({ [helm]: tool(helm) }, `dead values, with ${helm}`, () => {
    let findings;
    beforeAll(async () => {
      const components = Object.fromEntries(
        CASES.map(([, chart, values], index) => [`case-${index}`, component(chart, { values })]),
      );
      const charts = {
        ...under('charts/app-1.0.0', APP),
        ...under('charts/lists-1.0.0', LISTS),
        ...under('charts/random-1.0.0', RANDOM),
        ...under('charts/wrapper-1.0.0', WRAPPER),
      };
      const { json } = await Workspace.withCluster({ components }, charts).run(
        ['check', '--charts', 'charts', '--format', 'json'],
        { env: helmEnv(helm) },
      );
      expect(json.skipped).toEqual([]);
      findings = json.findings.filter(({ severity }) => severity !== 'info');
    });

    test.each(CASES.map(([title, , , expected], index) => ({ title, expected, index })))(
      '$title',
      ({ expected, index }) => {
        const own = findings.filter(({ target }) => target === `Application/case-${index}`);
        expect(own.map(({ severity, message, hint }) => `${severity} ${message} ${hint}`)).toEqual(
          expected ? [expect.stringMatching(expected)] : [],
        );
      },
    );
  });
}

describeWith({ helm: tool('helm') }, 'many switches', () => {
  test.each([
    [LIMITS.probedSwitches, []],
    [LIMITS.probedSwitches + 3, [expect.stringMatching(/^Only 64 of its switches .* and 3 that/)]],
  ])('of %d, those past the limit are named as not checked', async (size, reasons) => {
    const switches = (value) => Object.fromEntries(Array.from({ length: size }, (_, n) => [`s${n}`, value]));
    const lines = Object.keys(switches(true)).map((key) => `${key}: {{ ternary "a" "b" .Values.${key} }}`);
    const chart = chartFiles(
      'app',
      '1.0.0',
      { a: configMap('a', lines.join('\n')) },
      { 'values.yaml': switches(false) },
    );
    const components = { app: component('app', { values: switches(true) }) };
    const workspace = await Workspace.withCluster(
      { components },
      under('charts/app-1.0.0', chart),
    ).mustSynth();
    const { json } = await workspace.run(['check', '--charts', 'charts', '--format', 'json'], {
      env: helmEnv(),
    });
    expect(json.findings.filter(({ rule }) => rule === 'dead-value')).toEqual([]);
    expect(json.skipped.map(({ reason }) => reason)).toEqual(reasons);
  });
});
