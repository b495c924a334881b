import type { Rule } from '../../../core/model/rule';
import { hiddenClassesOf } from '../../../charts/drivers/lookup';
import type { BuiltinClass } from '../../../core/model/facts';
import { severityOfHidden } from './hidden';

export const builtinClassConflict: Rule = {
  id: 'builtin-class-conflict',
  stage: 'synth',
  severity: 'error',
  why: 'The distribution, or a driver such as Longhorn, already manages a class of this name. The two owners would undo each other.',
  fix: 'Choose another name, or take the class out of `builtinClasses` if the cluster does not have it.',
  cluster: (cluster) =>
    cluster.storageClasses.flatMap((subject) => {
      const isNamed = ({ name }: BuiltinClass): boolean => name === subject.name;
      const maker = hiddenClassesOf(cluster.releases).find(isNamed)?.release;
      if (maker) {
        const message = `${maker.chartName} makes a class ${subject.name} by itself, and deletes any other of that name.`;
        return { subject, severity: severityOfHidden(maker, cluster), message, hint: 'Choose another name.' };
      }
      if (!cluster.facts.builtinClasses.some(isNamed)) return [];
      return {
        subject,
        message: `The cluster already has a class ${subject.name}, which its distribution manages.`,
        hint: 'Choose another name, or leave it out of builtinClasses if the cluster does not have it.',
      };
    }),
};
