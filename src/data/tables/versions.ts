/** Orders release numbers: 1.9 is before 1.10, and 2.0-rc1 before 2.0. */
export function compareVersions(a = '', b = ''): number {
  const [left, right] = [a, b].map((version) => version.toLowerCase().match(/\d+|[a-z]+/g) ?? []);
  for (let at = 0; at < Math.max(left.length, right.length); at++) {
    const [x, y] = [left[at] ?? '0', right[at] ?? '0'];
    const order = Number(/\d/.test(x)) - Number(/\d/.test(y)) || Number(x) - Number(y) || Number(x > y) - Number(x < y);
    if (order !== 0 && Number(x) !== Number(y)) return order;
  }
  return 0;
}
