import { parseRemoteBase } from '../../src/load/kustomize/finder';

test.each([
  ['github.com/a/b/c/d?ref=v1', 'https://github.com/a/b', 'c/d', 'v1'],
  ['https://git.example.com/a/b/c//d?timeout=90&version=v2', 'https://git.example.com/a/b/c', 'd', 'v2'],
  ['git::https://git.example.com/a/b/c.git/d', 'https://git.example.com/a/b/c.git', 'd', 'HEAD'],
  ['git@git.example.com:a/b/c', 'git@git.example.com:a/b', 'c', 'HEAD'],
  ['ssh://git@git.example.com:2222/a/b.git', 'ssh://git@git.example.com:2222/a/b.git', '', 'HEAD'],
  ['https://git.example.com/a/b/_git/c/d?ref=x/y', 'https://git.example.com/a/b/_git/c', 'd', 'x/y'],
])('the remote base %s', (name, repo, path, ref) => {
  expect(parseRemoteBase(name)).toEqual({ repo, path, ref });
});
