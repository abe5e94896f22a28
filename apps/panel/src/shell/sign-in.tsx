import { Button, Center, Group, Stack, TextInput } from '@mantine/core';
import { useMutation } from '@tanstack/react-query';
import { t } from 'i18next';
import { useState, type ReactElement } from 'react';
import { signIn } from '../api/session.js';
import { LanguageSwitch } from './account-menu.js';
import mark from './mark.svg';

export function SignIn(): ReactElement {
  const [token, setToken] = useState('');
  const entering = useMutation({ mutationFn: signIn });
  return (
    <Center component="main" h="100dvh" p="md">
      <form
        onSubmit={(event) => {
          event.preventDefault();
          entering.mutate(token);
        }}
      >
        <Stack w={320}>
          <Group gap="xs">
            <img src={mark} alt="" width={28} height={28} />
            <h1 style={{ flex: 1 }}>Superagent</h1>
            <LanguageSwitch />
          </Group>
          <p className="dim">
            {t('Open the link that Superagent printed when it started, or paste a token.')}
          </p>
          <TextInput
            type="password"
            size="sm"
            label={t('Token')}
            autoComplete="current-password"
            autoFocus
            value={token}
            error={entering.error?.message}
            onChange={({ target }) => setToken(target.value)}
          />
          <Button type="submit" size="sm" variant="filled" loading={entering.isPending}>
            {t('Sign in')}
          </Button>
        </Stack>
      </form>
    </Center>
  );
}
