import { z } from 'zod';
import { role } from '../api.js';
import { explanation, time } from './records.js';

export const auditView = z.object({
  id: z.string(),
  actor: z.string(),
  action: z.string(),
  subjects: z.array(z.string()),
  role: z.string().nullable().describe('admin or viewer; null unless the actor used a token.'),
  edits: z.array(z.object({ field: z.string(), from: z.unknown(), to: z.unknown() })),
  refusal: explanation.nullable().describe('Why it was not done.'),
  times: z.int().describe('Sign-ins and refusals that repeat within minutes share a row.'),
  createdAt: time,
});

export const callerView = z.object({ actor: z.string(), role });

export const tokenView = z.object({
  id: z.int(),
  name: z.string(),
  role,
  createdBy: z.string(),
  createdAt: time,
  revokedAt: time.nullable(),
});

export const newTokenView = tokenView.extend({ token: z.string().describe('Shown only once.') });

export type AuditView = z.output<typeof auditView>;
export type CallerView = z.output<typeof callerView>;
export type TokenView = z.output<typeof tokenView>;
export type NewTokenView = z.output<typeof newTokenView>;
