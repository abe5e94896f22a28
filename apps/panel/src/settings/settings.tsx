import './settings.css';
import { Button } from '@mantine/core';
import { t } from 'i18next';
import { useEffect, type ReactElement, type ReactNode } from 'react';
import { Link, Navigate, useLocation, useParams } from 'react-router';
import type { ConfigurationView } from '#contracts';
import { useView } from '../api/queries.js';
import { useMayChange } from '../api/session.js';
import { Guarded } from '../parts/guarded.js';
import { Loaded } from '../parts/loaded.js';
import { Notice } from '../parts/marks.js';
import { Heading, Tabs } from '../parts/page.js';
import { AuditLog } from './audit-log.js';
import { Deployment } from './deployment.js';
import { useDraft, type Draft } from './draft.js';
import { useEdits } from './edits.js';
import { cardsOf, Fields } from './fields/fields.js';
import { useForm } from './form.js';
import { History } from './history.js';
import { PAGES, type SettingsPage } from './pages.js';
import { Prompt } from './prompt.js';
import { SaveBar } from './save-bar.js';
import type { Schema } from './schema.js';
import { same } from './values.js';

export default function Settings(): ReactElement {
  const { page } = useParams();
  const configuration = useView<ConfigurationView>('/settings');
  const mayChange = useMayChange();
  const [edits] = useEdits();
  const current = PAGES.find((one) => one.page === page);
  if (!current) return <Navigate to="/settings/sources" replace />;
  const unsaved = PAGES.filter((one) => one !== current && one.names.some((name) => edits[name]));
  return (
    <div className="settings">
      <Heading
        title={t('Settings')}
        about={
          mayChange
            ? t('Every save is a new revision, and takes effect at once.')
            : t('Your token can read the settings, but not change them.')
        }
      />
      <Tabs pages={PAGES.map((one) => [`/settings/${one.page}`, t(one.title)])} />
      {unsaved.map((one) => (
        <Notice
          key={one.page}
          tone="orange"
          action={
            <Button component={Link} to={`/settings/${one.page}`}>
              {t('Show them')}
            </Button>
          }
        >
          {t('You have unsaved changes in {{page}}.', { page: t(one.title) })}
        </Notice>
      ))}
      <Loaded view={configuration}>
        {(saved) => <Form key={current.page} {...current} saved={saved} />}
      </Loaded>
    </div>
  );
}

function Form({ page, names, saved }: SettingsPage & { saved: ConfigurationView }): ReactElement {
  const draft = useDraft(names, saved);
  const readOnly = !useMayChange();
  return (
    <div className="form">
      {page !== 'prompts' && page !== 'deployment' && (
        <nav aria-label={t('On this page')}>
          {names.map((name) => (
            <Contents key={name} name={name} />
          ))}
        </nav>
      )}
      <div className="cards">
        {page === 'deployment' && <Deployment />}
        {/* A draft that cannot be shown can still be discarded. */}
        <Guarded>
          {names.map((name) => {
            const prompt = saved.prompts[name];
            return prompt ? (
              <Prompt key={name} name={name} saved={prompt} draft={draft} readOnly={readOnly} />
            ) : (
              <Group key={name} name={name} draft={draft} readOnly={readOnly} />
            );
          })}
        </Guarded>
        <SaveBar draft={draft} />
        {page === 'deployment' && <AuditLog />}
      </div>
    </div>
  );
}

function Contents({ name }: { name: string }): ReactNode {
  return cardsOf(name, useForm(name).data?.schema ?? {}).map(({ id, label }) => (
    <Link key={id} to={`#${id}`} replace>
      {label}
    </Link>
  ));
}

function Group({
  name,
  draft,
  readOnly,
}: {
  name: string;
  draft: Draft;
  readOnly: boolean;
}): ReactElement {
  const form = useForm(name);
  const { hash, key } = useLocation();
  // A link can name a setting, which is not on the page until the form has loaded.
  useEffect(() => {
    const setting = form.isSuccess ? document.getElementById(hash.slice(1)) : null;
    setting?.scrollIntoView();
    setting?.setAttribute('tabindex', '-1');
    setting?.focus({ preventScroll: true });
  }, [hash, key, form.isSuccess]);
  return (
    <Loaded view={form}>
      {({ schema, defaults }) => (
        <>
          <Fields
            schema={schema as Schema}
            path={[name]}
            value={draft.valueOf(name)}
            onChange={(value) => draft.change(name, value)}
            errorAt={(path) => draft.refused.find((error) => same(error.path, path))?.message}
            readOnly={readOnly}
          />
          <History name={name} defaults={defaults} onRestore={(old) => draft.replace(name, old)} />
        </>
      )}
    </Loaded>
  );
}
