import { expect, test } from 'vitest';
import { accessesByRun } from '../../src/core/traces.js';
import { readTraces } from '../../src/data/traces/read.js';
import { scratchFile } from '../support/cli.js';

async function accessesIn(lines) {
  const runs = [...accessesByRun(await readTraces(scratchFile('calls', lines.join('\n'))), [])];
  return runs.flatMap(({ accesses }) => accesses.map(({ access }) => Object.values(access).join(' ')));
}

const ACCESSES = [
  'run /bin/sh',
  'read /etc/my é ENOENT',
  'write (open folder)/log',
  'rename a',
  'rename /b',
  'socket INET STREAM',
  'connect 10.0.0.1:80',
  'connect [::1]:53 ECONNREFUSED',
  'bind /run/s',
];

const hex = (text) => Buffer.from(text).toString('hex').toUpperCase();

function auditEvents(events, time = '1.5') {
  return events.map(([syscall, ...others], serial) =>
    [`SYSCALL arch=c000003e syscall=${syscall} ppid=1 pid=7 exe="/x"`, ...others, 'PROCTITLE proctitle="secret"'].map(
      (record) => `type=${record.replace(' ', ` msg=audit(${time}:${serial}): `)}`,
    ),
  );
}

const TRACEE = [
  ['execve', 0, { pathname: '/bin/sh', argv: ['sh', 'secret'] }],
  ['openat', -2, { dirfd: -100, pathname: '/etc/my é', flags: 'O_RDONLY' }],
  ['openat', 4, { dirfd: 3, pathname: 'log', flags: 0o101 }],
  ['rename', 0, { oldpath: 'a', newpath: '/b' }],
  ['socket', 3, { domain: 2, type: 'SOCK_STREAM|SOCK_CLOEXEC' }],
  ['connect', -115, { sockfd: 3, addr: { sa_family: 'AF_INET', sin_addr: '10.0.0.1', sin_port: '80' } }],
  ['connect', -111, { sockfd: 3, addr: { sa_family: 'AF_INET6', sin6_addr: '::1', sin6_port: 53 } }],
  ['bind', 0, { sockfd: 3, addr: { sa_family: 'AF_UNIX', sun_path: '/run/s' } }],
];

const asGo = (value) =>
  value.sa_family
    ? `map[${Object.entries(value)
        .map((pair) => pair.join(':'))
        .join(' ')}]`
    : value;

const asProtobuf = (value) =>
  value.sa_family
    ? Object.entries(value)
        .map(([key, text]) => `${key}:${/addr|path/.test(key) ? `"${text}"` : text}`)
        .join('  ')
    : value;

