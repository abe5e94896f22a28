import { Button, NativeSelect, TextInput } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { t } from 'i18next';
import { useState, type ReactElement } from 'react';
import type { NewTokenView, TokenView } from '#contracts';
import { useCommand, useList } from '../api/queries.js';
import { api } from '../api/request.js';
import { useMayChange } from '../api/session.js';
import { term, valuesOf } from '../language/terms.js';
import { Command, Dialog } from '../parts/command.js';
import { Rows } from '../parts/loaded.js';
import { When } from '../parts/marks.js';
import { Section } from '../parts/page.js';

export function Tokens(): ReactElement {
  const [making, { open, close }] = useDisclosure();
  return (
    <Section
      title={t('Access tokens')}
      aside={useMayChange() && <Button onClick={open}>{t('New token')}</Button>}
    >
      <Rows
        list={useList<TokenView>('/tokens')}
        empty={t('Only SUPERAGENT_ADMIN_TOKEN has access. Make a token for each person or script.')}
      >
        {({ id, name, role, createdBy, createdAt, revokedAt }) => (
          <li key={id} className="row">
            <span className="title one-line">{name}</span>
            <span className="dim">
              {term('role', role)} · {createdBy} · <When time={createdAt} />
            </span>
            {revokedAt ? (
              <span className="dim">{t('Revoked')}</span>
            ) : (
              <Command
                method="DELETE"
                path={`/tokens/${id}`}
                confirm={[
                  t('Revoke this token?'),
                  t('Whoever uses “{{name}}” loses access at once.', { name }),
                ]}
              >
                {t('Revoke')}
              </Command>
            )}
          </li>
        )}
      </Rows>
      <Dialog opened={making} onClose={close} title={t('New token')}>
        <NewToken />
      </Dialog>
    </Section>
  );
}

function NewToken(): ReactElement {
  const [body, setBody] = useState({ name: '', role: 'viewer' });
  const create = useCommand(() => api<NewTokenView>('/tokens', { method: 'POST', body }));
  if (create.data)
    return (
      <TextInput
        label={t('Copy it now: it is not shown again.')}
        readOnly
        autoFocus
        value={create.data.token}
        onFocus={({ target }) => target.select()}
      />
    );
  return (
    <>
      <TextInput
        label={t('Name')}
        data-autofocus
        value={body.name}
        onChange={({ target }) => setBody({ ...body, name: target.value })}
      />
      <NativeSelect
        label={t('Role')}
        data={valuesOf('role').map((value) => ({ value, label: term('role', value) }))}
        value={body.role}
        onChange={({ target }) => setBody({ ...body, role: target.value })}
      />
      <Button
        variant="filled"
        disabled={!body.name.trim()}
        loading={create.isPending}
        onClick={() => create.mutate()}
      >
        {t('Make the token')}
      </Button>
    </>
  );
}
