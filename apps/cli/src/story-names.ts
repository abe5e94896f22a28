/** These are kept apart from the stories, since the image has the command but not the demo. */
export const STORY_NAMES = ['fix', 'review', 'plan', 'schedule', 'lesson'] as const;

export type StoryName = (typeof STORY_NAMES)[number];
