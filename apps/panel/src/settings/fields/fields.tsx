import { Button, Switch } from '@mantine/core';
import { t } from 'i18next';
import { Plus } from 'lucide-react';
import { useId, useRef, type ReactElement, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { Help } from '../../parts/page.js';
import { Control } from './control.js';
import { labelOf } from '../labels.js';
import { NewServers } from './new-servers.js';
import { blank, formsOf, namedRowOf, schemaOf, type FieldProps, type Schema } from '../schema.js';
import { valueInWords } from '../shown.js';
import { isGroup, same } from '../values.js';

// The forms follow the settings' own schemas, so a new setting has its field without more code.

interface Card {
  id: string;
  label: string;
  keys: string[];
}

/** Each part of a group has a card. The plain settings share one, in the place of the first. */
export function cardsOf(name: string, schema: Schema): Card[] {
  const cards = Map.groupBy(Object.entries(schema.properties ?? {}), ([key, field]) =>
    (field.properties ?? field.items?.properties) ? key : null,
  );
  return [...cards].map(([part, fields]) => {
    const path = part ? [name, part] : [name];
    const { label } = labelOf({ path, schema: (part && schemaOf(schema, part)) || schema });
    return { id: path.join('.'), label, keys: fields.map(([key]) => key) };
  });
}

export function Fields(props: FieldProps): ReactNode {
  const name = String(props.path[0]);
  const all = fieldsOf(props);
  return cardsOf(name, props.schema).map(({ id, label, keys }) => {
    const fields = all.filter(({ path }) => keys.includes(String(path.at(-1)))).map(render);
    return id === name ? (
      <section key={id} id={id} className="card rows" aria-label={label}>
        <h2 className="part">{label}</h2>
        {fields}
      </section>
    ) : (
      <div key={id} className="card">
        {fields}
      </div>
    );
  });
}

function fieldsOf(props: FieldProps, { properties = {} }: Schema = props.schema): FieldProps[] {
  const group = isGroup(props.value) ? props.value : {};
  return Object.entries(properties).map(([key, schema]) => ({
    ...props,
    schema,
    path: [...props.path, key],
    value: group[key],
    onChange: (value) => props.onChange({ ...group, [key]: value }),
  }));
}

function render(field: FieldProps): ReactElement {
  return <Field key={field.path.at(-1)} {...field} />;
}

function Field(props: FieldProps): ReactElement {
  const { schema, path, value, onChange, readOnly } = props;
  const id = useId();
  const { forms, nullable } = formsOf(schema);
  const group = forms.find(({ properties }) => properties);
  const inner = group && isGroup(value) && (
    <div className="inner rows">{fieldsOf(props, group).map(render)}</div>
  );

  if (schema.items?.properties) return <Items {...props} item={schema.items} />;
  const server = namedRowOf(schema);
  if (server) return <Servers {...props} server={server} />;
  if (group && forms.length === 1 && !nullable) return <Part {...props}>{inner}</Part>;
  return (
    <div id={path.join('.')}>
      <div className="field">
        <div>
          <label htmlFor={id}>{labelOf(props).label}</label>
          <About {...props} />
        </div>
        {readOnly ? (
          <output id={id} className="prose">
            {inner ? t('As below') : valueInWords(value, schema, path)}
          </output>
        ) : group && nullable ? (
          <Switch
            id={id}
            checked={value !== null}
            onChange={({ target }) =>
              onChange(target.checked ? blank({ properties: group.properties }) : null)
            }
          />
        ) : (
          <Control {...props} id={id} />
        )}
      </div>
      {inner}
    </div>
  );
}

function Part({
  children,
  action,
  ...props
}: FieldProps & { children: ReactNode; action?: ReactNode }): ReactElement {
  const { label } = labelOf(props);
  const error = props.errorAt(props.path);
  const Title = props.path.length > 2 ? 'h3' : 'h2';
  return (
    <div id={props.path.join('.')} role="group" aria-label={label}>
      <div className="part">
        <div>
          <Title>{label}</Title>
          <About {...props} />
        </div>
        {action}
      </div>
      {error && <p className="wrong">{error}</p>}
      {children}
    </div>
  );
}

function Items({ item, ...props }: FieldProps & { item: Schema }): ReactElement {
  const { path, onChange, readOnly } = props;
  const items = props.value as unknown[];
  const { label } = labelOf(props);
  const adder = useRef<HTMLButtonElement>(null);
  const add = !readOnly && (
    <Button
      ref={adder}
      leftSection={<Plus />}
      aria-label={`${t('Add')}: ${label}`}
      onClick={() => {
        flushSync(() => onChange([...items, blank(item)]));
        document
          .getElementById([...path, items.length].join('.'))
          ?.querySelector('input')
          ?.focus();
      }}
    >
      {t('Add')}
    </Button>
  );
  return (
    <Part {...props} action={add}>
      {items.map((value, at) => (
        <div
          key={at}
          id={[...path, at].join('.')}
          className="card item rows"
          role="group"
          aria-label={`${label} ${at + 1}`}
        >
          {fieldsOf({
            ...props,
            schema: item,
            path: [...path, at],
            value,
            onChange: (next) => onChange(items.with(at, next)),
          }).map(render)}
          {!readOnly && (
            <div className="removal">
              <Button
                variant="subtle"
                color="gray"
                onClick={() => {
                  onChange(items.toSpliced(at, 1));
                  // The button goes with its row, and the keyboard must not lose its place.
                  adder.current?.focus({ preventScroll: true });
                }}
              >
                {t('Remove')}
              </Button>
            </div>
          )}
        </div>
      ))}
    </Part>
  );
}

/** A server with an address has no use for a command's fields, nor the other way round. */
const UNUSED_WITH = { url: ['command', 'args', 'env'], command: ['url', 'headers'] };

function Servers({ server, ...props }: FieldProps & { server: Schema }): ReactElement {
  const { path, onChange, readOnly } = props;
  const servers = (props.value ?? {}) as Record<string, Record<string, unknown>>;
  const card = ([name, value]: [string, Record<string, unknown>]): ReactElement => {
    const own = {
      ...props,
      schema: server,
      path: [...path, name],
      value,
      onChange: (next: unknown) => onChange({ ...servers, [name]: next }),
    };
    const unused = Object.entries(UNUSED_WITH).flatMap(([key, keys]) => (value[key] ? keys : []));
    const shown = fieldsOf(own).filter(
      (field) =>
        !unused.includes(String(field.path.at(-1))) || !same(field.value, field.schema.default),
    );
    const remove = !readOnly && (
      <Button
        variant="subtle"
        color="gray"
        aria-label={`${t('Remove')}: ${name}`}
        onClick={() =>
          onChange(Object.fromEntries(Object.entries(servers).filter(([key]) => key !== name)))
        }
      >
        {t('Remove')}
      </Button>
    );
    return (
      <div key={name} className="card item">
        <Part {...own} action={remove}>
          <div className="server rows">{shown.map(render)}</div>
        </Part>
      </div>
    );
  };
  return (
    <Part {...props}>
      {Object.entries(servers).map(card)}
      {!readOnly && (
        <NewServers
          schema={server}
          taken={Object.keys(servers)}
          onAdd={(added) => onChange({ ...servers, ...added })}
        />
      )}
    </Part>
  );
}

/** Shows the first sentence of help. The rest is behind the question mark. */
function About(props: FieldProps): ReactNode {
  const [first, ...rest] = labelOf(props).help.split(/(?<=\. |。)/);
  return (
    first && (
      <div className="dim">
        {first} {rest.length > 0 && <Help>{rest.join('')}</Help>}
      </div>
    )
  );
}
