import { FIELDS } from '../../src/rules/input/fields';
import { argocdCrds, REAL_CRDS } from '../support/crds';
import { describeWith } from '../support/tools';

describeWith({ STOWAGE_ARGOCD_CRDS: REAL_CRDS }, 'the known fields', () => {
  test.each(['Application', 'AppProject'])('of %s are those of its CRD', (kind) => {
    const crds = JSON.parse(JSON.stringify(argocdCrds('v3.5.1')));
    const root = crds.find(({ spec }) => spec.names.kind === kind).spec.versions[0].schema.openAPIV3Schema;
    for (const [place, fields] of Object.entries(FIELDS[kind])) {
      const schema = place
        .split('.')
        .filter(Boolean)
        .reduce((parent, key) => parent.properties[key].items ?? parent.properties[key], root);
      expect([place, fields.split(' ').sort()]).toEqual([place, Object.keys(schema.properties).sort()]);
    }
  });
});
