import { z } from 'zod';
import type { EntryOf } from '#contracts';

export interface Call {
  /**
   * The key is the same whenever this call is read from the history, so it can be a command's
   * idempotency key.
   */
  key: string;
  signal: AbortSignal;
}

export interface FullResult {
  text: string;
  endsTurn?: boolean;
  /** This follows the step's results as an input, since some APIs take no image in a result. */
  shows?: EntryOf<'input'>;
}

export type ToolResult = string | FullResult;

export interface Tool {
  name: string;
  description: string;
  parameters: z.ZodObject;
  /**
   * A thrown error goes to the model as the call's result, so its message should say what to do
   * instead.
   */
  run: (input: unknown, call: Call) => Promise<ToolResult>;
}

/** This is all that a model is shown of a tool. */
export type ToolDeclaration = Omit<Tool, 'run'>;

interface ToolDefinition<Parameters extends z.ZodObject> extends Omit<Tool, 'parameters' | 'run'> {
  parameters: Parameters;
  run: (input: z.infer<Parameters>, call: Call) => Promise<ToolResult>;
}

export function tool<Parameters extends z.ZodObject>({
  run,
  ...declared
}: ToolDefinition<Parameters>): Tool {
  return {
    ...declared,
    run: async (input, call) => {
      const parsed = declared.parameters.safeParse(input);
      const ignored = noteOnUnknown(declared.parameters, input);
      if (!parsed.success) throw new Error(z.prettifyError(parsed.error) + ignored);
      const result = await run(parsed.data, call);
      return typeof result === 'string'
        ? result + ignored
        : { ...result, text: result.text + ignored };
    },
  };
}

const schemas = new WeakMap<z.ZodObject, object>();

/** Returns the JSON Schema that a model is shown. Making one takes long enough to be done only once. */
export function schemaOf({ parameters }: Pick<Tool, 'parameters'>): object {
  const known = schemas.get(parameters);
  if (known) return known;
  const schema = { ...z.toJSONSchema(parameters, { io: 'input' }) };
  delete schema.$schema;
  schemas.set(parameters, schema);
  return schema;
}

/** A model that is not told would take it that the argument had its effect. */
function noteOnUnknown({ shape }: z.ZodObject, input: unknown): string {
  const unknown = Object.keys(Object(input) as object).filter(
    (name) => !Object.hasOwn(shape, name),
  );
  if (unknown.length === 0) return '';
  return `\n[This tool ignored ${unknown.join(', ')}. Its arguments are: ${Object.keys(shape).join(', ') || 'none'}.]`;
}
