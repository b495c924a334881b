import type { Rule } from '../../../core/rule';

export const hostPortClash: Rule = {
  id: 'host-port-clash',
  stage: 'check',
  severity: 'error',
  why: 'Two pods can land on one host and want the same port there. The scheduler sees only declared ports, not those of probes and arguments. It is a warning when no port is known, or when the pods select different nodes.',
  fix: 'Keep the pods apart with required anti-affinity, or move a port.',
};
