import { EffectDone } from './effects/effect-done.js';
import { EffectFailed } from './effects/effect-failed.js';
import { BeginEval } from './evals/begin-eval.js';
import { Decide } from './evals/decide.js';
import { EvalTimedOut } from './evals/eval-timed-out.js';
import { Follow } from './follow-ups/follow.js';
import { HandBack } from './follow-ups/hand-back.js';
import { TicketDue } from './follow-ups/ticket-due.js';
import { Teach } from './lessons/teach.js';
import { UpdateLessons } from './lessons/update-lessons.js';
import { Reply } from './messages/reply.js';
import { BranchRead } from './pull-requests/branch-read.js';
import { Delivering } from './pull-requests/delivering.js';
import { Proved } from './pull-requests/proved.js';
import { PullRequestOpened } from './pull-requests/pull-request-opened.js';
import { PullRequestRead } from './pull-requests/pull-request-read.js';
import { Pushing } from './pull-requests/pushing.js';
import { RerunningCi } from './pull-requests/rerunning-ci.js';
import { PostReview } from './reviews/post-review.js';
import { ReplicasChanged } from './slots/replicas-changed.js';
import { TicketLost } from './slots/ticket-lost.js';
import { Report } from './tickets/report.js';
import { Stop } from './tickets/stop.js';
import { SubagentDone } from './tickets/subagent-done.js';
import { TurnEnded } from './tickets/turn-ended.js';
import type { Handlers } from './transactions/handler.js';

/** A command with no handler, or with the wrong one, does not compile. */
export const HANDLERS: Handlers = {
  'effect.done': EffectDone,
  'effect.failed': EffectFailed,
  'eval.begin': BeginEval,
  'eval.decide': Decide,
  'eval.timed-out': EvalTimedOut,
  'lessons.teach': Teach,
  'lessons.update': UpdateLessons,
  'pull-request.opened': PullRequestOpened,
  'pull-request.read': PullRequestRead,
  'replicas.changed': ReplicasChanged,
  'ticket.branch-read': BranchRead,
  'ticket.delivering': Delivering,
  'ticket.due': TicketDue,
  'ticket.follow': Follow,
  'ticket.hand-back': HandBack,
  'ticket.lost': TicketLost,
  'ticket.proved': Proved,
  'ticket.pushing': Pushing,
  'ticket.reply': Reply,
  'ticket.report': Report,
  'ticket.rerunning-ci': RerunningCi,
  'ticket.review': PostReview,
  'ticket.stop': Stop,
  'ticket.subagent-done': SubagentDone,
  'ticket.turn-ended': TurnEnded,
};
