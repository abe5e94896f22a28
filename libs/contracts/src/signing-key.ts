import { z } from 'zod';
import type { Variable } from './environment.js';

const ARMOURED =
  /^(-----BEGIN OPENSSH PRIVATE KEY-----)\n([\w+/=\n]+)\n(-----END OPENSSH PRIVATE KEY-----)$/;
const MAGIC = 'openssh-key-v1\0';
/** These key types sign deterministically, so a commit that is signed twice is the same commit. */
const TYPES = ['ssh-ed25519', 'ssh-rsa'];

export interface SigningKey {
  privateKey: string;
  /** This is the line of a `.pub` file, without its comment. */
  publicKey: string;
}

/**
 * Accepts an OpenSSH private key with no passphrase. In a file of variables, its line breaks are written as
 * \n.
 */
const signingKey = z.string().transform((given, context): SigningKey => {
  const text = given.replace(/\\n|\r\n/g, '\n').trim();
  const bytes = Buffer.from(ARMOURED.exec(text)?.[2] ?? '', 'base64');
  const [cipher, rest] = field(bytes.subarray(MAGIC.length));
  // The derivation's name and options, and the count of keys, come before the public key.
  const [publicKey] = field(field(field(rest)[1])[1].subarray(4));
  const type = field(publicKey)[0].toString();
  if (cipher.toString() === 'none' && TYPES.includes(type))
    return { privateKey: `${text}\n`, publicKey: `${type} ${publicKey.toString('base64')}` };
  context.addIssue('It is not such a key.');
  return z.NEVER;
});

/** A field starts with its length in four bytes. This returns the field, and the bytes after it. */
function field(bytes: Buffer): [Buffer, Buffer] {
  const end = bytes.length < 4 ? 0 : 4 + bytes.readUInt32BE();
  return [bytes.subarray(4, end), bytes.subarray(end)];
}

export const SIGNING_KEY = {
  name: 'SUPERAGENT_SIGNING_KEY',
  meaning: 'The SSH key with which the executor-pool signs commits.',
  secret: true,
  schema: signingKey.optional(),
  fix: "a whole Ed25519 or RSA private key with no passphrase, as from `ssh-keygen -t ed25519 -N ''`",
} satisfies Variable<unknown>;
