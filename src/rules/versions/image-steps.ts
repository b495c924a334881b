import type { Image } from '../../../core/kubernetes/image';
import { isPersistent, isSameStore, overlaps, type Mount } from '../../../core/kubernetes/mounts';
import { order, type Program } from '../../../systems/common/program';
import type { ContainerChange } from '../containers/changes';
import { dataMountsOf, likelyDataOf, type Instance } from '../containers/instance';
import { judgeStep, unknownStep, type RiskyStep } from './verdict';

const nameOf = ({ tag, digest }: Image): string => [tag, digest?.slice(0, 19)].filter(Boolean).join('@');

/** Where its data is, or may be when the folder is not known to be on any volume. */
function dataOf(instance: Instance): Mount[] {
  const place = instance.folders[0]?.place;
  return place ? [place].filter(isPersistent) : likelyDataOf(instance);
}

/** Whether the new container gets the files that the old one wrote. */
function inheritsData({ before, after }: ContainerChange): boolean {
  return dataOf(before).some((old) =>
    dataMountsOf(after).some((fresh) => (old.store.type === 'claim' ? isSameStore : overlaps)(old, fresh)),
  );
}

function judge(program: Program, { before, after }: ContainerChange): RiskyStep | undefined {
  const [old, launch] = [before.launch, after.launch];
  const replaced = before.program === program ? undefined : before.program?.name;
  if (replaced !== undefined && !program.replaces?.includes(replaced)) return undefined;
  const [from, to] = [old.version, launch.version];
  if (from && to) return judgeStep(program, { from, to, replaced, launch });
  const isSame =
    old.image.digest && launch.image.digest
      ? old.image.digest === launch.image.digest
      : old.image.tag === launch.image.tag;
  if (isSame && !replaced) return undefined;
  const least = launch.image.tag === 'latest' ? program.latest : undefined;
  const verdict =
    from && least && order(from, least) < 0 && judgeStep(program, { from, to: least, replaced, launch });
  if (verdict) return { ...verdict, step: { from, to: `latest, which is ${least} or later`, replaced } };
  return unknownStep(program, from ?? nameOf(old.image), to ?? nameOf(launch.image));
}

/** The step that a container's image makes, if data is there to take it. */
export function imageStep(succession: ContainerChange): RiskyStep | undefined {
  const { before, after } = succession;
  const { program } = after;
  if (!program || !before.program || (program.folders && !inheritsData(succession))) return undefined;
  const verdict = judge(program, succession);
  const [folder] = before.folders;
  if (!verdict || !program.folders || (folder ? folder.place : !before.isScripted)) return verdict;
  return {
    ...verdict,
    severity: 'warning',
    effect: `${verdict.effect} Git does not show that its volume holds this data.`,
  };
}
