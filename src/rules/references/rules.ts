import { defineRule, type Rule } from '../../../core/model/rule';
import { brokenReferences, newlyBrokenReferences } from './broken';
import { CLAIMS, CLASSES, NAMESPACES, SECRETS, VOLUMES } from './kinds';
import type { ReferenceKind } from './reference';

const VERDICT =
  'It is an error if Git has an almost identical name. Otherwise the object may have been created outside Git, so it is at most a warning.';

function referenceRule(id: string, kind: ReferenceKind, why: string, fix: string): Rule {
  return defineRule(id, 'check', {
    why: `${why} ${VERDICT}`,
    fix,
    isChangeEnough: true,
    cluster: (cluster) => brokenReferences(kind, cluster),
    change: (comparison) => newlyBrokenReferences(kind, comparison),
  });
}

export const unknownClaim = referenceRule(
  'unknown-claim',
  CLAIMS,
  "A pod mounts a claim that nothing in Git creates in its namespace, so it stays Pending. The claims of a StatefulSet's templates and of operators count.",
  'Correct the name or the namespace, or add the claim.',
);

export const unknownVolume = referenceRule(
  'unknown-volume',
  VOLUMES,
  "A claim's `volumeName` names a volume that is not in Git, so the claim stays Pending, and the name cannot be changed afterwards. The name of a provisioned volume is left alone.",
  'Correct the name, or add the volume.',
);

export const unknownClass = referenceRule(
  'unknown-class',
  CLASSES,
  "A claim, a claim template or an operator's resource names a class that the cluster lacks, so the claim stays Pending, and its class cannot be changed afterwards. In a hand-written repository, only a name that resembles a class is reported.",
  'Correct the name, or add the class. List one that the cluster already has under `builtinClasses`.',
);

export const unknownSecret = referenceRule(
  'unknown-secret',
  SECRETS,
  "A class, a volume or a driver's values name a Secret that nothing in Git creates, so volumes are not created or mounted. One that an ExternalSecret, a SealedSecret or the like makes counts. A change that renames or deletes the Secret is an error.",
  'Correct the name or the namespace, or add what creates the Secret. Keep a Secret for as long as a volume names it.',
);

export const unknownNamespace = referenceRule(
  'unknown-namespace',
  NAMESPACES,
  'An Application syncs objects into a namespace that nothing in Git creates, so the sync fails. `CreateNamespace=true` covers only the destination. `diff` assumes that a namespace exists if the base already syncs into it.',
  'Correct the name, add the Namespace, or give the Application the sync option `CreateNamespace=true`.',
);
