import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { dump, load } from 'js-yaml';
import ts from 'typescript';
import { useCluster } from '../live/setup';
import { API_SERVER_NEEDS } from '../support/api-server';
import { HELM_NEEDS } from '../support/charts';
import { describeWith } from '../support/tools';
import { REPO_URL } from '../support/workspace';
import { CHARTS, PACKAGE, RECORD_FROM, Stored } from './stored';

/** Names, by the place where they are used. */
type Names = Record<string, string[]>;

const FILE = join(__dirname, 'names.yaml');
const HEADER =
  '# The public names of the first release. Written by names.integration.test.ts. Do not edit.\n';
const recorded = load(readFileSync(FILE, 'utf8')) as Record<string, Names>;

/** Names may be added. None may go. */
function expectKept(subject, names: Names) {
  if (RECORD_FROM) {
    recorded[subject] = names;
    writeFileSync(FILE, HEADER + dump(recorded, { flowLevel: 2, lineWidth: -1, sortKeys: true }));
  }
  const gone = Object.entries(recorded[subject]).flatMap(([place, all]) =>
    all.filter((name) => !names[place]?.includes(name)).map((name) => `${place}: ${name}`),
  );
  expect(gone).toEqual([]);
}

function add(names: Names, place, more: string[]) {
  if (more.length > 0) names[place] = [...new Set([...(names[place] ?? []), ...more])].sort();
}

/** The keys of a JSON schema, and the values of its choices. */
function schemaNames(schema, place, names: Names = {}) {
  const { properties = {}, additionalProperties, items, anyOf = [], allOf = [] } = schema;
  add(names, place, [...Object.keys(properties), ...(schema.enum ?? []).map(String)]);
  for (const [key, field] of Object.entries(properties)) schemaNames(field, `${place}.${key}`, names);
  for (const entry of [additionalProperties, items]) if (entry) schemaNames(entry, `${place}.*`, names);
  for (const form of anyOf) schemaNames(form, place, names);
  for (const branch of allOf) schemaNames(branch.then, branch.if.properties.type.const, names);
  return names;
}

function jsonNames(value, place, names: Names = {}) {
  if (Array.isArray(value)) for (const item of value) jsonNames(item, `${place}.*`, names);
  else if (typeof value === 'object' && value !== null) {
    add(names, place, Object.keys(value));
    for (const [key, item] of Object.entries(value)) jsonNames(item, `${place}.${key}`, names);
  }
  return names;
}

const matches = (text, pattern) => Array.from<string[], string>(text.matchAll(pattern), ([, name]) => name);

test('the library keeps its exports', () => {
  const script = `const all = Object.entries(require('cdk8s-stowage')).map(([name, value]) =>
    [name, [value, value.prototype ?? {}].flatMap(Object.getOwnPropertyNames)]);
  console.log(JSON.stringify(Object.fromEntries(all)))`;
  const members = JSON.parse(
    execFileSync(process.execPath, ['-e', script], { cwd: PACKAGE, encoding: 'utf8' }),
  );
  const { types } = JSON.parse(readFileSync(join(PACKAGE, 'package.json'), 'utf8'));
  const names = { values: Object.keys(members).sort() };
  const program = ts.createProgram([join(PACKAGE, types)], { types: [] });
  const checker = program.getTypeChecker();
  const exported = checker.getExportsOfModule(
    checker.getSymbolAtLocation(program.getSourceFile(join(PACKAGE, types))),
  );
  add(
    names,
    'types',
    exported.map(({ name }) => name).filter((name) => !(name in members)),
  );
  for (const [name, all] of Object.entries<string[]>(members))
    add(
      names,
      name,
      all.filter((one) => !['length', 'name', 'prototype', 'constructor'].includes(one)),
    );
  expectKept('library', names);
});

test.each(['cluster', 'stowage'])('%s files keep their keys, which are also the props', (name) => {
  const file = createRequire(join(PACKAGE, 'package.json')).resolve(`cdk8s-stowage/schema/${name}.json`);
  expectKept(`keys of ${name}`, schemaNames(JSON.parse(readFileSync(file, 'utf8')), name));
});

test('the commands keep their flags and formats, and the rules their ids', async () => {
  const repository = new Stored();
  const help = async (...command) => (await repository.run([...command, '--help'])).stdout;
  const flags = (text) => [
    ...matches(text, /^ {2}(?:-\w, )?(--[\w-]+)/gm),
    ...matches(text, /^ {2}(-\w),/gm),
    ...matches(/--format[^(]*\(choices:([^)]*)/.exec(text)?.[1] ?? '', /"(\w+)"/g),
  ];
  const top = await help();
  const commands = matches(top.split('Commands:')[1].split('\n\n')[0], /^ {2}(\w+)/gm).filter(
    (one) => one !== 'help',
  );
  const names = {};
  add(names, 'stowage', [...commands, ...flags(top)]);
  for (const command of commands) add(names, command, flags(await help(command)));
  expectKept('commands', names);
  expectKept('rules', { ids: (await repository.json('explain')).rules.map(({ id }) => id) });
});

describeWith(HELM_NEEDS, 'JSON', () => {
  test('keeps its keys', async () => {
    const names = {};
    const ask = async (repository, place, ...args) => jsonNames(await repository.json(...args), place, names);
    const [empty, repository] = [new Stored(), new Stored('yaml')];
    await ask(empty, 'init', 'init', '--no-cluster', '--repo', REPO_URL);
    await ask(empty, 'adopt', 'adopt', '--cluster', 'drivers', repository.path('dist/drivers'));
    await ask(empty, 'explain', 'explain');
    await ask(empty, 'explain RULE', 'explain', 'dead-value');
    await ask(repository, 'synth', 'synth');
    await ask(repository, 'check', 'check', ...CHARTS);
    repository.write({
      'template.yaml': 'apiVersion: v1\nkind: Namespace\nmetadata: { name: "{{ .name }}" }\n',
    });
    await ask(repository, 'check PATH', 'check', 'dist/drivers', 'template.yaml', ...CHARTS);
    await ask(repository, 'lock', 'lock', ...CHARTS);
    await repository.change();
    if (!RECORD_FROM) await repository.json('accept', '--all', '--base', 'HEAD', ...CHARTS);
    await ask(repository, 'diff', 'diff', '--base', 'HEAD', ...CHARTS);
    repository.edit('stowage.yaml', /^allow:[^]*/m, '');
    await ask(repository, 'diff', 'diff', '--base', 'HEAD', ...CHARTS);
    await ask(repository.write({ 'clusters/edge.yaml': undefined }), 'synth --check', 'synth', '--check');
    jsonNames(
      (await repository.run(['diff', '--base', 'absent', '--format', 'json'])).json,
      'failure',
      names,
    );
    expectKept('JSON', names);
  }, 300_000);
});

describeWith(API_SERVER_NEEDS, 'JSON about a live cluster', () => {
  const cluster = useCluster();

  test('keeps its keys', async () => {
    const repository = new Stored('typescript');
    await repository.json('synth');
    repository.commit().git('remote', 'add', 'origin', REPO_URL);
    repository.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    repository.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/main');
    cluster.argocd(repository);
    const names = {};
    for (const args of [['apply', '--interval', '200ms', '--timeout', '30s'], ['status']])
      jsonNames((await cluster.run(repository, [...args, 'east'])).json, args[0], names);
    expectKept('JSON about a live cluster', names);
  });
});
