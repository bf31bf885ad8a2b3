import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { openCallStream } from '../../src/data/traces/follow.js';
import { looksLikeTraces, readTraces } from '../../src/data/traces/read.js';
import { stide } from '../../src/models/baseline/stide.js';
import { load } from '../../src/training/model-file.js';
import { scratchFile, scratchFolder } from '../support/cli.js';
import { command, commandJson } from '../support/command.js';
import { saved, spelledOut } from '../support/traces.js';

const file = (lines) => scratchFile('calls', [lines].flat().join('\n'));
const read = async (lines, fields, known) => spelledOut(await readTraces(file(lines), known, fields));
const jsonLines = (...records) => records.map((record) => JSON.stringify(record));
const audit = (arch, call, pid, node = '') =>
  `${node}type=SYSCALL msg=audit(1.2:3): arch=${arch} syscall=${call} success=yes ppid=1 pid=${pid} comm="a"`;

/** Each holds `openat read` of one thread and, between them, `close` of another. */
const SAMPLES = {
  Tracee: jsonLines(
    { processId: 1, hostThreadId: 7, eventId: '257', eventName: 'openat', args: [{ name: 'pid', value: 3 }] },
    { processId: 1, hostThreadId: 8, eventId: '3', eventName: 'close', args: null },
    { processId: 1, hostThreadId: 7, eventId: '0', eventName: 'read', late: { key: 1 } },
    { processId: 1, hostThreadId: 7, eventId: '715', eventName: 'sched_process_exit' },
  ),
  Falco: jsonLines(
    { rule: 'a', output_fields: { 'evt.type': 'openat', 'evt.dir': '>', 'proc.pid': 7 } },
    { rule: 'Falco internal: metrics snapshot', output_fields: {} },
    { rule: 'b', output_fields: { 'evt.type': 'close', 'evt.dir': '<', 'proc.pid': 8 } },
    { rule: 'a', output_fields: { 'evt.type': 'openat', 'evt.dir': '<', 'proc.pid': 7 } },
    { rule: 'c', output_fields: { 'evt.type': 'read', 'proc.pid': 7 } },
  ),
  BETH: [
    'timestamp,processId,threadId,processName,hostName,eventId,eventName,args,sus,evil',
    `1.5,7,7,sshd,one,257,openat,"[{'name': 'dirfd', 'value': -100}]",0,0`,
    '1.6,7,7,sshd,two,3,close,[],0,0',
    '1.7,7,7,sshd,one,0,read,[],0,0',
  ],
  'a spreadsheet': ['\uFEFFExport', '"Time";"PID";"Syscall"\r', '1;7.0;openat\r', '2;8;close\r', ';;', '3;7;read\r'],
  'aligned columns': [
    'TIME  COMM PID SYSCALL ARGS',
    '10:00:01 a  7 openat x y',
    '10:00:02 b  8 close',
    '10:00:03 a  7 read z',
  ],
  sysdig: [
    '1 12:02:36.1 2 Web Content (7) > openat name=/a (9) < b',
    '2 12:02:36.2 2 Web Content (7) > switch next=8',
    '3 12:02:36.3 0 sh (5.8) \u001b[01m<\u001b[00m close res=0',
    '4 12:02:36.4 2 Web Content (7) < openat fd=3',
    '5 12:02:36.5 2 web (0a1b) Web Content (7:1) > read fd=3',
    '6 12:02:36.6 2 Web Content (7) > procexit status=0',
  ],
  'LID-DS 2019': [
    '1 10:00:00.1 0 33 web 7 > openat',
    '2 10:00:00.2 0 33 web 7 < openat fd=3',
    '3 10:00:00.3 1 33 web 8 > close',
    '4 10:00:00.4 0 33 web 7 > read',
  ],
  'LID-DS 2021': ['7 openat >', '7 openat < fd=3', '8 close > fd=4', '7 read >'].map(
    (event) => `1631209047761484608 33 5 web ${event}`,
  ),
  'perf trace': [
    '         ? (         ): a b/7  ... [continued]: execve())   = 0',
    '     0.038 (         ): a b/7 openat(dfd: CWD, filename: /x/9 y(z)) ...',
    '     0.124 ( 0.012 ms): (sd-pam)/8 close(fd: 3)   = 0',
    'the output of the program',
    '     0.038 ( 0.206 ms): a b/7  ... [continued]: openat())   = 3',
    '     0.300 (         ): sched:sched_switch(prev_pid: 7)',
    '     0.400 ( 0.001 ms): a b/7 read(fd: 3)   = 0',
  ],
  ftrace: [
    '# tracer: nop',
    '     Web Content-7       [000] ..... 62693.100001: sys_openat(dfd: ffffff9c, flags: 80000)',
    '   kworker/u8:1-x-8 (      5) [001] d..1 62693.100002: sys_close(fd: 3)',
    '     Web Content-7       [000] ..... 62693.100003: sys_openat -> 0x3',
    '          <idle>-0       [000] d..2. 62693.100004: sched_switch: prev_comm=swapper',
    '           <...>-7       [000] ..... 62693.100005: sys_read(fd: 3)',
  ],
  'perf script': [
    '  a b     7 [001]  12.000001: syscalls:sys_enter_openat: dfd: 0xffffff9c',
    '  a b     7 [001]  12.000002:  syscalls:sys_exit_openat: 0x3',
    ' (sd-pam) 5/8  12.000003:          1 syscalls:sys_enter_close: fd: 0x3',
    '  a b     7 [001]  12.000004:   syscalls:sys_enter_read: fd: 0x3',
  ],
  "Tracee's table": [
    '{"level":"warn","msg":"no such file"}',
    'TIME             UID    COMM             PID     TID     RET              EVENT      ARGS',
    '11:21:51:254190  1000   Web Content 2    5       7       -2               openat     dirfd: -100, pathname: /a 1 2 3 b',
    '11:21:51:254191  0      (sd-pam)         5       8       0                close      fd: 3',
    '11:21:51:254192  1000   Web Content 2    5       7       832              read',
    '',
    'End of events stream',
    '{"EventCount":3}',
  ],
  "Tracee's verbose table of containers": [
    'TIME UTS_NAME CONTAINER_ID MNT_NS PID_NS UID COMM PID/host TID/host PPID/host RET EVENT ARGS',
    ...['7 openat', '8 close', '7 read'].map((event) => {
      const [thread, name] = event.split(' ');
      return `11:21:51:254190 web 012345678901 4026531840 4026531836 0 sh 1  /${thread}  1  /${thread}  0  /4  0  ${name} fd: 3`;
    }),
  ],
  "Tracee's v1beta1": jsonLines(
    ...Object.entries({ openat: 7, close: 8, read: 7 }).map(([name, host_tid]) => ({
      name,
      workload: { process: { pid: 1, host_pid: 5, thread: { tid: 1, host_tid } } },
    })),
  ),
  bpftrace: [
    'Attaching 330 probes...',
    '10:00:01 python3 7 tracepoint:syscalls:sys_enter_openat',
    '10:00:01 python3 7 tracepoint:syscalls:sys_exit_openat',
    'tracepoint:syscalls:sys_enter_close pid=8',
    '  python3-7  [001] ....  12.000001: sys_enter_read: fd: 3',
    '@[tracepoint:syscalls:sys_enter_read]: 12',
  ],
  'bpftrace with bare names': ['Attached 3 probes', '7 openat', '8 close', '7 read'],
  'raw auditd of two architectures': [audit('c000003e', 257, 7), audit('40000003', 6, 8), audit('c000003e', 0, 7)],
  'auditd of two hosts': [
    audit('c00000b7', 56, 7, 'node=a '),
    audit('c000003e', 3, 7, 'node=b '),
    audit('c00000b7', 63, 7, 'node=a '),
  ],
  'named traces': ['id,what', 'blk_-1,openat read', 'blk_2,close,', ','],
  'named traces with tabs': ['blk_-1\topenat read', 'blk_2\tclose'],
  'lists in a table': ['BlockId,Label,EventSequence', `blk_1,Success,"['openat', 'read']"`, 'blk_2,Fail,[close]'],
  'lists a line': ['["openat","read"]', '["close"]'],
};

