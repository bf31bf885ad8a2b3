/** What the recorder needs to know of a program, and helpers for its clients. Everything stays on loopback. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../../dist/core/random.js';

export const HOST = '127.0.0.1';
export const NOVELTIES = ['child', 'file', 'read', 'port', 'burst'] as const;
export type NoveltyName = (typeof NOVELTIES)[number];
/** The failing opens in a burst. */
export const BURST = 100;

/** Where a program is installed. It is the same in all of its recordings. */
export interface Site {
  folder: string;
  port: number;
  /** Two listeners of the recorder's: one that normal work may call, and one that it never does. */
  usualPort: number;
  otherPort: number;
}

/** Picks one of several kinds of request, by the weights of the current mix. */
export type Mix = <Request>(requests: readonly Request[]) => Request;

export interface Novelty {
  /** An alert should quote a line like this. */
  sign(site: Site): RegExp;
  stage(site: Site): Promise<unknown>;
}

export interface Daemon {
  name: string;
  /** Fills the empty folder, and returns the arguments for strace that start the program. */
  prepare(site: Site): string[];
  /** Matches its output once it is ready. */
  ready: RegExp;
  /** One client's connection. Returns how many requests it made. */
  visit(site: Site, mix: Mix, random: Random): Promise<number>;
  stop(site: Site): Promise<unknown>;
  /** Harmless things that the normal load never asks for. */
  novelties: Record<NoveltyName, Novelty>;
}

export const textOf = (random: Random, longest: number): string => 'x'.repeat(1 + random.next() ** 6 * longest);

export const connectsElsewhere = ({ otherPort }: Site): RegExp => new RegExp(`connect\\(.*htons\\(${otherPort}\\)`);

export async function repeat(times: number, act: () => Promise<unknown>): Promise<void> {
  for (let done = 0; done < times; done++) await act();
}

export async function request({ port }: Site, path: string, options?: RequestInit): Promise<void> {
  await (await fetch(`http://${HOST}:${port}${path}`, options)).arrayBuffer();
}

export const post = (site: Site, path: string, body = 'some text') => request(site, path, { method: 'POST', body });

export const PAGES = 30;

/** Writes `pages/`, and `private/notes.txt`, which normal work never reads. */
export function writePages(folder: string): void {
  const random = new Random('pages');
  for (const name of ['pages', 'private']) mkdirSync(join(folder, name));
  for (let page = 0; page < PAGES; page++) writeFileSync(join(folder, `pages/${page}.html`), textOf(random, 300_000));
  writeFileSync(join(folder, 'private/notes.txt'), 'some notes\n', { mode: 0o755 });
}
