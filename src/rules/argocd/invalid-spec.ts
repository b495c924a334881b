import { mapAt, textAt, valueAt } from '../../../core/data';
import { isApplication, type ApplicationResource } from '../../../core/model/resource';
import { defineRule, type Observation } from '../../../core/model/rule';

function* faultsOf(subject: ApplicationResource): Generator<Observation> {
  const { object, target, sources } = subject;
  const [name, server] = ['name', 'server'].map((key) => textAt(object, ['spec', 'destination', key]));
  const at = ['spec', 'destination'];
  if (name && server) {
    const message = `The destination of ${target} has both a name and a server. Argo CD does not sync it.`;
    yield { subject, at, message, hint: 'Keep the one that it has synced with so far.' };
  }
  if (!name && !server) {
    const message = `The destination of ${target} has neither a name nor a server. Argo CD does not sync it.`;
    const hint = "Set one of them. Argo CD's own cluster is `server: https://kubernetes.default.svc`.";
    yield { subject, at, message, hint };
  }
  if (valueAt(object, 'spec.source') && sources.some((source) => source.at.includes('sources')))
    yield {
      subject,
      at: ['spec', 'source'],
      severity: 'warning',
      // An edit of the ignored source is reported again, because it does nothing.
      faults: [mapAt(object, 'spec.source')],
      message: `${target} has both source and sources, and Argo CD ignores source.`,
      hint: 'Remove source. If it is meant to be deployed, move it into sources.',
    };
}

export const invalidSpec = defineRule('invalid-spec', 'check', {
  why: 'Argo CD does not sync an Application whose destination has both a name and a server, or neither. A `source` beside `sources` is ignored, which is a warning.',
  fix: 'Give the destination exactly one of the two, and keep all sources in `sources`.',
  cluster: ({ written }) =>
    written.filter(isApplication).flatMap((application) => [...faultsOf(application)]),
});
