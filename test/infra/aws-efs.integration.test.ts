import { describeWith } from '../support/tools';
import { AWS_NEEDS, InfraCopy } from './tofu';

describeWith(AWS_NEEDS, 'infra/aws-efs against the AWS provider', () => {
  let infra: InfraCopy;
  beforeAll(() => {
    infra = new InfraCopy();
    infra.init('aws-efs');
    infra.init('examples/eks');
  });
  afterAll(() => infra.remove());

  test('the example, and so the module, is valid', () => {
    expect(infra.mustRun('examples/eks', ['validate'])).toContain('The configuration is valid');
  });

  test.each(['aws-efs', 'examples/eks'])('%s passes its own tests', (module) => {
    expect(infra.test(module)).toBeGreaterThan(0);
  });

  test('a test file without a mock is refused before tofu starts', () => {
    expect(() => infra.test('aws-efs', '# no mock, and no run')).toThrow('has no mock_provider block');
  });
});
