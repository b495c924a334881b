import { realpathSync } from 'node:fs';
import { relative } from 'node:path';
import { codeOf, InputError } from '../../../core/errors';
import { Draft, NotEditable } from '../../edit/draft';
import { DIST } from '../../generate/files';
import type { ApplicationNode } from '../../load/sources/application-node';
import { createRenderers } from '../../load/sources/rendering';
import { toPosix } from '../../load/tree/files';
import type { LoadFlags, Scope } from '../../review/scope';
import { loadWorkingTree, type LoadedTree } from '../../review/working-tree';
import type { ObjectChange } from '../move';
import { isGenerated, objectEditsOf } from './changes';
import { instructionFor } from './instructions';
import { editorFor } from './sources';
import { outputOf, whyEditIsWrong } from './verify';

export interface EditOptions extends LoadFlags {
  /** Only say which files would change. */
  readonly dryRun?: boolean;
}

export interface EditResult {
  /** The files that were written, created or removed, from `scope.cwd`. Empty if the user has to edit. */
  readonly files: readonly string[];
  /** Whether the input of a generated cluster has changed, so that `synth` must run. */
  readonly needsSynth: boolean;
  /** Set if no file was changed: why, in whole sentences, and what the output must become, one text for each change. */
  readonly byHand?: { readonly because: string; readonly instructions: readonly string[] };
}

/** An edit of a generator's output would be lost at its next run. */
function assertWrittenByHand(file: string, draft: Draft): void {
  const [firstLine = ''] = draft.originalOf(file)?.split('\n', 1) ?? [];
  if (draft.shown(file).startsWith(`${DIST}/`) || /^\ufeff?#.*do not edit/i.test(firstLine))
    throw new NotEditable(`${draft.shown(file)} is generated.`);
}

async function edit(
  changes: readonly ObjectChange[],
  scope: Scope,
  options: EditOptions,
): Promise<EditResult> {
  const renderers = createRenderers(options);
  const load = (isWanted: (node: ApplicationNode) => boolean): Promise<LoadedTree> =>
    loadWorkingTree(scope, options, renderers, isWanted);
  const tree = await load(() => false);
  const checkout = tree.graphs.at(-1)?.loader.rootSet.repositories.checkout;
  if (!checkout) throw new NotEditable('The working tree has no Application.');
  const draft = new Draft(realpathSync(checkout.top), realpathSync(scope.cwd));
  const objectEdits = objectEditsOf(changes);
  // All sources are looked up first, because a rename would hide the object from later lookups.
  const editors = objectEdits.map((objectEdit) =>
    editorFor(objectEdit, { ...tree, draft, snapshot: checkout.snapshot }),
  );
  for (const editor of editors) editor();
  const texts = draft.finish();
  const files = [...texts.keys()];
  for (const file of files) assertWrittenByHand(file, draft);
  const needsSynth = files.length > 0 && objectEdits.some(({ resource }) => isGenerated(resource));
  const result = { files: files.map((file) => draft.shown(file)).sort(), needsSynth };
  if (options.dryRun || files.length === 0) return result;

  const paths = files.map((file) => toPosix(relative(draft.top, file)));
  const owners = objectEdits.map(({ resource }) => resource.owner?.name);
  const isWanted = (node: ApplicationNode): boolean =>
    paths.some((path) => node.reads(path)) ||
    (!node.hasOnlyCharts && (isGenerated(node.resource) || owners.includes(node.resource.name)));
  const before = await outputOf(await load(isWanted));
  try {
    draft.save(texts);
    const fault = whyEditIsWrong(before, await outputOf(await load(isWanted)), objectEdits);
    if (fault !== undefined) throw new NotEditable(fault);
    return result;
  } catch (error) {
    draft.save(files.map((file) => [file, draft.originalOf(file)]));
    if (codeOf(error) === undefined) throw error;
    throw new NotEditable(`The files cannot be written. The system answers ${codeOf(error)}.`);
  }
}

/**
 * Makes all the changes in the user's own files, or none. Half a step must never be merged, so one change that has to
 * be made by hand leaves them all to the user.
 */
export async function editSource(
  changes: readonly ObjectChange[],
  scope: Scope,
  options: EditOptions,
): Promise<EditResult> {
  // An edit for one cluster must leave the others as they are.
  const generated = scope.generated && { ...scope.generated, only: undefined };
  try {
    return await edit(changes, { ...scope, generated }, options);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const byHand = { because: error.message, instructions: changes.map(instructionFor) };
    return { files: [], needsSynth: false, byHand };
  }
}
