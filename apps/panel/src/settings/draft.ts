import { useMutation } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import type { ConfigurationSave, ConfigurationView, FieldError } from '#contracts';
import { queries } from '../api/queries.js';
import { api, isAnswer, Refusal } from '../api/request.js';
import { language } from '../language/language.js';
import { useEdits, type Edit, type Edits } from './edits.js';
import { merge, type Conflict, type Side } from './merge.js';
import { follow, same, type Path } from './values.js';

export interface Draft {
  edits: Edits;
  /** These are the edits as they would be saved, merged with whatever has overtaken them. */
  toSave: Edits;
  /** Lists the edited groups that somebody else has saved meanwhile, with what they saved. */
  overtaken: { name: string; base: unknown; theirs: unknown }[];
  conflicts: (Conflict & { side: Side | undefined; choose: (side: Side) => void })[];
  /** Lists what the engine refused, for as long as it is still in the form. */
  refused: { path: Path; message: string }[];
  /** Says why the save failed, if neither a field nor another save is the cause. */
  failure: string | undefined;
  saving: boolean;
  valueOf: (name: string) => unknown;
  change: (name: string, value: unknown) => void;
  /** Drops the edits so far, and puts a value in the place of the newest revision. */
  replace: (name: string, value: unknown) => void;
  /** Saves the edits, merged with whatever has overtaken them. */
  save: () => void;
  discard: () => void;
}

/** Holds the unsaved changes to the groups and prompts of one page. */
export function useDraft(names: readonly string[], saved: ConfigurationView): Draft {
  const [all, store] = useEdits();
  const [errors, setErrors] = useState<FieldError[]>([]);
  const [sides, setSides] = useState<Partial<Record<string, Side>>>({});
  const own = Object.entries(all).filter(([name]) => names.includes(name));
  const valueOf = (name: string): unknown => (all[name] ?? newest(saved, name)).value;
  // An edit from another tab can be ahead of this one's view.
  const isBehind = (name: string, { revision }: Edit): boolean =>
    revision < newest(saved, name).revision;
  const put = (name: string, edit: Edit | null): void =>
    store(({ [name]: _old, ...others }) =>
      edit && !same(edit.value, edit.base) ? { ...others, [name]: edit } : others,
    );

  // An edit is done with once the engine has it, even if the reply to its save was lost.
  useEffect(() => {
    for (const [name, edit] of own)
      if (isBehind(name, edit) && same(edit.value, newest(saved, name).value)) put(name, null);
  });

  const saving = useMutation({
    async mutationFn(sent: Edits) {
      const body = bodyOf(sent, saved);
      const stored = await api<ConfigurationView>('/settings', { method: 'PUT', body });
      await queries.cancelQueries({ queryKey: ['/settings'] });
      queries.setQueryData(['/settings'], stored);
      store((current) => remaining(current, sent, stored));
    },
    onError: (error) => setErrors(error instanceof Refusal ? error.errors.map(inForm) : []),
    onSettled: () => void queries.invalidateQueries(),
  });
  const { error } = saving;

  // After a lost reply the newer revision may be this person's own, and a resend finds that out.
  const isInDoubt = saving.isPending || (error !== null && !isAnswer(error));
  const stale = own.filter(([name, edit]) => !isInDoubt && isBehind(name, edit));
  const conflicts: Draft['conflicts'] = [];
  const merged = stale.map(([name, { base, value: mine }]): [string, Edit] => {
    const current = newest(saved, name);
    const value = merge([name], { base, mine, theirs: current.value }, (conflict) => {
      const id = JSON.stringify(conflict);
      const choose = (side: Side): void => setSides({ ...sides, [id]: side });
      conflicts.push({ ...conflict, side: sides[id], choose });
      return sides[id] ?? 'mine';
    });
    return [name, { ...current, value }];
  });

  const toSave = Object.fromEntries([...own, ...merged]);
  const forget = (name: string): void => setErrors(errors.filter(({ path }) => path[0] !== name));
  const isExplained = error instanceof Refusal && (error.errors.length > 0 || stale.length > 0);
  return {
    edits: Object.fromEntries(own),
    toSave,
    overtaken: stale.map(([name, { base }]) => ({ name, base, theirs: newest(saved, name).value })),
    conflicts,
    refused: errors.map(inReadersWords),
    failure: isExplained ? undefined : error?.message,
    saving: saving.isPending,
    valueOf,
    change(name, value) {
      const [before, after] = [{ [name]: valueOf(name) }, { [name]: value }];
      setErrors(
        errors.flatMap((one) => {
          const path = one.path[0] === name ? follow(one.path, before, after) : one.path;
          return path ? { ...one, path } : [];
        }),
      );
      put(name, { ...(all[name] ?? newest(saved, name)), value });
    },
    replace(name, value) {
      forget(name);
      put(name, { ...newest(saved, name), value });
    },
    save() {
      for (const [name, edit] of merged) put(name, edit);
      setErrors([]);
      setSides({});
      const edits = Object.entries(toSave);
      saving.mutate(Object.fromEntries(edits.filter(([, { base, value }]) => !same(base, value))));
    },
    discard() {
      for (const name of names) put(name, null);
      setErrors([]);
      saving.reset();
    },
  };
}

export function inReadersWords({ path, message, zh }: FieldError): Draft['refused'][number] {
  return { path, message: (language() === 'zh' && zh) || message };
}

/** Gives the newest revision, as an edit that changes nothing. */
function newest({ settings, prompts }: ConfigurationView, name: string): Edit {
  const { revision = 0 } = settings[name] ?? prompts[name] ?? {};
  const value = settings[name]?.value ?? prompts[name]?.text;
  return { revision, base: value, value };
}

/** What was typed while a save was under way becomes an edit of the new revision. */
function remaining(current: Edits, sent: Edits, stored: ConfigurationView): Edits {
  const edits = Object.entries(current).flatMap(([name, edit]): [string, Edit][] => {
    if (!sent[name]) return [[name, edit]];
    const { value } = edit;
    return same(value, sent[name].value) ? [] : [[name, { ...newest(stored, name), value }]];
  });
  return Object.fromEntries(edits);
}

function bodyOf(edits: Edits, saved: ConfigurationView): ConfigurationSave {
  const body: ConfigurationSave = { settings: {}, prompts: {}, filterAdded: true };
  for (const [name, { revision, value }] of Object.entries(edits)) {
    const prompt = saved.prompts[name];
    // A prompt that is changed back to the default follows the default from then on.
    if (prompt)
      body.prompts[name] = { revision, text: value === prompt.shipped ? null : (value as string) };
    else body.settings[name] = { revision, value };
  }
  return body;
}

/** The body's `settings.policy.value.mode` is the form's `policy.mode`. */
function inForm(error: FieldError): FieldError {
  return { ...error, path: error.path.filter((_, at) => at !== 0 && at !== 2) };
}
