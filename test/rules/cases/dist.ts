import { NFS } from '../../support/components';
import { component } from './given';

export const TABLES = {
  'skipped-by-argocd': [
    [
      'the skip marker',
      component({ ...NFS, annotations: { a: 'see +argocd:skip-file-rendering' } }),
      'error Application/one',
    ],
    ['other words', component({ ...NFS, annotations: { a: 'see argocd' } })],
  ],
};
