import type * as Lark from '@larksuiteoapi/node-sdk';
import { messageOf } from '#contracts';

export type Sdk = typeof Lark;

/** The SDK is 6 MB of JavaScript, so only a process that talks to Feishu loads it. */
export function loadSdk(): Promise<Sdk> {
  return import('@larksuiteoapi/node-sdk');
}

/** The SDK logs whole requests, the app's secret included. This passes on only its errors' words. */
export function sdkLogger(onError: (words: string) => void = () => undefined): Lark.Logger {
  const ignore = (): void => undefined;
  return {
    error: (...parts: unknown[]) => onError(parts.flat().map(messageOf).join(' ')),
    warn: ignore,
    info: ignore,
    debug: ignore,
    trace: ignore,
  };
}
