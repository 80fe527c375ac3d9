// The only code that uses the network. It goes through the user's proxy, and explains why a download failed.
import type * as Undici from 'undici';
import { STATUS_CODES } from 'node:http';
import { messageOf } from '../../core/base/errors';

/** Takes a file's bytes as they arrive. */
export type Receiver<T> = (chunks: AsyncIterable<Uint8Array>) => Promise<T>;

const PROXY = /^(?:(?<scheme>\w+):\/\/)?(?:(?<name>[^:]*)(?::(?<password>.*))?@)?(?<host>.*)$/s;

/** What cannot be percent-decoded, such as `100%`, was typed as it is. */
function percentEncoded(credential: string): string {
  try {
    return encodeURIComponent(decodeURIComponent(credential));
  } catch {
    return encodeURIComponent(credential);
  }
}

/**
 * As curl reads it: lower case comes first, and the scheme may be left out. The credentials run to the last `@`, since a
 * URL's parser would end them at the backslash of `DOMAIN\name`, or at a password's `/`, `?` or `#`.
 */
function proxyIn(variable: string): string {
  const value = process.env[variable.toLowerCase()] || process.env[variable];
  if (!value) return '';
  const { scheme = 'http', name, password = '', host } = PROXY.exec(value.trim())?.groups ?? {};
  const credentials = name ? `${percentEncoded(name)}:${percentEncoded(password)}@` : '';
  const address = `${scheme}://${credentials}${host}`;
  // The value stays out of the message, since it may hold a password.
  if (!URL.canParse(address)) throw new Error(`${variable} is not an address such as http://proxy:8080`);
  return address;
}

function status(code: number): string {
  return `HTTP ${code} ${STATUS_CODES[code] ?? ''}`.trim();
}

/** The innermost cause, since fetch wraps it in errors such as "fetch failed". */
function rootOf(error: unknown): NodeJS.ErrnoException {
  const { cause } = error as Error;
  return cause instanceof Error ? rootOf(cause) : (error as NodeJS.ErrnoException);
}

function whyUnanswered(error: unknown, host: string): string {
  const root = rootOf(error);
  const said = messageOf(root) || String(root.code);
  const byProxy = Number(/^Proxy .*\((\d{3})\)/.exec(said)?.[1]);
  if (byProxy === 407)
    return `the proxy asks for a user name and password (${status(407)}), which go in its address: http://name:password@proxy:8080`;
  if (byProxy) return `the proxy refused the connection (${status(byProxy)})`;
  if (/SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY)/.test(root.code ?? ''))
    return `the certificate is not trusted (${said}). If a proxy inspects traffic, name its certificate's file in NODE_EXTRA_CA_CERTS`;
  return `there was no answer from ${host} (${said}). Behind a proxy, check HTTPS_PROXY`;
}

async function* bodyOf(response: Undici.Response, name: string): AsyncIterable<Uint8Array> {
  const { host } = new URL(response.url);
  if ([401, 403].includes(response.status))
    throw new Error(
      `${host} refused ${name} (${status(response.status)}). The name may be wrong, the model may need HF_TOKEN, or the network may block it`,
    );
  if (!response.ok) throw new Error(`${host} answered ${status(response.status)} for ${name}`);
  if (response.headers.get('content-type')?.startsWith('text/html'))
    throw new Error(`${host} sent a web page, such as a sign-in page, in place of ${name}`);
  try {
    yield* (response.body ?? []) as AsyncIterable<Uint8Array>;
  } catch (error) {
    throw new Error(`${name} was cut off before its end`, { cause: error });
  }
}

/** Undefined if the server has no such file. */
export async function download<T>(
  url: URL,
  name: string,
  headers: Record<string, string>,
  receive: Receiver<T>,
): Promise<T | undefined> {
  // Loading it earlier would slow the start of every command. Bundled apart, it has only a default export.
  const undici = (await import('undici')).default as unknown as typeof Undici;
  const dispatcher = new undici.EnvHttpProxyAgent({
    httpProxy: proxyIn('HTTP_PROXY'),
    httpsProxy: proxyIn('HTTPS_PROXY'),
    // Many proxies open tunnels to port 443 only, so plain HTTP is sent without one.
    proxyTunnel: false,
  });
  try {
    const response = await undici.fetch(url, { headers, dispatcher }).catch((error: unknown) => {
      throw new Error(whyUnanswered(error, url.host), { cause: error });
    });
    return response.status === 404 ? undefined : await receive(bodyOf(response, name));
  } finally {
    await dispatcher.destroy();
  }
}