const RECORDINGS = {
  strace: [
    '7 execve("/bin/sh", ["sh", "secret"], 0x1 /* 3 vars */) = 0',
    String.raw`7 openat(AT_FDCWD</a, b>, "/etc/my \303\251", O_RDONLY <unfinished ...>`,
    '8 write(1, "openat(3, \\"secret\\")", 9) = -1 EPIPE (Broken pipe)',
    '7 <... openat resumed>) = -1 ENOENT (No such file or directory) <0.000012>',
    String.raw`7 openat(3</var/x>, "\x6c\x6f\x67", O_WRONLY|O_CREAT, 0666) = 4</var/x/log>`,
    '7 newfstatat(4, "", {st_mode=S_IFREG|0644, ...}, AT_EMPTY_PATH) = 0',
    '7 renameat2(AT_FDCWD, "a", 3, "/b", RENAME_NOREPLACE) = 0',
    '7 socket(AF_INET, SOCK_STREAM|SOCK_CLOEXEC, IPPROTO_IP) = 3',
    '7 connect(3<TCP:[1.2.3.4:5->6.7.8.9:1]>, {sa_family=AF_INET, sin_port=htons(80), sin_addr=inet_addr("10.0.0.1")}, 16) = -1 EINPROGRESS (Operation now in progress)',
    '7 sendto(3, "{sa_family=AF_UNIX, sun_path=\\"secret\\"}", 9, 0, NULL, 0) = 9',
    '7 connect(3, {sa_family=AF_INET6, sin6_port=htons(53), sin6_flowinfo=htonl(0), inet_pton(AF_INET6, "::1", &sin6_addr), sin6_scope_id=0}, 28) = -1 ECONNREFUSED (Connection refused)',
    '7 bind(3, {sa_family=AF_UNIX, sun_path="/run/s"}, 110 <unfinished ...>',
  ],
  'raw auditd': auditEvents([
    [
      '59 exit=0 items=2',
      'EXECVE argc=2 a0="sh" a1="secret"',
      'PATH item=0 name="/bin/sh"',
      'PATH item=1 name="/lib/ld"',
    ],
    ['257 exit=-2 a0=ffffff9c a1=1 a2=80000 items=1', `PATH item=0 name=${hex('/etc/my é')} nametype=UNKNOWN`],
    ['257 exit=4 a0=3 a1=1 a2=41 items=2', 'PATH item=0 name="/x" nametype=PARENT', 'PATH item=1 name="log"'],
    ['82 exit=0 items=3', 'PATH item=0 name="a"', 'PATH item=1 name="/b"', 'PATH item=2 name="/b"'],
    ['41 exit=3 a0=2 a1=80001 items=0'],
    ['42 exit=-115 items=0', 'SOCKADDR saddr=020000500A0000010000000000000000SADDR={ saddr_fam=inet }'],
    ['42 exit=-111 items=0', `SOCKADDR saddr=0A00003500000000${'00'.repeat(15)}0100000000`],
    ['49 exit=0 items=0', `SOCKADDR saddr=0100${hex('/run/s')}00FF`],
  ]).flat(),
  'ausearch -i': auditEvents(
    [
      ['execve exit=0 items=1', 'PATH item=0 name=/bin/sh inode=1'],
      [
        'openat exit=ENOENT(No such file) a0=0xffffff9c a2=O_RDONLY items=1',
        'PATH item=0 name=/etc/my é nametype=UNKNOWN',
      ],
      ['openat exit=4 a0=0x3 a2=O_WRONLY|O_CREAT items=1', 'PATH item=0 name=log inode=1'],
      ['rename exit=0 items=2', 'PATH item=0 name=a inode=1', 'PATH item=1 name=/b inode=1'],
      ['socket exit=3 a0=inet a1=SOCK_STREAM items=0'],
      ['connect exit=EINPROGRESS(In progress) items=0', 'SOCKADDR saddr={ saddr_fam=inet laddr=10.0.0.1 lport=80 }'],
      ['connect exit=ECONNREFUSED(Refused) items=0', 'SOCKADDR saddr={ saddr_fam=inet6 laddr=::1 lport=53 }'],
      ['bind exit=0 items=0', 'SOCKADDR saddr={ saddr_fam=local path=/run/s }'],
    ],
    '01/04/2027 10:00:00.100',
  ).flatMap((records) => ['----', ...records.reverse()]),
  sysdig: [
    '> execve filename=/bin/sh',
    '< execve res=0 exe=sh args=secret. name=secret',
    '> openat',
    '< openat fd=-2(ENOENT) dirfd=-100(AT_FDCWD) name=/etc/my é flags=1(O_RDONLY) mode=0',
    '> openat dirfd=3(<d>/x) name=log(/x/log) flags=6(O_CREAT|O_WRONLY)',
    '< openat fd=4(<f>/x/log) dirfd=3(<d>/x) name=log(/x/log) flags=6(O_CREAT|O_WRONLY) mode=0',
    '< rename res=0 oldpath=a(/x/a) newpath=/b',
    '> socket domain=2(AF_INET) type=524289 proto=0',
    '< socket fd=3(<4>)',
    '< connect res=-115(EINPROGRESS) tuple=10.0.0.9:4321->10.0.0.1:80 fd=3(<4t>)',
    '> connect fd=3(<6>) addr=::1:53',
    '< connect res=-111(ECONNREFUSED) tuple=NULL',
    '< bind res=0 addr=/run/s',
  ].map((event, at) => `${at} 10:00:00.${at} 0 sh (7) ${event}`),
  'sysdig without events of entry': [
    'execve res=0 exe=sh args=secret. env=A=1 gid=0 filename=secret. trusted_exepath=/bin/dash pgid=7 gid=0(root) filename=/bin/sh ',
    'openat fd=-2(ENOENT) dirfd=-100(AT_FDCWD) name=/etc/my é flags=1(O_RDONLY) mode=0 dev=0 ino=0 ',
    'openat fd=4(<f>/x/log) dirfd=3(<d>/x) name=log(/x/log) flags=6(O_CREAT|O_WRONLY) mode=0 dev=1 ino=2 ',
    'rename res=0 oldpath=a(/x/a) newpath=/b ',
    'socket fd=3(<4>) domain=2(AF_INET) type=524289 proto=0 ',
    'connect res=-115(EINPROGRESS) tuple=10.0.0.9:4321->10.0.0.1:80 fd=3(<4t>) addr=10.0.0.1:80 ',
    'sendto res=9 data=a size=1 tuple=/secret fd=3(<4t>) size=9 tuple=NULL ',
    'connect res=-111(ECONNREFUSED) tuple=NULL fd=3(<6>) addr=::1:53 ',
    'bind res=0 addr=/run/s fd=3(<u>) ',
  ].map((event, at) => `${at} 10:00:00.${at} 0 sh (7.7) < ${event}`),
  "Tracee's JSON": TRACEE.map(([eventName, returnValue, values]) => {
    const args = Object.entries(values).map(([name, value]) => ({ name, type: 'any', value }));
    return JSON.stringify({ threadId: 7, eventName, returnValue, args });
  }),
  "Tracee's v1beta1": TRACEE.map(([name, result, values]) => {
    const data = Object.entries({ ...values, returnValue: String(result) }).map(([name, str]) => ({ name, str }));
    return JSON.stringify({ name, workload: { process: { pid: 7 } }, data });
  }),
  "Tracee's table": TRACEE.map(([name, result, values]) => {
    const args = Object.entries(values).map(([key, value]) => `${key}: ${asGo(value)}`);
    return `10:00:00:000001  0  sh  7  7  ${result}  ${name}  ${args.join(', ')}`;
  }),
  "Tracee's table without RET": [
    'TIME             UID    COMM             PID     TID     EVENT                     ARGS',
    ...TRACEE.map(([name, returnValue, values]) => {
      const args = Object.entries({ ...values, returnValue }).map(([key, value]) => `${key}: ${asProtobuf(value)}`);
      return `10:00:00:000001  0  sh  7  7  ${name}  ${args.join(', ')}`;
    }),
  ],
};

