export interface SeenMessage {
  id: string;
  kind: string;
  on: string;
  text: string;
  /** For the Router: it addresses the agent, or a Ticket handed it back. */
  asksAgent: boolean;
}

/** The messages from people that woke the reader. */
export function messagesIn(input: string): SeenMessage[] {
  return [
    ...input.matchAll(/^<message id="(.*?)" kind="(.*?)" on="(.*?)"(.*)>\n([^]*?)\n<\/message>/gm),
  ]
    .filter(([, , , , rest = '']) => rest.includes('trust="person"') && !rest.includes(' note='))
    .map(([, id = '', kind = '', on = '', rest = '', text = '']) => ({
      id,
      kind,
      on,
      text,
      asksAgent: !rest.includes(' addressed="no"') || rest.includes(' handedBackBy='),
    }));
}

export function asksToStop(text: string): boolean {
  return /^(@\S+ )?(please )?stop\W*$/i.test(text.trim());
}
