import { createHash } from 'node:crypto';

/*
 * A case is one Application or ApplicationSet with its files. In it, SELF stands for its own name and folder, REPO for
 * the URL of its repository, and CHARTS for that of a chart repository.
 */
export interface SourceCase {
  /** The choices that made it. */
  traits: string[];
  kind: 'Application' | 'ApplicationSet';
  /** Of an Application, only its sources. */
  spec: object;
  /** By their paths below its folder. */
  files: Record<string, string | { link: string }>;
  /** Whether it needs a repository of its own. */
  isAlone?: boolean;
}

/** The objects of an Application, or the Applications of a set, each as JSON. */
export type Outcome = string[] | 'refused';

/** Makes the seeded choices of one case, and notes those that have a name. */
export class Dice {
  readonly traits = new Set<string>();
  private throws = 0;

  constructor(private readonly seed: string) {}

  chance(share: number) {
    return this.next() < share;
  }

  pick<T>(...values: T[]): T {
    return values[Math.floor(this.next() * values.length)];
  }

  /** One of the options. Each key is a trait. */
  one<T>(subject: string, options: Record<string, T>): T {
    const name = this.pick(...Object.keys(options));
    this.traits.add(`${subject}: ${name}`);
    return options[name];
  }

  maybe<T>(share: number, subject: string, options: Record<string, T>): T | undefined {
    return this.chance(share) ? this.one(subject, options) : undefined;
  }

  some<T>(most: number, subject: string, options: Record<string, T>): T[] {
    const count = Math.floor(this.next() * (most + 1));
    return [...new Set(Array.from({ length: count }, () => this.one(subject, options)))];
  }

  private next() {
    return (
      createHash('sha256')
        .update(`${this.seed} ${(this.throws += 1)}`)
        .digest()
        .readUInt32BE() /
      2 ** 32
    );
  }
}

export const configMap = (name, data = '{ a: b }') =>
  `apiVersion: v1\nkind: ConfigMap\nmetadata: { name: ${name} }\ndata: ${data}\n`;

/** A chart that prints its values and its release. */
export const echoChart = (name, version = '1.0.0', more = '') => ({
  'Chart.yaml': `apiVersion: v2\nname: ${name}\nversion: ${version}\n${more}`,
  'values.yaml': 'a: chart\nmap: { x: 1, z: 2 }\nlist: [{ name: one, size: 1 }, { name: two }]\n',
  'templates/echo.yaml': configMap(
    '"{{ .Release.Name }}-{{ .Chart.Name }}"',
    '{ at: "{{ .Release.Namespace }} {{ .Chart.Version }}", values: {{ toJson .Values | squote }} }',
  ),
});
