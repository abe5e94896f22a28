import { expect, it } from 'vitest';
import { z } from 'zod';
import {
  commitTools,
  decisionTools,
  fileTools,
  hostTools,
  readTool,
  shellTools,
  subagentTool,
} from '#executor-pool';
import { SETTINGS } from '#platforms';
import { code, formsOf, page, table, typesOf } from './markdown.js';

const PREFACE = `# Tools

<!-- Generated from the code. After changing a tool: npm test -- tools-reference --update -->

These are the tools that each model is offered, in the words that the model reads, with the default settings. A tool's result names any argument that it does not know.`;

/** Each condition comes with a change to the context that makes it false. */
const CONDITIONS = {
  'the base branch has skills': ({ workspace }) => (workspace.guidance.skills = []),
  'the forge can run CI again': ({ forge }) => (forge.pulls.can.rerun = false),
  'the forge has a merge token': ({ forge }) => (forge.pulls.can.autoMerge = false),
  'the forge can resolve review threads': ({ forge }) => (forge.reviews = {}),
  'the Ticket is linked to others': ({ ticket }) => (ticket.mandate.linked = null),
  'the repository is on a forge': ({ forge }) => (forge.pulls = forge.reviews = null),
};

/** Returns a context in which every condition holds, and then applies `change` to it. */
function contextOf(kind, change = () => {}) {
  const context = {
    ticket: { kind, mandate: { linked: {} } },
    forge: { pulls: { can: { rerun: true, autoMerge: true } }, reviews: { resolve() {} } },
    workspace: {
      target: {},
      guidance: { skills: [{}], instructions: { files: [], omissions: [] }, folders: new Map() },
    },
    model: { contextTokens: 128_000, replyTokens: 32_000 },
    settings: SETTINGS.execution.parse({}),
  };
  change(context);
  return context;
}

function hostToolsOf(kind) {
  const namesAfter = (change) => hostTools(contextOf(kind, change)).map(({ name }) => name);
  return hostTools(contextOf(kind)).map((tool) => ({
    ...tool,
    when: Object.keys(CONDITIONS).find((one) => !namesAfter(CONDITIONS[one]).includes(tool.name)),
  }));
}

const context = contextOf('change');
const sandboxTools = [...shellTools(context, null), ...fileTools(context), subagentTool(context)];

const ROLES = [
  ['The Router', 'It decides what to do with a message.', [...decisionTools(), readTool()]],
  [
    'The Executor, in the sandbox',
    'Every Ticket has these, unless [your own agent](../agents.md) does its work.',
    sandboxTools,
  ],
  [
    'The Executor, on the host',
    'Your own agent gets these too. The tools of [MCP servers](../mcp.md) are added to them.',
    hostToolsOf('change'),
  ],
  [
    'A subagent',
    'It gets only those that the Executor chose for it. `job` comes with `bash`.',
    [...shellTools(context, {}), ...fileTools(context)],
  ],
  [
    'The reviewer',
    'The Executor of a [review](../reviews.md) cannot push. In a local repository, `read_diff` also takes a `base` and a `head`.',
    [...sandboxTools, ...hostToolsOf('review')],
  ],
  [
    'A second opinion',
    'A fresh context checks each finding of a review, and takes the second look at a pull request. It has these, and a tool that takes its result.',
    commitTools(),
  ],
];

const prose = (text = '') =>
  text.replaceAll('<', '\\<').replaceAll('|', '\\|').replaceAll('\n', ' ');

function rowsOf({ properties = {}, required = [] }, prefix = '') {
  return Object.entries(properties).flatMap(([key, schema]) => {
    const group = formsOf(schema.items ?? schema).find((form) => form.properties);
    const need = required.includes(key) ? 'required' : '';
    const own = [
      code(prefix + key),
      typesOf(schema),
      schema.default === undefined ? need : code(schema.default),
      prose(schema.description),
    ];
    return [own, ...(group ? rowsOf(group, `${prefix}${key}${schema.items ? '[]' : ''}.`) : [])];
  });
}

function entryOf({ name, description, parameters, when }) {
  const rows = rowsOf(z.toJSONSchema(parameters, { io: 'input' }));
  return [
    `### ${code(name)}`,
    prose(description),
    when ? `It is offered if ${when}.` : '',
    rows.length > 0 ? table(['Argument', 'Takes', 'Default', 'Meaning'], rows) : '',
  ].join('\n\n');
}

it('has every tool in docs/reference/tools.md as the code offers it', async () => {
  const listed = new Set();
  const sections = ROLES.flatMap(([role, about, tools]) => {
    const known = tools.filter((tool) => listed.has(entryOf(tool)));
    const entries = tools.filter((tool) => !known.includes(tool)).map(entryOf);
    for (const entry of entries) listed.add(entry);
    const names = known.map(({ name }) => code(name)).join(', ');
    return [
      `## ${role}`,
      about,
      names && `These are the same as the Executor's: ${names}.`,
      ...entries,
    ];
  });
  await expect(await page(PREFACE, sections)).toMatchFileSnapshot('../../docs/reference/tools.md');
});
