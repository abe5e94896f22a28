import {
  ActionIcon,
  Group,
  Menu,
  useComputedColorScheme,
  useMantineColorScheme,
} from '@mantine/core';
import { t } from 'i18next';
import { CircleUser, Languages, Moon, Sun } from 'lucide-react';
import type { ReactElement } from 'react';
import type { CallerView } from '#contracts';
import { useCommand } from '../api/queries.js';
import { signOut } from '../api/session.js';
import { chooseLanguage, language } from '../language/language.js';
import { term } from '../language/terms.js';

export function AccountMenu({ caller }: { caller: CallerView }): ReactElement {
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const dark = useComputedColorScheme() === 'dark';
  const leave = useCommand(signOut);
  return (
    <Group gap={2} wrap="nowrap">
      <Menu position="top-start" width={200}>
        <Menu.Target>
          <ActionIcon variant="subtle" color="gray" aria-label={t('Account')}>
            <CircleUser />
          </ActionIcon>
        </Menu.Target>
        <Menu.Dropdown>
          <Menu.Label>
            {caller.actor} · {term('role', caller.role)}
          </Menu.Label>
          <Menu.Item component="a" href="/api/docs">
            {t('API reference')}
          </Menu.Item>
          <Menu.Item component="a" href="/queues">
            {t('Queues')}
          </Menu.Item>
          <Menu.Item onClick={() => leave.mutate()}>{t('Sign out')}</Menu.Item>
        </Menu.Dropdown>
      </Menu>
      <LanguageSwitch />
      <ActionIcon
        variant="subtle"
        color="gray"
        aria-label={dark ? t('Light theme') : t('Dark theme')}
        onClick={() => setColorScheme(dark ? 'light' : 'dark')}
      >
        {dark ? <Sun /> : <Moon />}
      </ActionIcon>
    </Group>
  );
}

export function LanguageSwitch(): ReactElement {
  const [other, name] =
    language() === 'zh' ? (['en', 'English'] as const) : (['zh', '中文'] as const);
  return (
    <ActionIcon
      variant="subtle"
      color="gray"
      aria-label={name}
      title={name}
      onClick={() => chooseLanguage(other)}
    >
      <Languages />
    </ActionIcon>
  );
}