test.each(Object.entries(SAMPLES))('%s is read by process, whole or as it arrives', async (_, lines) => {
  expect(await read(lines)).toEqual(['openat read', 'close']);
  const [stream, heard] = [await openCallStream(file(lines), { symbols: ['read', 'close'] }), []];
  const call = (process, name) =>
    heard.push([name, stream.origin(process).text.includes(name) || /audit/.test(lines[0])]);
  for await (const _ of stream.feed({ call, end() {}, identify() {} }));
  expect(heard.sort()).toEqual([
    ['close', true],
    ['openat', true],
    ['read', true],
  ]);
});

test("ltrace's system calls are calls beside the library's, whose exit is not the end", async () => {
  const lines = [
    '7 getenv("A") = nil',
    '7 libc.so.6->XOpen(1 <unfinished ...>',
    '7 SYS_openat(1) = 3',
    '7 <... XOpen resumed> ) = <void>',
    '7 exit(0 <unfinished ...>',
    '7 write@SYS(1, "a", 1) = 1',
    '7 SYS_exit_group(0 <no return ...>',
    '7 SYS_brk(0) = 0',
  ];
  expect(await read(lines)).toEqual(['getenv XOpen SYS_openat exit SYS_write SYS_exit_group', 'SYS_brk']);
});

