import type { AgentTool } from '@earendil-works/pi-agent-core';
import {
  contentText,
  type AssistantMessage,
  type Message,
  type ToolResultMessage,
  type Usage as PiUsage,
} from '@earendil-works/pi-ai';
import type { EntryOf, HistoryEntry } from '#contracts';
import type { Model } from './model.js';
import { schemaOf, type ToolDeclaration } from './tool.js';
import { usageOf } from './usage.js';

// Converts between our stored history and the library's messages. No other file knows both formats.

type Part = EntryOf<'model'>['parts'][number];
type Block = AssistantMessage['content'][number];

const NO_TOKENS = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };
const NO_USAGE: PiUsage = { ...NO_TOKENS, totalTokens: 0, cost: { ...NO_TOKENS, total: 0 } };

/**
 * These fields are not kept in `native`. Either the entry has its own field for them, or they
 * describe the call and not the reply.
 */
const NOT_NATIVE = [
  'role',
  'model',
  'content',
  'usage',
  'stopReason',
  'timestamp',
  'durationMs',
  'diagnostics',
];

export function declare({
  name,
  description,
  parameters,
}: ToolDeclaration): Omit<AgentTool, 'execute'> {
  return { name, label: name, description, parameters: schemaOf({ parameters }) };
}

export function toMessage(entry: HistoryEntry, { connection: { model, config } }: Model): Message {
  const timestamp = 0;
  switch (entry.role) {
    case 'input': {
      const images = entry.images.map(({ mediaType, base64 }) => ({
        type: 'image' as const,
        mimeType: mediaType,
        data: base64,
      }));
      return {
        role: 'user',
        timestamp,
        content: images.length > 0 ? [{ type: 'text', text: entry.text }, ...images] : entry.text,
      };
    }
    case 'summary':
      return { role: 'user', timestamp, content: entry.text };
    case 'model': {
      const stopReason = entry.parts.some(({ type }) => type === 'call') ? 'toolUse' : 'stop';
      return {
        api: config.defaultApi,
        provider: model.provider,
        ...entry.native,
        role: 'assistant',
        timestamp,
        model: entry.model,
        content: entry.parts.map(toBlock),
        usage: NO_USAGE,
        stopReason,
      };
    }
    case 'result': {
      const content = [{ type: 'text' as const, text: entry.text }];
      return {
        role: 'toolResult',
        timestamp,
        toolCallId: entry.callId,
        toolName: entry.tool,
        content,
        isError: entry.failed,
      };
    }
  }
}

export function fromReply(reply: AssistantMessage): EntryOf<'model'> {
  return {
    role: 'model',
    model: reply.model,
    parts: reply.content.map(toPart),
    usage: usageOf(reply),
    native: nativeOf(reply, NOT_NATIVE),
  };
}

export function fromResult(result: ToolResultMessage): EntryOf<'result'> {
  return {
    role: 'result',
    callId: result.toolCallId,
    tool: result.toolName,
    text: contentText(result.content),
    failed: result.isError,
  };
}

function toPart(block: Block): Part {
  switch (block.type) {
    case 'text':
      return { type: 'text', text: block.text, native: nativeOf(block, ['type', 'text']) };
    case 'thinking':
      return {
        type: 'thinking',
        text: block.thinking,
        signature: block.thinkingSignature,
        encrypted: block.redacted,
        native: nativeOf(block, ['type', 'thinking', 'thinkingSignature', 'redacted']),
      };
    case 'toolCall':
      return {
        type: 'call',
        id: block.id,
        tool: block.name,
        arguments: block.arguments as Extract<Part, { type: 'call' }>['arguments'],
        native: nativeOf(block, ['type', 'id', 'name', 'arguments', 'argumentsError']),
      };
  }
}

function toBlock(part: Part): Block {
  switch (part.type) {
    case 'text':
      return { ...part.native, type: 'text', text: part.text };
    case 'thinking':
      return {
        ...part.native,
        type: 'thinking',
        thinking: part.verbatim ? Buffer.from(part.verbatim, 'base64').toString() : part.text,
        thinkingSignature: part.signature,
        redacted: part.encrypted,
      };
    case 'call':
      return {
        ...part.native,
        type: 'toolCall',
        id: part.id,
        name: part.tool,
        arguments: part.arguments,
      };
  }
}

/** Keeps every field that we have no place for, including any that a provider adds later. */
function nativeOf(whole: object, ours: string[]): Part['native'] {
  const rest = Object.entries(whole).filter(
    ([name, value]) => value !== undefined && !ours.includes(name),
  );
  return rest.length > 0 ? Object.fromEntries(rest) : undefined;
}
