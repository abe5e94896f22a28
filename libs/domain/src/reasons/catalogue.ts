import { ENDINGS } from './catalogue/endings.js';
import { PROBLEMS } from './catalogue/problems.js';
import { REFUSALS } from './catalogue/refusals.js';
import { REVIEWS } from './catalogue/reviews.js';
import { TRIALS } from './catalogue/trials.js';
import { TRIGGERS } from './catalogue/triggers.js';

/**
 * Words every reason that an operator reads. Codes are stored and are in the API, so a code keeps
 * its name and its placeholders once it is released.
 */
export const CATALOGUE = {
  verbatim: ['{text}', '{text}'],
  ...TRIGGERS,
  ...TRIALS,
  ...ENDINGS,
  ...REFUSALS,
  ...PROBLEMS,
  ...REVIEWS,
} as const;
