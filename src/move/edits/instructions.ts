import { formatPath, valueAt } from '../../../core/data';
import { mask } from '../../../core/masking';
import type { Resource } from '../../../core/model/resource';
import { FIELD } from '../../../core/place';
import { toYaml } from '../../../core/yaml-text';
import type { FieldChange } from '../../../systems/common/references';
import type { ObjectChange } from '../move';
import { changedObject } from './changes';

export function describeObject({ kind, namespace, name }: Resource): string {
  return `${kind} ${namespace ? `${namespace}/` : ''}${name}`;
}

function placeOf(resource: Resource): string {
  const { file, line } = resource.locate([]);
  return file === undefined ? '' : ` (${file}${line === undefined ? '' : `:${line}`})`;
}

function describeFields(resource: Resource, fields: readonly FieldChange[]): string[] {
  const before = mask(resource.object, FIELD);
  const after = mask(changedObject(resource.object, fields), FIELD);
  return fields.map(({ path, value }) => {
    const old = valueAt(before, path);
    const now = `It is ${old === undefined ? 'not set' : JSON.stringify(old)} now.`;
    const wanted = value === undefined ? 'be absent' : `be ${JSON.stringify(valueAt(after, path))}`;
    return `${formatPath(path)} must ${wanted}. ${now}`;
  });
}

function linesOf(change: ObjectChange): string[] {
  const { resource } = change;
  const subject = `${describeObject(resource)}${placeOf(resource)}`;
  if (change.action === 'remove') return [`${subject} must no longer be in the output.`];
  if (change.action === 'edit') return [`In ${subject}:`, ...describeFields(resource, change.fields)];
  const manifest = toYaml(mask(change.object, FIELD)).trimEnd().split('\n');
  return [`The Application that has ${subject} must also have:`, ...manifest];
}

/** What the output must become, for a user who edits by hand. The lines after the first are indented. */
export function instructionFor(change: ObjectChange): string {
  return [...linesOf(change), ...(change.hint ? [change.hint] : [])].join('\n  ');
}
