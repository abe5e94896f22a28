import { Button, Textarea } from '@mantine/core';
import { t } from 'i18next';
import { Plus } from 'lucide-react';
import { useState, type ReactElement } from 'react';
import { blank, type Schema } from '../schema.js';
import { isGroup } from '../values.js';

type Servers = Record<string, unknown>;

interface NewServersProps {
  schema: Schema;
  taken: string[];
  onAdd: (servers: Servers) => void;
}

/** Adds an MCP server by its name, or the servers in a block that is pasted from another program. */
export function NewServers({ schema, taken, onAdd }: NewServersProps): ReactElement {
  const [text, setText] = useState('');
  const [error, setError] = useState<string>();
  const add = (): void => {
    try {
      const servers = Object.entries(serversIn(text.trim())).map(([name, given]) => {
        if (taken.includes(name))
          throw new Error(t('There is a server called {{name}} already.', { name }));
        return [name, completed(given, schema)] as const;
      });
      onAdd(Object.fromEntries(servers));
      setText('');
    } catch (refusal) {
      setError((refusal as Error).message);
    }
  };
  return (
    <div className="adder">
      <Textarea
        flex={1}
        autosize
        maxRows={12}
        aria-label={t('A name, or a pasted mcpServers block')}
        placeholder={t('A name, or a pasted mcpServers block')}
        error={error}
        value={text}
        onChange={({ target }) => {
          setText(target.value);
          setError(undefined);
        }}
      />
      <Button leftSection={<Plus />} disabled={text.trim() === ''} onClick={add}>
        {t('Add server')}
      </Button>
    </div>
  );
}

/** A block may be a whole file, or only some of its entries. */
function serversIn(text: string): Record<string, Servers> {
  if (!text.includes('{')) return { [text]: {} };
  let block: Servers;
  try {
    block = JSON.parse(text.startsWith('{') ? text : `{${text.replace(/,$/, '')}}`) as Servers;
  } catch (cause) {
    throw new Error(t('This is not JSON: {{why}}', { why: (cause as Error).message }), { cause });
  }
  const servers = block.mcpServers ?? block.servers ?? block;
  if (!isGroup(servers) || !Object.values(servers).every(isGroup))
    throw new Error(t('Write each server under its name.'));
  return servers as Record<string, Servers>;
}

/** The form could not show a field that it does not know, so that is refused here. */
function completed(given: Servers, schema: Schema): Servers {
  const { properties = {}, 'x-aliases': aliases = {} } = schema;
  const fields = Object.entries(given).flatMap(([name, value]) => {
    const key = aliases[name] ?? name;
    if (!(key in properties))
      throw new Error(t('A server has no setting called {{name}}. Take it out.', { name }));
    return value === null || (key !== name && key in given) ? [] : [[key, value] as const];
  });
  return { ...(blank(schema) as Servers), ...Object.fromEntries(fields) };
}
