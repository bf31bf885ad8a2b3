// web-server.py's service in Node, for record-daemons.ts. It serves its working folder on loopback.
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { createServer, get } from 'node:http';
import { resolve } from 'node:path';
import { text } from 'node:stream/consumers';

const [port, usualPort] = process.argv.slice(2);
const call = (to) => new Promise((done) => get(`http://127.0.0.1:${to}/`, (answer) => done(text(answer))));

const ROUTES = {
  '/pages/': async () => (await readdir(resolve('pages'))).join('\n'),
  '/count': (body) => String(body.length),
  async '/spool'(body) {
    const path = resolve(`${randomUUID()}.part`);
    await writeFile(path, body);
    await rm(path);
  },
  '/backend': () => call(usualPort),
  '/port': call,
  '/child': () => execFileSync('true'),
  '/file': (body) => writeFile(resolve('upload.bin'), body),
  '/stop': () => void setTimeout(process.exit, 100),
};

createServer(async (request, response) => {
  const body = await text(request);
  try {
    response.end(await (ROUTES[request.url] ?? (() => readFile(resolve(`.${request.url}`))))(body));
  } catch {
    response.writeHead(404).end();
  }
}).listen(port, '127.0.0.1', () => console.log('Ready to accept connections'));
