import { chartFiles } from './charts';

const storage = (kind, name) => `apiVersion: storage.k8s.io/v1\nkind: ${kind}\nmetadata: { name: ${name} }`;

/** The chart that the manual's examples make up. */
export const MY_DRIVER = chartFiles('my-driver', '1.2.3', {
  driver: `${storage('CSIDriver', 'disk.example.com')}\nspec: { attachRequired: false }\n`,
  class: `{{ if .Values.storageClass.create }}\n${storage('StorageClass', 'disk')}\nprovisioner: disk.example.com\n{{ end }}`,
});

/** A page's fenced blocks, each with the keys of its info string. */
export function blocksOf(page) {
  return [...page.matchAll(/^```(\w+)(.*)\n([^]*?)^```$/gm)].map(([, language, info, body]) => ({
    language,
    body,
    ...Object.fromEntries(
      [...info.matchAll(/(\w+)=(?:"(.*)"|(\S+))/g)].map(([, key, quoted, bare]) => [key, quoted ?? bare]),
    ),
  }));
}

/** The text before and after a `diff` block. */
export function sidesOf(body): [string, string] {
  const side = (without) => body.replace(new RegExp(`^\\${without}.*\n`, 'gm'), '').replace(/^./gm, '');
  return [side('+'), side('-')];
}