test('a raw auditd process ends at its exit, and a model that knows numbers gets numbers', async () => {
  const lines = [audit('c000003e', 59, 7), audit('c000003e', 231, 7), audit('x86_64', 'close', 7)];
  expect(await read(lines)).toEqual(['execve exit_group', 'close']);
  expect(await read(lines, {}, ['3', '59'])).toEqual(['59 231', '3']);
  await expect(openCallStream(file(audit('80000016', 11, 7)), { symbols: ['execve'] })).rejects.toThrow(
    /Read as auditd, it has "11"/,
  );
});

test('an event says when it happened, to the last digit, and who its parent is', async () => {
  const text = '{"timestamp":1700404668293867501,"threadId":7,"parentProcessId":3,"eventName":"read"}';
  const [stream, origins] = [await openCallStream(file(['', text]), { symbols: ['read'] }), []];
  for await (const _ of stream.feed({ call: (process) => origins.push(stream.origin(process)) }));
  expect(origins).toEqual([{ line: 2, text, time: '1700404668293867501', parent: 3 }]);
});

test('unusual fields are named by the user', async () => {
  const fields = { call: 'what', process: 'who' };
  expect(await read(['pid,who,what', '1,a,open', '1,b,kill', '1,a,read'], fields)).toEqual(['open read', 'kill']);
  expect(await read(jsonLines({ who: 'a', e: { what: 5 } }), { ...fields, call: 'e.what' })).toEqual(['5']);
  expect((await readTraces(file(SAMPLES['named traces']))).ids[0]).toMatch(/, blk_-1$/);
});

