import type { EffectKind } from '#domain';

export const TRIGGERS_QUEUE = 'triggers';
export const COMMANDS_QUEUE = 'commands';

export function effectQueue(kind: EffectKind, replica: string | null): string {
  return replica === null ? kind : `${kind}.${replica}`;
}

export function allQueues(replicas: string[]): string[] {
  return [
    TRIGGERS_QUEUE,
    COMMANDS_QUEUE,
    ...(['assessment', 'relay', 'notice', 'reply', 'description', 'links'] as const).map((kind) =>
      effectQueue(kind, null),
    ),
    ...replicas.flatMap((replica) => [
      effectQueue('launch', replica),
      effectQueue('delivery', replica),
    ]),
  ];
}
