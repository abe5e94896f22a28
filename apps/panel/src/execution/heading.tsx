import { Button } from '@mantine/core';
import { useDisclosure } from '@mantine/hooks';
import { t } from 'i18next';
import type { ReactElement } from 'react';
import { useMayChange } from '../api/session.js';
import { Dialog } from '../parts/command.js';
import { Heading, Tabs } from '../parts/page.js';
import { AskForWork } from './ask-for-work.js';

export function ExecutionHeading(): ReactElement {
  const [asking, { open, close }] = useDisclosure();
  return (
    <>
      <Heading
        title={t('Execution')}
        about={t('The work that was accepted, and whom each piece is waiting for.')}
      >
        {useMayChange() && (
          <Button variant="filled" onClick={open}>
            {t('Ask for work')}
          </Button>
        )}
      </Heading>
      <Dialog opened={asking} onClose={close} title={t('Ask for work')}>
        <AskForWork />
      </Dialog>
      <Tabs
        pages={[
          ['/execution', t('Tickets')],
          ['/execution/requesters', t('Requesters')],
          ['/execution/lessons', t('Lessons')],
          ['/execution/usage', t('Spend')],
          ['/execution/parked', t('Parked')],
        ]}
      />
    </>
  );
}
