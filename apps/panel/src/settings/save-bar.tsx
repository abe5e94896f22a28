import { Button, Group, Stack, UnstyledButton } from '@mantine/core';
import { t } from 'i18next';
import { useEffect, type ReactElement, type ReactNode } from 'react';
import { Fold } from '../parts/fold.js';
import { Notice } from '../parts/marks.js';
import { inReadersWords, type Draft } from './draft.js';
import type { Side } from './merge.js';
import { Changes, useSetting, valueInWords } from './shown.js';
import { TrialResult, useTrial } from './trial.js';

/** The bar is visible only while something is changed, saving or refused. */
export function SaveBar({ draft }: { draft: Draft }): ReactNode {
  const { edits, overtaken, conflicts, refused, failure, saving } = draft;
  const trial = useTrial(draft);
  const isRefused = refused.length > 0;
  const undecided = conflicts.filter(({ side }) => !side).length;
  useEffect(() => {
    if (isRefused) document.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [isRefused]);
  if (Object.keys(edits).length === 0) return null;

  return (
    <section className="card save-bar" aria-label={t('Unsaved changes')}>
      <Stack gap="xs" className="review" tabIndex={0}>
        {failure && <Notice tone="red">{failure}</Notice>}
        {isRefused && (
          <Notice tone="red">
            {t('Nothing was saved.')}
            {refused.map((error, at) => (
              <Refused key={at} {...error} />
            ))}
          </Notice>
        )}
        {overtaken.length > 0 && (
          <Notice tone="orange">
            {t('Somebody else saved first. Saving keeps both your changes and these:')}
            {overtaken.map(({ name, base, theirs }) => (
              <Changes key={name} name={name} before={base} after={theirs} />
            ))}
          </Notice>
        )}
        {conflicts.map((conflict, at) => (
          <Choice key={at} {...conflict} />
        ))}
        {trial.failure && <Notice tone="red">{trial.failure}</Notice>}
        {trial.errors.length > 0 && !isRefused && (
          <Notice tone="red">
            {t('It could not be tried.')}
            {trial.errors.map((error, at) => (
              <Refused key={at} {...inReadersWords(error)} />
            ))}
          </Notice>
        )}
        {trial.result && <TrialResult trial={trial.result} />}
        <Fold summary={t('Unsaved changes')}>
          {() =>
            Object.entries(edits).map(([name, { base, value }]) => (
              <Changes key={name} name={name} before={base} after={value} />
            ))
          }
        </Fold>
      </Stack>
      <Group gap="xs" justify="flex-end">
        {undecided > 0 && (
          <span className="dim">{t('Left to choose: {{total}}', { total: undecided })}</span>
        )}
        {trial.isOffered && (
          <Button loading={trial.running} disabled={saving} onClick={trial.run}>
            {t('Try on past Triggers')}
          </Button>
        )}
        <Button disabled={saving} onClick={draft.discard}>
          {t('Discard')}
        </Button>
        <Button
          variant="filled"
          loading={saving}
          disabled={undecided > 0}
          onClick={({ detail: clicks }) => {
            // A second click must not merge a save that the first has only just brought to light.
            if (clicks < 2) draft.save();
          }}
        >
          {overtaken.length > 0 ? t('Merge and save') : t('Save')}
        </Button>
      </Group>
    </section>
  );
}

function Refused({ path, message }: Draft['refused'][number]): ReactElement {
  return (
    <p>
      <strong>{useSetting(path).label}</strong> {message}
    </p>
  );
}

/** Shows the two sides of a conflict next to each other. */
function Choice(conflict: Draft['conflicts'][number]): ReactElement {
  const { path, canKeepBoth, side, choose } = conflict;
  const { label, schema } = useSetting(path);
  const option = (one: Side, title: string, words?: string): ReactElement => (
    <UnstyledButton className="choice" aria-pressed={side === one} onClick={() => choose(one)}>
      <strong>{title}</strong> <span className="prose">{words}</span>
    </UnstyledButton>
  );
  const words = (value: unknown): string =>
    value === undefined ? t('Removed') : valueInWords(value, schema, path);
  return (
    <div role="group" aria-label={label}>
      <p>{t('You both changed {{label}}. Choose what stays.', { label })}</p>
      <div className="choices sides">
        {option('theirs', t('Theirs'), words(conflict.theirs))}
        {option('mine', t('Mine'), words(conflict.mine))}
        {canKeepBoth && option('both', t('Both'))}
      </div>
    </div>
  );
}
