import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { canonical, groupBy, listAt, unique, type Path } from '../../../core/data';
import { unlessInputError, unlessThrows } from '../../../core/errors';
import type { Finding, ManifestReference } from '../../../core/finding';
import { isKubeObject } from '../../../core/kubernetes/object';
import { extendLists } from '../../edit/lists';
import { editYaml } from '../../edit/yaml';
import { lineAt, toData } from '../../load/yaml/nodes';
import { parseMap } from '../../load/yaml/parse';
import { specDigestOf } from '../../rules/argocd/additions';
import { layerFixes, type ComponentFinding } from './layer-fixes';
import type { Fix } from './planned-fix';
import type { CheckReport } from './run';

export interface FixPlan {
  readonly fixes: readonly Fix[];
  /** The new text of each file. */
  readonly texts: ReadonlyMap<string, string>;
  /** The fixes that cannot be written without changing something else in their file. */
  readonly refused: readonly Fix[];
}

function manifestFixes(findings: readonly Finding[]): Fix[] {
  const fixes = findings.flatMap((finding): Fix[] => {
    const { to: object, path = [], items = [] } = finding.addition ?? {};
    if (typeof object !== 'object' || !object.file || !/\.ya?ml$/.test(object.file)) return [];
    return [{ file: object.file, object, path, inherited: [], added: items, findings: [finding] }];
  });
  return [...groupBy(fixes, ({ object, path }) => canonical([object, path])).values()].map((group) => ({
    ...group[0],
    added: unique(group.flatMap(({ added }) => added)),
    findings: group.flatMap((fix) => fix.findings),
  }));
}

function valueFix(finding: Finding): Fix | [] {
  const { edit } = finding;
  return edit
    ? { file: edit.file, path: edit.path, inherited: [], added: [], edit, findings: [finding] }
    : [];
}

/** Where the object lies in a document, if it is written there just as Argo CD gets it. */
function pathOfObject(document: string, { kind, name, specDigest }: ManifestReference): Path | undefined {
  const data = unlessInputError(() => toData(parseMap(document.replace(/^\ufeff/, ''))));
  const isIt = (object: unknown): boolean =>
    isKubeObject(object) &&
    object.kind === kind &&
    object.metadata.name === name &&
    specDigestOf(object) === specDigest;
  const index = listAt(data, 'items').findIndex(isIt);
  if (isIt(data)) return [];
  return index === -1 ? undefined : ['items', index];
}

function editFile(text: string, fixes: readonly Fix[]): { text: string; made: Fix[]; refused: Fix[] } {
  const edits = fixes.flatMap(({ edit }) => edit ?? []);
  if (edits.length > 0) {
    const edited = unlessInputError(() => editYaml(text, edits));
    const tried = fixes.filter(({ edit }) => edit);
    return edited === undefined
      ? { text, made: [], refused: tried }
      : { text: edited, made: tried, refused: [] };
  }
  const result = { text: '', made: [] as Fix[], refused: [] as Fix[] };
  let offset = 0;
  for (const document of fixes[0]?.object ? text.split(/^(?=---(?:\s|$))/m) : [text]) {
    const [firstLine, lastLine] = [lineAt(text, offset), lineAt(text, offset + document.length - 1)];
    offset += document.length;
    const extensions = fixes.flatMap((fix) => {
      const { line = firstLine } = fix.object ?? {};
      if (line < firstLine || line > lastLine) return [];
      const start = fix.object ? pathOfObject(document, fix.object) : [];
      return start ? { fix, path: [...start, ...fix.path], items: [...fix.inherited, ...fix.added] } : [];
    });
    const edited = extensions.length > 0 ? extendLists(document, extensions) : { text: document, made: [] };
    result.text += edited.text;
    for (const extension of extensions)
      result[edited.made.includes(extension) ? 'made' : 'refused'].push(extension.fix);
  }
  return result;
}

const isOfComponent = (finding: Finding): finding is ComponentFinding =>
  typeof finding.addition?.to === 'string';

/** Works out the edits for the findings that are not waived. It writes nothing. */
export function planFixes({ findings, generation }: CheckReport, root: string): FixPlan {
  const wanted = [
    ...(generation ? layerFixes(findings.filter(isOfComponent), generation) : []),
    ...manifestFixes(findings),
    ...findings.flatMap(valueFix),
  ];
  const plan = { fixes: [] as Fix[], texts: new Map<string, string>(), refused: [] as Fix[] };
  for (const [file, fixes] of groupBy(wanted, (fix) => fix.file)) {
    const bytes = unlessThrows(() => readFileSync(resolve(root, file)));
    const original = bytes?.toString();
    // A file in another encoding would not survive.
    if (original === undefined || !bytes?.equals(Buffer.from(original))) continue;
    const { text, made, refused } = editFile(original, fixes);
    if (made.length > 0) plan.texts.set(file, text);
    plan.fixes.push(...made);
    plan.refused.push(...refused);
  }
  return plan;
}
