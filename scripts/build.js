const { execFileSync } = require('node:child_process');
const { createHash } = require('node:crypto');
const { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');

// npm builds whenever it links this checkout, as `npx stowage` does on every call. So an unchanged source is not
// built again.
const STAMP = 'lib/source.sha256';
const sources = ['core', 'systems', 'charts', 'imports', 'scripts', 'src']
  .flatMap((folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => /\.([jt]s|json)$/.test(file));
// A job of CI installs with --omit=dev, as it needs the command and no types.
const hasTypes = existsSync('node_modules/typescript');
const hash = createHash('sha256').update(`${process.version} ${hasTypes}`);
for (const file of [...sources.sort(), 'package.json', 'tsconfig.json'])
  hash.update(file).update(readFileSync(file));
const digest = hash.digest('hex');

if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== digest) {
  const node = (...args) => execFileSync(process.execPath, args, { stdio: 'inherit' });
  rmSync('lib', { recursive: true, force: true });
  node(require.resolve('tsx/cli'), 'scripts/bundle.ts');
  if (hasTypes) node(require.resolve('tsx/cli'), 'scripts/declarations.ts');
  writeFileSync(STAMP, digest);
}
