import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import ts from 'typescript';
import { PROJECT } from '../support/workspace';

test('the build adds `...null` to object literals only, and to no string or pattern', () => {
  const code = readFileSync(join(PROJECT, 'lib/cli.js'), 'utf8');
  let literals = 0;
  const visit = (node: ts.Node): void => {
    if (ts.isObjectLiteralExpression(node) && code.startsWith('...null,', node.properties.pos)) literals += 1;
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile('cli.js', code, ts.ScriptTarget.Latest));
  expect(literals).toBeGreaterThan(0);
  expect(code.split('{...null,').length - 1).toBe(literals);
});
