import { z } from 'zod';
import * as shapes from '../shapes.js';
import { isPull, now, type Issue, type Pull } from '../state.js';
import {
  bodyOf,
  inState,
  issueOf,
  newComment,
  Refused,
  requireWriter,
  type Call,
  type Routes,
} from './route.js';

const opening = z.object({ title: z.string().min(1), body: z.string().nullish() });
const edit = opening.partial().extend({ state: z.enum(['open', 'closed']).optional() });

export const ISSUES: Routes = {
  'GET /repos/{owner}/{repo}/issues': (call) =>
    inState(call).map((issue) => shapes.issue(call.repo, issue)),
  'GET /repos/{owner}/{repo}/issues/comments': ({ repo }) =>
    repo.issues.flatMap((issue) =>
      issue.comments.map((comment) => shapes.comment(repo, issue, comment)),
    ),
  'GET /repos/{owner}/{repo}/issues/{issue_number}': (call) =>
    shapes.issue(call.repo, issueOf(call)),
  'POST /repos/{owner}/{repo}/issues': (call) => shapes.issue(call.repo, open(call, null)),
  'PATCH /repos/{owner}/{repo}/issues/{issue_number}': (call) =>
    shapes.issue(call.repo, update(call, issueOf(call))),

  'GET /repos/{owner}/{repo}/issues/{issue_number}/comments': (call) => {
    const issue = issueOf(call);
    return issue.comments.map((comment) => shapes.comment(call.repo, issue, comment));
  },
  'POST /repos/{owner}/{repo}/issues/{issue_number}/comments': (call) => {
    const { repo, user, emit } = call;
    const issue = issueOf(call);
    if (issue.locked && !repo.writers.has(user))
      throw new Refused(403, 'Unable to create comment because issue is locked.');
    const said = newComment(call, bodyOf(call, z.object({ body: z.string().trim().min(1) })).body);
    issue.comments.push(said);
    issue.updatedAt = now();
    const comment = shapes.comment(repo, issue, said);
    emit('issue_comment', { action: 'created', issue: shapes.issue(repo, issue), comment });
    return comment;
  },
};

export function open<Kind extends Pull | null>(call: Call, pull: Kind): Issue & { pull: Kind } {
  const { title, body } = bodyOf(call, opening);
  const number = (call.repo.issues.at(-1)?.number ?? 0) + 1;
  const issue = {
    ...newComment(call, body ?? ''),
    number,
    title,
    closedAt: null,
    locked: false,
    comments: [],
    pull,
  };
  call.repo.issues.push(issue);
  announce(call, issue, 'opened');
  return issue;
}

export function update<Subject extends Issue>(call: Call, issue: Subject): Subject {
  requireWriter(call, { orAuthor: issue.user });
  const { title, body, state } = bodyOf(call, edit);
  if (title !== undefined || body !== undefined) {
    Object.assign(issue, {
      title: title ?? issue.title,
      body: body ?? issue.body,
      updatedAt: now(),
    });
    announce(call, issue, 'edited');
  }
  if (state === 'open' && issue.pull?.merge)
    throw new Refused(422, 'Validation Failed: a merged pull request cannot be reopened');
  if (state) setState(call, issue, state);
  return issue;
}

export function setState(call: Call, issue: Issue, state: 'open' | 'closed'): void {
  if ((state === 'closed') === (issue.closedAt !== null)) return;
  issue.updatedAt = now();
  issue.closedAt = state === 'closed' ? issue.updatedAt : null;
  announce(call, issue, state === 'closed' ? 'closed' : 'reopened');
}

function announce({ repo, emit }: Call, issue: Issue, action: string): void {
  if (isPull(issue))
    emit('pull_request', { action, number: issue.number, pull_request: shapes.pull(repo, issue) });
  else emit('issues', { action, issue: shapes.issue(repo, issue) });
}
