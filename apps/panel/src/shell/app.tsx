import { Box, Button, Center } from '@mantine/core';
import { t } from 'i18next';
import { lazy, type ReactElement } from 'react';
import { Link, Navigate, Route, Routes } from 'react-router';
import { useCaller } from '../api/session.js';
import { EvalList, EvalPage } from '../eval/evals.js';
import { Answering } from '../execution/answering.js';
import { LessonList } from '../execution/lessons.js';
import { ParkedList } from '../execution/parked.js';
import { RequesterList } from '../execution/requesters.js';
import { TicketPage } from '../execution/ticket-page.js';
import { TicketList } from '../execution/tickets.js';
import { useLanguage } from '../language/language.js';
import { Overview } from '../overview/overview.js';
import { SetUp } from '../overview/set-up.js';
import { Loaded } from '../parts/loaded.js';
import { Heading } from '../parts/page.js';
import { Search } from '../search/search.js';
import { MessageList } from '../source/messages.js';
import { ScheduleList } from '../source/schedules.js';
import { ThreadList, ThreadPage } from '../source/threads.js';
import { TriggerList, TriggerPage } from '../trigger/triggers.js';
import { Frame } from './frame.js';
import { SignIn } from './sign-in.js';

const Usage = lazy(() => import('../execution/usage.js'));
const Settings = lazy(() => import('../settings/settings.js'));

export function App(): ReactElement {
  useLanguage();
  const caller = useCaller();
  if (caller.data === null) return <SignIn />;
  if (!caller.data)
    return (
      <Center component="main" h="100dvh" p="md">
        <Box w={420}>
          <Loaded view={caller}>{() => null}</Loaded>
        </Box>
      </Center>
    );

  return (
    <Frame key={caller.data.actor} caller={caller.data}>
      <Answering>
        {' '}
        <Routes>
          <Route index element={<Overview />} />
          <Route path="source" element={<ThreadList />} />
          <Route path="source/messages" element={<MessageList />} />
          <Route path="source/schedules" element={<ScheduleList />} />
          <Route path="source/threads/:id" element={<ThreadPage />} />
          <Route path="trigger" element={<TriggerList />} />
          <Route path="trigger/:id" element={<TriggerPage />} />
          <Route path="eval" element={<EvalList />} />
          <Route path="eval/:id" element={<EvalPage />} />
          <Route path="execution" element={<TicketList />} />
          <Route path="execution/parked" element={<ParkedList />} />
          <Route path="execution/lessons" element={<LessonList />} />
          <Route path="execution/requesters" element={<RequesterList />} />
          <Route path="execution/usage" element={<Usage />} />
          <Route path="execution/:id" element={<TicketPage />} />
          <Route path="settings" element={<Navigate to="/settings/sources" replace />} />
          <Route path="settings/set-up" element={<SetUp />} />
          <Route path="settings/:page" element={<Settings />} />
          <Route path="search" element={<Search />} />
          <Route path="*" element={<NoSuchPage />} />
        </Routes>
      </Answering>
    </Frame>
  );
}

function NoSuchPage(): ReactElement {
  return (
    <Heading title={t('There is no such page.')}>
      <Button component={Link} to="/">
        {t('Go to the Overview')}
      </Button>
    </Heading>
  );
}
