import type { Subject } from '../../../core/finding';
import type { UncheckedInput } from '../../../core/model/unchecked-input';
import {
  mayDeclareApplications,
  uncheckedInputOf,
  type ResolvedSource,
  type SourceContent,
} from './resolved-source';
import type { RootSet } from './root-set';
import { writtenApplications } from './written-applications';

/** Whether Applications may be hidden behind an unchecked file or chart of this source. They may read any file. */
function hidesApplications(
  input: UncheckedInput,
  source: ResolvedSource,
  content: SourceContent,
  { tree }: RootSet,
): boolean {
  if (input.isOnlyListed || !source.mayHoldApplications) return false;
  if (source.type !== 'directory' || !input.reads) return content.resources === undefined;
  return mayDeclareApplications(tree(), tree().paths.filter(input.reads));
}

/** Loads one source of an Application or a set. An error becomes an unchecked input. */
export async function loadSource(
  subject: Subject,
  source: ResolvedSource,
  rootSet: RootSet,
): Promise<SourceContent> {
  try {
    const { uncheckedInputs = [], ...content } = await source.load();
    const completed = uncheckedInputs.map((input) => ({
      ...input,
      reads: input.reads ?? source.reads,
      mayReadAnyFile: input.mayReadAnyFile ?? hidesApplications(input, source, content, rootSet),
    }));
    return { ...content, uncheckedInputs: completed };
  } catch (error) {
    const input = uncheckedInputOf(subject, error, source.reads);
    if (!source.mayHoldApplications) return { uncheckedInputs: [input] };
    const resources = writtenApplications(source, rootSet);
    return { resources, uncheckedInputs: [{ ...input, mayReadAnyFile: resources === undefined }] };
  }
}
