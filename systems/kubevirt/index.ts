import { canonical, valueAt, type Path } from '../../core/data';
import type { KubeObject } from '../../core/kubernetes/object';
import { claimsAt, itemsAt, OWNED, present } from '../common/claims';
import type { ClaimSet, DataKind } from '../common/data-kind';
import type { System } from '../common/system';

const diskAt = (object: KubeObject, at: Path, name: string): ClaimSet[] =>
  present(object, [...at, 'spec', 'storage'], [...at, 'spec', 'pvc']).map((path) =>
    claimsAt(object, path, name, OWNED),
  );

/** What fills the disk. The query and the account of a URL may be secret, and are left out. */
function sourceOf(object: KubeObject): string {
  const source = valueAt(object, 'spec.source') ?? valueAt(object, 'spec.sourceRef');
  return canonical(source).replace(/\?[^"]*|(?<=\/\/)[^/"]*@/g, '');
}

const dataVolume: DataKind = {
  group: 'cdi.kubevirt.io',
  kind: 'DataVolume',
  claims: (object) =>
    diskAt(object, [], 'disk').map((disk) => ({
      ...disk,
      fixed: { ...disk.fixed, source: sourceOf(object) },
    })),
  refusesChanges: true,
};

/** A virtual machine owns the disks that it has templates for. It does not own disks that it only refers to. */
const virtualMachine: DataKind = {
  group: 'kubevirt.io',
  kind: 'VirtualMachine',
  claims: (object) =>
    itemsAt(object, 'spec.dataVolumeTemplates').flatMap(({ at, name }) => diskAt(object, at, name)),
};

export const kubevirt: System = {
  kinds: [dataVolume, virtualMachine],
  makers: [
    { ...dataVolume, makes: ({ metadata }) => [{ kind: 'PersistentVolumeClaim', name: metadata.name }] },
    {
      ...virtualMachine,
      makes: (object) =>
        itemsAt(object, 'spec.dataVolumeTemplates').map(({ name }) => ({
          kind: 'PersistentVolumeClaim',
          name,
        })),
    },
  ],
};
