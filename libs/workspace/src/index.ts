/**
 * This library has a Ticket's directory, the sandbox that is the only way into it, and the host's
 * git.
 */
export * from './bases/reuse.js';
export { BaseStore } from './bases/store.js';
export * from './blocked-commands.js';
export * from './commit-files.js';
export * from './directory.js';
export {
  withoutBrackets,
  type ConnectionRequest,
  type Fence,
  type Filter,
  type Route,
} from './fence/fence.js';
export { readChanges, type Changes } from './git/changes.js';
export * from './git/checkout.js';
export * from './git/history.js';
export { trySigning, type Signing } from './git/signing.js';
export * from './git/snapshot.js';
export * from './git/submodules.js';
export * from './instructions/instructions.js';
export * from './instructions/root-instructions.js';
export * from './instructions/skills.js';
export * from './jobs.js';
export { Cgroups } from './limits/cgroup.js';
export { findCgroup, openLimiter } from './limits/delegation.js';
export { explainBreach, type Breach, type Enforcement, type Limits } from './limits/limits.js';
export { disksOf, findShortage, isDiskFull } from './limits/space.js';
export * from './mirror.js';
export * from './output.js';
export { contains } from './paths.js';
export { branchesIn } from './refs.js';
export * from './repository-failure.js';
export * from './sandboxes/advice.js';
export * from './sandboxes/choose.js';
export * from './sandboxes/sandbox.js';
export * from './sandboxes/sidecar/server.js';
export { detectProjects, likelyTests } from './set-up/detect.js';
export * from './set-up/inputs.js';
export { at, quote, tryParse } from './set-up/project.js';
export * from './set-up/set-up.js';
export { environmentWith, type EnvironmentAdditions } from './set-up/shell.js';
export * from './tether.js';
export * from './work-root.js';
