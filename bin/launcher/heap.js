/** V8 otherwise sizes its heap by the machine, and lets garbage fill it. */
export const HEAP_FLAGS = ['--max-semi-space-size=16', '--heap-growing-percent=40'];