test.each([
  [['when,who,what', '100,7,openat', '101,7,read'], {}, /fits no trace format.*--call and --process/],
  [['10:00:01,7,openat', '10:00:02,7,read'], {}, /its lines hold times/],
  [['2027-01-04 10:00:00 INFO started'], {}, /its lines hold times/],
  [['7 open read', '8 open close exit', '9 read'], {}, /hold numbers, and others names/],
  [Array.from({ length: 12 }, (_, row) => `${100 + row},7,${row % 3}`), {}, /counts up/],
  [['5 5 22,blk_1', '5 9,blk_2', '5 9 9,blk_3'], {}, /hold numbers, and others names/],
  [['my runs', 'a,5 6', 'b,6 5'], {}, /line 1: "my runs" is not "id,call call/],
  [['a|b|c', 'd|e|f', 'g|h|i'], {}, /looks like a table/],
  [jsonLines({ kind: 'open' }), {}, /no field has a usual name for a call. Give --call and one of "kind"/],
  [['[', '  {"syscall": "open"},', ']'], {}, /holds JSON/],
  [['[{"syscall":"open"}]'], {}, /holds JSON/],
  [['PK\x03\x04\0\0'], {}, /not UTF-8 text/],
  [['pid,syscall,x', '7,open,1', '7'], {}, /line 3: expected 3 cells/],
  [['pid,syscall,x', '7,open,1'], { process: 'tdi' }, /no field is called "tdi"/],
  [['pid,syscall,x', '7,open,1'], { call: 'name' }, /no header that names the field "name"/],
])('%j with %j is refused', async (lines, fields, message) => {
  await expect(read(lines, fields)).rejects.toThrow(message);
});

test.each([
  [
    ['NtOpenFile', 'NtClose'],
    { 'call-lines': ['NtOpenFile NtClose'], characters: ['N t O p e n F i l e', 'N t C l o s e'] },
  ],
  [['E1', 'E2', 'E1', 'E1'], { 'call-lines': ['E1 E2 E1 E1'], characters: ['E 1', 'E 2', 'E 1', 'E 1'] }],
  [['3 5', '5 3', '3 3'], { 'pid-call': ['5 3', '3'], names: ['3 5', '5 3', '3 3'] }],
  [
    [...'abcdefgh'].map((id) => `${id} open read`),
    { 'named-lines': Array(8).fill('open read'), names: [...'abcdefgh'].map((id) => `${id} open read`) },
  ],
])('%j reads in two ways, so it is refused with both until one is chosen', async (lines, readings) => {
  for (const [traceFormat, traces] of Object.entries(readings)) {
    await expect(read(lines)).rejects.toThrow(`(--trace-format ${traceFormat})`);
    expect(await read(lines, { traceFormat })).toEqual(traces);
  }
});

test.each([
  [['socket', 'connect', 'getpid'], 'one call a line'],
  [['sys_read', 'sys_exit_group'], 'one call a line'],
  [['call_me', 'all_me_', 'll_me_i', 'l_me_is', '_me_ish', 'me_ishm', 'e_ishma', '_ishmae'], 'one character a call'],
  [['AB', 'AB'.repeat(200)], 'one character a call'],
  [['700 5', '701 3', '700 5'], 'PID and call'],
  [Array.from({ length: 9 }, (_, first) => `${9 - first} 1 2 3`), 'one trace a line'],
])('%j reads only as %s', async (lines, format) => {
  expect((await readTraces(file(lines))).files[0].format).toBe(format);
});

test('a model remembers its layout and its fields, also when it is saved', async () => {
  const fitted = async (lines, options) =>
    load(await saved(stide({ n: 2 }).fit(await readTraces(file(lines), [], options))));
  const words = ['ab', 'cd', 'ab'];
  expect(await read(words, {}, await fitted(words, { traceFormat: 'characters' }))).toEqual(['a b', 'c d', 'a b']);
  expect(await read(words, {}, await fitted(words, { traceFormat: 'call-lines' }))).toEqual(['ab cd ab']);
  expect(await read(['3 7', '4 7'], {}, await fitted(['3 4 7', '4 3 7']))).toEqual(['3 7', '4 7']);
  const events = ['who,what', 'a,open', 'b,kill', 'a,read'];
  expect(await read(events, {}, await fitted(events, { call: 'what', process: 'who' }))).toEqual(['open read', 'kill']);
});

test.each([
  [Array.from({ length: 9 }, (_, at) => `${1000 + at} ${at % 2 ? 'read' : 'open'}`)],
  [['ReadFile()', 'kernel32!CloseHandle', 'ReadFile(3)']],
])('%j proves no layout', async (lines) => {
  await expect(read(lines)).rejects.toThrow('--trace-format');
});

test('every command that reads traces takes --trace-format, and so does an experiment file', async () => {
  const [words, model] = [file(['abab', 'baba', 'abba']), join(scratchFolder(), 'model.json')];
  const datasets = [{ self: words, normal: words, anomalous: words, traceFormat: 'characters' }];
  const experiment = scratchFile('e.yaml', JSON.stringify({ task: 'detection', datasets, models: ['ngram'] }));
  expect(await command(['inspect', words])).toMatchObject({ status: 2, stderr: expect.stringContaining('two ways') });
  for (const args of [
    ['inspect', words],
    ['train', words, '-o', model],
    ['predict', model, words],
    ['monitor', model, words],
    ['tolerate', model, words, '-o', model],
    ['detect', '--self', words, '--anomalous', words, '-m', 'ngram'],
  ]) {
    expect((await command([...args, '--trace-format', 'characters'])).status, args[0]).toBe(0);
  }
  expect((await command(['run', experiment, '--out', scratchFolder()])).status).toBe(0);
});

test("a LID-DS folder is read without its recordings' other files, zipped or not", async () => {
  const folder = scratchFolder();
  const calls = Buffer.from(SAMPLES['LID-DS 2021'].join('\n'));
  writeFileSync(join(folder, 'zipped.zip'), zipSync({ 'zipped.json': Buffer.from('{}'), 'zipped.sc': calls }));
  writeFileSync(join(folder, 'runs.csv'), 'image_name, scenario_name, is_executing_exploit\nweb, run, False');
  writeFileSync(join(folder, 'run.sc'), SAMPLES['LID-DS 2021'].join('\n'));
  writeFileSync(join(folder, 'run.json'), '{"exploit": false}');
  expect(spelledOut(await readTraces(folder))).toEqual(['openat read', 'close', 'openat read', 'close']);
});

test('a zip holds traces only if it holds a recording', async () => {
  const zipped = (name) => scratchFile('data.zip', zipSync({ [name]: Buffer.from('a,b\n1,2\n') }));
  expect([await looksLikeTraces(zipped('run.sc')), await looksLikeTraces(zipped('rows.csv'))]).toEqual([true, false]);
});

test('events are traces unless their rows have labels, and --traces settles it', async () => {
  expect(await looksLikeTraces(file(SAMPLES.BETH))).toBe(true);
  const labelled = file(['pid,syscall,label', '7,open,0', '7,read,1']);
  expect(await looksLikeTraces(labelled)).toBe(false);
  expect(await commandJson(['inspect', labelled, '--traces'])).toMatchObject({
    traces: 1,
    format: 'events in a table',
    sample: [{ calls: ['open', 'read'] }],
  });
  expect((await command(['inspect', 'iris', '--traces'])).stderr).toContain('is a table');
});

test('train, predict, monitor and detect all take --call and --process', async () => {
  const events = (calls) => [
    'who,what',
    ...Array.from({ length: 30 }, (_, who) => calls.map((call) => `${who},${call}`)).flat(),
  ];
  const [normal, odd] = [
    ['open', 'read', 'read', 'close'],
    ['open', 'execve', 'read', 'close'],
  ].map((calls) => file(events(calls)));
  const [model, fields] = [join(scratchFolder(), 'model.json'), ['--call', 'what', '--process', 'who']];
  expect((await command(['train', normal, '-o', model, ...fields])).status).toBe(0);
  expect((await command(['predict', model, odd, ...fields])).stdout.match(/anomalous/g)).toHaveLength(30);
  expect((await command(['monitor', model, odd, ...fields])).stdout).toContain('0,execve');
  const { results } = await commandJson(['detect', '--self', normal, '--anomalous', odd, '-m', 'ngram', ...fields]);
  expect(results[0].metrics.auc.mean).toBe(1);
});

test('options in the place of the model are refused, not passed over', async () => {
  await expect(readTraces(file('open read'), { traceFormat: 'characters' })).rejects.toThrow('and then its options');
});
