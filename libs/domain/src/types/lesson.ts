/**
 * - `waiting`: it is not in a pull request yet.
 * - `offered`: it is in one that is open.
 * - `merged`: the team took it into the instructions.
 * - `declined`: the team removed its line, or closed its pull request.
 */
export const LESSON_STATES = ['waiting', 'offered', 'merged', 'declined'] as const;
export type LessonState = (typeof LESSON_STATES)[number];

/** A lesson is one line that is proposed for a repository's instruction file. */
export interface Lesson {
  id: number;
  repository: string;
  text: string;
  /** This message taught it. The next two fields give its sender's name, and its address if it has one. */
  triggerId: string;
  teacher: string;
  sourceUrl: string;
  language: string;
  /** Its teacher has yet to be told where it was proposed. */
  owesReply: boolean;
  state: LessonState;
  /** This is stored before anything is pushed, so that a crash cannot start a second branch. */
  branch: string | null;
  pullRequestUrl: string | null;
  createdAt: Date;
}

/** Says what has become of a lesson on the forge. */
export type LessonUpdate = Pick<Lesson, 'id' | 'state' | 'branch' | 'pullRequestUrl'>;

/** Holds what is needed to add to one repository's lessons. */
export interface Notebook {
  isEnabled: boolean;
  known: Lesson[];
  /** There is an unused id for each lesson that is proposed. */
  newIds: number[];
}
