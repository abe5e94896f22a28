import { EFFECT_KINDS, type EffectKind } from '#domain';

export const TRIGGERS_QUEUE = 'triggers';
export const COMMANDS_QUEUE = 'commands';

/** Each replica has its own queues of these. */
const OF_REPLICA: EffectKind[] = ['launch', 'delivery'];

export function effectQueue(kind: EffectKind, replica: string | null): string {
  return replica === null ? kind : `${kind}.${replica}`;
}

export function allQueues(replicas: string[]): string[] {
  return [
    TRIGGERS_QUEUE,
    COMMANDS_QUEUE,
    ...EFFECT_KINDS.filter((kind) => !OF_REPLICA.includes(kind)),
    ...replicas.flatMap((replica) => OF_REPLICA.map((kind) => effectQueue(kind, replica))),
  ];
}
