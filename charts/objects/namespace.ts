// Only the plain objects: the rest of cdk8s-plus would slow every start.
import * as k8s from 'cdk8s-plus-30/lib/imports/k8s';
import type { Construct } from 'constructs';
import type { KubeObject } from '../../core/kubernetes/object';
import type { NamespacePlan } from '../plan/namespaces';
import { keptAnnotations, withUserData } from './metadata';

/** A Namespace that Argo CD never deletes, since its claims would go with it. */
export class NamespaceObject extends k8s.KubeNamespace {
  private readonly plan: NamespacePlan;

  public constructor(scope: Construct, id: string, plan: NamespacePlan) {
    super(scope, id, { metadata: { name: plan.name } });
    this.plan = plan;
  }

  public override toJson(): KubeObject {
    const { labels, annotations } = this.plan;
    return withUserData(super.toJson(), { labels, annotations: keptAnnotations(annotations) });
  }
}
