import { Initial1798156800000 } from './1798156800000-initial.js';
import { Polling1798225200000 } from './1798225200000-polling.js';
import { Operations1798243200000 } from './1798243200000-operations.js';
import { KnownModels1798372800000 } from './1798372800000-known-models.js';
import { Delivery1798459200000 } from './1798459200000-delivery.js';
import { Refusals1798459300000 } from './1798459300000-refusals.js';
import { TicketFaults1798459400000 } from './1798459400000-ticket-faults.js';
import { Hosts1798545500000 } from './1798545500000-hosts.js';
import { Turns1798545600000 } from './1798545600000-turns.js';
import { ReplicaLimits1798545700000 } from './1798545700000-replica-limits.js';
import { Proofs1798546100000 } from './1798546100000-proofs.js';
import { Reviews1798546200000 } from './1798546200000-reviews.js';
import { ReasonCodes1798546300000 } from './1798546300000-reason-codes.js';
import { SignIns1798546310000 } from './1798546310000-sign-ins.js';
import { Observed1798546320000 } from './1798546320000-observed.js';
import { Search1798546330000 } from './1798546330000-search.js';
import { RepositoryAccess1798546340000 } from './1798546340000-repository-access.js';
import { ReplicaModel1798546400000 } from './1798546400000-replica-model.js';
import { Schedules1798546500000 } from './1798546500000-schedules.js';
import { LinkedTickets1798546700000 } from './1798546700000-linked-tickets.js';
import { Lessons1798546710000 } from './1798546710000-lessons.js';
import { PollIntervals1798560000000 } from './1798560000000-poll-intervals.js';
import { ReplicaConnections1798560100000 } from './1798560100000-replica-connections.js';

/** Adjacent releases run side by side, so a migration only adds, and a released one never changes. */
export const MIGRATIONS = [
  Initial1798156800000,
  Polling1798225200000,
  Operations1798243200000,
  KnownModels1798372800000,
  Delivery1798459200000,
  Refusals1798459300000,
  TicketFaults1798459400000,
  Hosts1798545500000,
  Turns1798545600000,
  ReplicaLimits1798545700000,
  Proofs1798546100000,
  Reviews1798546200000,
  ReasonCodes1798546300000,
  SignIns1798546310000,
  Observed1798546320000,
  Search1798546330000,
  RepositoryAccess1798546340000,
  ReplicaModel1798546400000,
  Schedules1798546500000,
  LinkedTickets1798546700000,
  Lessons1798546710000,
  PollIntervals1798560000000,
  ReplicaConnections1798560100000,
];
