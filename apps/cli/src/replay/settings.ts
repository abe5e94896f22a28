import {
  modelSettings,
  repositorySettings,
  withRepositorySettings,
  type ModelSettings,
  type Settings,
} from '#contracts';
import { SETTINGS, withRepository } from '#platforms';
import { contains } from '#workspace';
import type { OwnGroups } from '../ask/settings.js';

/** Adapts the team's settings to a copy of its repository, and closes their ways to later history. */
export class ReplaySettings {
  /** These are the team's settings, as they apply to the user's repository. */
  readonly shared: Settings;

  constructor(
    groups: OwnGroups,
    private readonly root: string,
    private readonly hidden: string[],
  ) {
    this.shared = {
      ...groups,
      sources: SETTINGS.sources.parse({}),
      policy: SETTINGS.policy.parse({}),
    };
  }

  forCopy(path: string): Settings {
    const { shared, hidden } = this;
    const own = repositorySettings(shared, this.root);
    const execution = { ...shared.execution, workRoot: null, repositories: [] };
    return {
      ...shared,
      sources: withRepository(shared.sources, path),
      // The other fields keep their defaults. They can reach a clone or a forge, or need a person.
      execution: withRepositorySettings(execution, path, {
        agent: own.agent,
        setup: own.setup,
        setupSecrets: own.setupSecrets,
        preparedBase: own.preparedBase,
        variables: own.variables,
        check: own.check,
        testFiles: own.testFiles,
        secondLookOverLines: own.secondLookOverLines,
        allowedHosts: own.allowedHosts,
        network: own.network && 'filtered',
        mounts: own.mounts
          .filter((mount) => !hidden.some((folder) => contains(folder, mount.path)))
          .map((mount) => ({ ...mount, writable: false })),
      }),
    };
  }

  /** The limits and prices in the settings apply unless they are for a model of another name. */
  model(name: string): ModelSettings {
    const { model } = this.shared.execution;
    return (model.name ?? name) === name ? { ...model, name } : modelSettings.parse({ name });
  }

  /** The model under test is the Router's too, unless the settings name one for it. */
  routerModel(name: string): ModelSettings {
    const { model } = this.shared.evaluation;
    return model.name === null ? this.model(name) : model;
  }

  /**
   * `limit` becomes the monthly budget, because that is the one which holds back every model call,
   * the Router's too.
   */
  forAttempt(path: string, model: string, limit: number): Settings {
    const { evaluation, execution, ...others } = this.forCopy(path);
    const none = { tokens: null, cost: null, steps: null };
    return {
      ...others,
      evaluation: { ...evaluation, model: this.routerModel(model) },
      execution: {
        ...execution,
        model: this.model(model),
        budgets: { ...execution.budgets, daily: none, monthly: { ...none, cost: limit } },
      },
    };
  }
}
