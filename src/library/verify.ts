import type { Verification, VerifyOptions } from './verify/options.js';

/**
 * Runs the study in an output folder again, from scratch, and says what differs. It leaves the folder as it is.
 * @example const { identical, differences } = await verify('results', { data: 'downloads' });
 */
export async function verify(folder: string, options: VerifyOptions = {}): Promise<Verification> {
  return (await import('./verify/verify.js')).verifyFolder(folder, options);
}
