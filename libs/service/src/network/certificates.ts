import { subscribe } from 'node:diagnostics_channel';
import { readFileSync } from 'node:fs';
import tls from 'node:tls';
import { messageOf, SetupError, UNKNOWN_CA } from '#contracts';

const VARIABLE_NAMES = ['NODE_EXTRA_CA_CERTS', 'SSL_CERT_FILE'];
const CERTIFICATE = /-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----/g;

export interface CertificateFile {
  variable: string;
  path: string;
  certificates: string[];
}

/** Throws for a file that cannot be read or holds no certificate, which Node would ignore. */
export function readCertificateFiles(env: NodeJS.ProcessEnv): CertificateFile[] {
  return VARIABLE_NAMES.flatMap((variable) => {
    const path = env[variable];
    return path ? { variable, path, certificates: certificatesIn(variable, path) } : [];
  });
}

/**
 * Adds a file's certificates to the public CAs. That takes time and memory, so it is skipped when
 * Node already has them.
 */
export function trust({ variable, path, certificates }: CertificateFile): void {
  if (path === process.env.NODE_EXTRA_CA_CERTS && tls.getCACertificates('extra').length > 0) return;
  try {
    tls.setDefaultCACertificates([...tls.getCACertificates('default'), ...certificates]);
  } catch (error) {
    throw new SetupError(
      `${variable} names a file with a damaged certificate (${messageOf(error)}). Copy ${path} again.`,
    );
  }
}

/**
 * Every client passes on the message of the socket's own error, and little else. So the fix is
 * written into that message before any client sees it, once for fetch and once for node:http.
 */
export function explainCertificateErrors(): void {
  for (const channel of ['undici:client:connectError', 'http.client.request.error'])
    subscribe(channel, (event) => {
      const { error } = event as { error: NodeJS.ErrnoException };
      if (UNKNOWN_CA.includes(String(error.code)))
        error.message =
          "its certificate is from an unknown CA: set NODE_EXTRA_CA_CERTS to that CA's PEM file";
    });
}

function certificatesIn(variable: string, path: string): string[] {
  let text: string;
  try {
    text = readFileSync(path, 'utf8');
  } catch (error) {
    throw new SetupError(
      `${variable} cannot be read (${messageOf(error)}). Set it to your CA's PEM file, or unset it.`,
    );
  }
  const found = text.match(CERTIFICATE);
  if (found) return found;
  throw new SetupError(
    `${variable} names a file with no PEM certificate in it. If ${path} is in DER, convert it: openssl x509 -inform der -in FILE -out ca.pem`,
  );
}