test.each(Object.entries(RECORDINGS))('%s gives what each call acts on, and nothing else', async (_, lines) => {
  expect(await accessesIn(lines)).toEqual(ACCESSES);
});

const OPENAT2 = (oflag) => [
  '437 exit=3 a0=ffffff9c a2=7ffe0041 items=1',
  `OPENAT2 oflag=${oflag}`,
  'PATH item=0 name="/a"',
];

test.each([
  [
    "auditd's record of openat2",
    auditEvents([OPENAT2('0100302'), OPENAT2('02000000')]).flat(),
    ['write /a', 'read /a'],
  ],
  [
    "auditd's items without a name",
    auditEvents([['83 exit=0 items=2', 'PATH item=0 name=(null)', 'PATH item=1 name="/a"']]).flat(),
    ['create /a'],
  ],
  [
    "Tracee's pointer to the flags of openat2",
    ['10:00:00:000001  0  sh  7  7  3  openat2  dirfd: -100, pathname: /a, how: 0x7ffe0040, size: 24'],
    ['read /a'],
  ],
  [
    "sysdig's named port behind data",
    ['1 10:00:00.1 0 sh (7.7) < sendto res=1 data=a fd=3(<4u>) size=1 tuple=10.0.0.9:4321->10.0.0.1:domain '],
    ['send 10.0.0.1:domain'],
  ],
])('%s is understood', async (_, lines, accesses) => {
  expect(await accessesIn(lines)).toEqual(accesses);
});

test("an access is found where the program's output cuts its line, and before strace names the process", async () => {
  const lines = [
    'unlink("a"some output',
    ') = -1 EACCES (Permission denied)',
    'mkdir("b", 0777 <unfinished ...>',
    '[pid 5] <... mkdir resumed>) = -1 EEXIST (File exists)',
  ];
  expect(await accessesIn(lines)).toEqual(['delete a EACCES', 'create b EEXIST']);
});
