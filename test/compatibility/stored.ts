import { cpSync, mkdirSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { helmEnv } from '../support/charts';
import { PROJECT, start, Workspace } from '../support/workspace';

/** The folder of a built release, whose names are then recorded. The tests run against it instead of this checkout. */
export const RECORD_FROM = process.env.STOWAGE_RECORD_FROM;
export const PACKAGE = RECORD_FROM ?? PROJECT;
export const CHARTS = ['--charts', join(__dirname, 'stored/charts')];

const env = helmEnv();

/** A copy of a repository as a release left it, with the package installed. The first release, 4e619b8, has no folder of its own. */
export class Stored extends Workspace {
  constructor(readonly name?: 'yaml' | 'typescript' | '361098f/base') {
    super({ '.gitignore': 'node_modules\n' });
    if (name) this.copy(name);
    mkdirSync(this.path('node_modules'));
    symlinkSync(PACKAGE, this.path('node_modules/cdk8s-stowage'));
    for (const peer of ['cdk8s', 'cdk8s-plus-30', 'constructs'])
      symlinkSync(join(PACKAGE, 'node_modules', peer), this.path(`node_modules/${peer}`));
    this.commit();
  }

  private copy(name) {
    cpSync(join(__dirname, 'stored', name), this.root, { recursive: true });
  }

  override start(args, options = {}) {
    return start(process.execPath, [join(PACKAGE, 'bin/stowage.js'), ...args], {
      cwd: this.root,
      env,
      ...options,
    });
  }

  async json(...args) {
    const { json, stderr } = await this.run([...args, '--format', 'json']);
    expect(stderr).toBe('');
    return json;
  }

  /** Makes every risky change at once. Each comes with the waiver that the release asked for. */
  async change() {
    this.write({ clusters: undefined }).copy(join(dirname(this.name!), 'changed'));
    expect(errorsOf(await this.json('synth'))).toEqual([]);
    return this;
  }
}

export const errorsOf = ({ findings }) => findings.filter(({ severity }) => severity === 'error');
