import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseDocument, Scalar, visit } from 'yaml';
import { Failure } from '../../../core/errors';
import { shellWord } from '../../../core/text';
import type { Forge } from './forge';
import { packageRoot } from './package-file';
import type { PackageSource } from './package-source';

export interface Job {
  readonly forge: Forge;
  /** The folder of stowage.yaml, from the top of the repository. */
  readonly path?: string;
  /** Absent if the repository's own package.json brings Stowage. */
  readonly spec?: string;
  readonly action?: PackageSource['action'];
  /** GitLab's stage. */
  readonly stage?: string;
}

const template = (name: string): string => readFileSync(join(packageRoot(), 'templates', name), 'utf8');

/** Tells the jobs of several folders in one repository apart. */
export const suffixOf = (path = ''): string => path && `-${path.toLowerCase().replace(/[^a-z0-9]+/g, '-')}`;

function installation(spec: string | undefined): Record<'INSTALL' | 'STOWAGE', string> {
  if (spec === undefined) return { INSTALL: 'npm ci', STOWAGE: 'npx --no stowage' };
  // npm would install all the tools of Stowage's own tests to build it, which takes several times as long.
  const [, url, ref] = /^git\+((?:https?|file):[^#]+)(?:#(\w[\w./-]*))?$/.exec(spec) ?? [];
  if (url !== undefined) {
    const lines = [
      `git clone --quiet ${shellWord(url)} "$RUNNER_TEMP/stowage"`,
      ...(ref ? [`git -C "$RUNNER_TEMP/stowage" checkout --quiet ${ref} --`] : []),
      'npm ci --omit=dev --no-audit --no-fund --prefix "$RUNNER_TEMP/stowage"',
    ];
    return { INSTALL: lines.join('\n'), STOWAGE: 'node "$RUNNER_TEMP/stowage/bin/stowage.js"' };
  }
  return {
    INSTALL: `npm install --no-audit --no-fund --prefix "$RUNNER_TEMP/stowage" -- ${shellWord(spec)}`,
    STOWAGE: '"$RUNNER_TEMP/stowage/node_modules/.bin/stowage"',
  };
}

/** Fills the slots of a template, such as `__FOLDER__`, in its parsed values, so that YAML quotes what needs it. */
export function jobText({ forge, path, spec, action, stage = 'test' }: Job): string {
  const expanded = [path, spec].find((text) => text?.includes('$'));
  if (expanded !== undefined)
    throw new Failure(`CI would take the $ in ${expanded} for a variable.`, 'Use a name without it.');
  const slots = new Map(
    Object.entries({
      ...installation(spec),
      FOLDER: path ?? '.',
      SUFFIX: suffixOf(path),
      STAGE: stage,
      ACTION: action?.repository,
      REF: action?.ref,
      COMMENT: `node - <<'SCRIPT'\n${template('comment.js')}SCRIPT\n`,
    }),
  );
  const document = parseDocument(template(action ? 'github-action.yaml' : `${forge}.yaml`));
  visit(document, {
    Scalar(_, scalar) {
      if (typeof scalar.value !== 'string') return;
      const text = scalar.value.replace(/__([A-Z]+)__/g, (slot, name: string) => slots.get(name) ?? slot);
      scalar.value = text;
      if (text.includes('\n')) scalar.type = Scalar.BLOCK_LITERAL;
    },
  });
  return document.toString({ lineWidth: 0, flowCollectionPadding: false, singleQuote: true });
}
