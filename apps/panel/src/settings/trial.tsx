import { useMutation } from '@tanstack/react-query';
import { t } from 'i18next';
import type { ReactElement } from 'react';
import { Link } from 'react-router';
import type { FieldError, TrialView } from '#contracts';
import { Refusal, request } from '../api/request.js';
import { formatNumber, formatTime } from '../language/formats.js';
import { inWords } from '../language/language.js';
import { term } from '../language/terms.js';
import { triggerPath } from '../parts/links.js';
import type { Draft } from './draft.js';
import { same } from './values.js';

export interface Trial {
  /** This is false unless a group that the Gate reads is changed. */
  isOffered: boolean;
  running: boolean;
  /** These are dropped as soon as the draft is no longer the one that was tried. */
  result: TrialView | undefined;
  failure: string | undefined;
  errors: FieldError[];
  run: () => void;
}

/** Tries a draft on stored Triggers. That waits to be asked for, since it may spend a forge's quota. */
export function useTrial({ toSave: { sources, policy } }: Draft): Trial {
  const draft = { sources: sources?.value, policy: policy?.value };
  const trying = useMutation({
    mutationFn: (body: typeof draft) =>
      request<TrialView>('/api/v1/settings/trial', { method: 'POST', body }),
  });
  const { data, error, isPending } = same(trying.variables, draft)
    ? trying
    : ({} as Partial<typeof trying>);
  const errors = error instanceof Refusal ? error.errors : [];
  return {
    isOffered: Boolean(sources ?? policy),
    running: isPending ?? false,
    result: data,
    failure: errors.length > 0 ? undefined : error?.message,
    errors,
    run: () => trying.mutate(draft),
  };
}

export function TrialResult({ trial }: { trial: TrialView }): ReactElement {
  const { tried, since, admitted, refused, regraded, changes, unjudged, caveat } = trial;
  const totals = [
    t('Newly admitted: {{total}}', { total: formatNumber(admitted) }),
    t('Newly refused: {{total}}', { total: formatNumber(refused) }),
    ...(regraded > 0
      ? [t('Admitted differently: {{total}}', { total: formatNumber(regraded) })]
      : []),
  ];
  return (
    <div className="trial" role="status">
      {since === null ? (
        <p>{t('There are no stored Triggers to try it on.')}</p>
      ) : (
        <p>
          <strong>{totals.join(' · ')}</strong>{' '}
          <span className="dim">
            {t('Triggers tried: {{total}}, since {{time}}', {
              total: formatNumber(tried),
              time: formatTime(since),
            })}
          </span>
        </p>
      )}
      {unjudged.map(({ triggers, explanation }, at) => (
        <p key={at}>
          {t('Not judged: {{total}}.', { total: formatNumber(triggers) })}{' '}
          <span className="dim">{inWords(explanation)}</span>
        </p>
      ))}
      {caveat && <p className="dim">{inWords(caveat)}</p>}
      <ul className="changes">
        {changes.map(({ sender, from, to, triggers, newest }) => (
          <li key={newest.id}>
            <Link className="link" to={triggerPath(newest.id)}>
              {sender.name}
            </Link>{' '}
            × {formatNumber(triggers)} <del>{term('strength', from)}</del> →{' '}
            <ins>{term('strength', to)}</ins>{' '}
            <span className="dim">{inWords(newest.explanation)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
