import { execa } from 'execa';
import { parseAllDocuments } from 'yaml';
import { tool } from './tools.js';

/** Returns the manifests of a folder in `k8s`, as `kubectl apply -k` would send them. */
export const build = async (name) =>
  (await execa(tool('kubectl'), ['kustomize', `k8s/${name}`])).stdout;

export const objectsOf = async (name) =>
  parseAllDocuments(await build(name)).map((one) => one.toJS());

export const containersOf = ({ spec }) =>
  ['initContainers', 'containers'].flatMap((kind) => spec?.template?.spec[kind] ?? []);
