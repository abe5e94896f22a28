import type { CallToolResult } from '@modelcontextprotocol/client';

/** Returns the text of a result. Whatever is not text is only named. */
export function textOfResult({ content, structuredContent }: CallToolResult): string {
  if (content.length === 0 && structuredContent !== undefined)
    return JSON.stringify(structuredContent);
  return content.map(textOfBlock).join('\n') || '[It returned nothing.]';
}

function textOfBlock(block: CallToolResult['content'][number]): string {
  switch (block.type) {
    case 'text':
      return block.text;
    case 'resource_link':
      return `${block.name}: ${block.uri}`;
    case 'resource':
      return 'text' in block.resource
        ? block.resource.text
        : `[${block.resource.uri} was left out, since it is not text.]`;
    default:
      return `[Some ${block.mimeType} was left out, since it is not text.]`;
  }
}
