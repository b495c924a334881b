import type { Field } from './field';

export const MAX_ANNOTATION_BYTES = 262_144;

export function checkLabels(labels: Field): void {
  for (const label of labels.entries) {
    label.keyHasForm('labelKey');
    label.hasForm('labelValue');
  }
}

/** The labels and annotations of an object or a template. */
export function checkMetadata(metadata: Field): void {
  checkLabels(metadata.at('labels'));
  const annotations = metadata.at('annotations');
  let bytes = 0;
  for (const annotation of annotations.entries) {
    annotation.keyHasForm('anyCaseKey');
    bytes += Buffer.byteLength(annotation.key + annotation.text);
  }
  if (bytes > MAX_ANNOTATION_BYTES)
    annotations.refuse(`has more than ${MAX_ANNOTATION_BYTES} bytes`, 'Shorten them.');
}

/** An expression of a label selector or a node selector. */
function checkRequirement(requirement: Field): void {
  const [operator, values] = [requirement.at('operator').text, requirement.at('values')];
  requirement.at('key').hasForm('labelKey');
  if (['In', 'NotIn', 'Gt', 'Lt'].includes(operator)) values.require();
  if (['Exists', 'DoesNotExist'].includes(operator)) values.forbid(`with the operator ${operator}`);
  if (['Gt', 'Lt'].includes(operator) && values.items.length > 1)
    values.refuse(`takes one value with the operator ${operator}`, 'Keep one.');
}

export function checkSelector(selector: Field): void {
  checkLabels(selector.at('matchLabels'));
  for (const requirement of selector.at('matchExpressions').items) {
    requirement.at('operator').isOneOf(['In', 'NotIn', 'Exists', 'DoesNotExist']);
    checkRequirement(requirement);
    for (const value of requirement.at('values').items) value.hasForm('labelValue');
  }
}

export function checkNodeTerm(term: Field): void {
  term.at('matchExpressions').items.forEach(checkRequirement);
}
