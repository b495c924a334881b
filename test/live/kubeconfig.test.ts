import { delimiter } from 'node:path';
import { findContext } from '../../src/load/live/kubeconfig';
import { Workspace } from '../support/workspace';

const context = (name, cluster, user?) => ({ name, context: { cluster, user } });
const files = new Workspace({
  'a/config': {
    contexts: [
      context('lab', 'lab', 'me'),
      context('serverless', 'none'),
      context('userless', 'lab', 'none'),
    ],
    clusters: [
      { name: 'lab', cluster: { server: 'https://a.example.com/', 'certificate-authority': 'ca.crt' } },
    ],
  },
  'b/config': {
    clusters: [{ name: 'lab', cluster: { server: 'https://b.example.com' } }],
    users: [{ name: 'me', user: { tokenFile: 'token', exec: { command: './login' } } }],
  },
  broken: 'users:\n  - token: "hunter2\n',
});

afterEach(() => jest.restoreAllMocks());

test('merges the files of KUBECONFIG as kubectl does', () => {
  jest.replaceProperty(process, 'env', {
    KUBECONFIG: ['absent', 'a/config', 'b/config'].map((one) => files.path(one)).join(delimiter),
  });
  expect(findContext(undefined, 'lab')).toMatchObject({
    server: 'https://a.example.com',
    cluster: { 'certificate-authority': files.path('a/ca.crt') },
    user: { tokenFile: files.path('b/token'), exec: { command: files.path('b/login') } },
  });
});

test('has no fallback when there is no file', () => {
  jest.replaceProperty(process, 'env', { KUBECONFIG: files.path('absent') });
  expect(() => findContext(undefined, 'lab')).toThrow('There is no kubeconfig');
});

test.each([
  ['absent', 'lab', /cannot be read: ENOENT/],
  ['broken', 'lab', /cannot be read: it is not a YAML map \(line \d\)\.$/],
  ['a/config', 'lap', /has no context lap/],
  ['a/config', 'serverless', /no cluster with a valid server/],
  ['a/config', 'userless', /user that is not defined/],
])('%s with the context %s fails', (file, name, message) => {
  expect(() => findContext(files.path(file), name)).toThrow(message);
});
