/**
 * A click on a heading sorts all panels of its table by that column, and cells without a figure stay last. In a name,
 * what follows `=` sorts as a number, so that 0.25 comes before 0.5; other digits sort as whole numbers, so that 1.9
 * comes before 1.10.
 */
const SORTING = String.raw`
const collator = new Intl.Collator('en', { numeric: true });
const partsOf = (cell) => cell.textContent.split(/(?<==)(-?\d*\.?\d+(?:e[-+]?\d+)?)/);
function compareNames(a, b) {
  const [first, second] = [a, b].map(partsOf);
  const orders = first.map((part, at) => (at % 2 ? part - second[at] : collator.compare(part, second[at] ?? '')));
  return orders.find(Boolean) ?? first.length - second.length;
}
document.addEventListener('click', ({ target }) => {
  const heading = target.closest('thead th:has(button)');
  if (!heading) return;
  const isText = heading.cellIndex === 0 || heading.classList.contains('text');
  const sorted = heading.getAttribute('aria-sort');
  const ascending = sorted ? sorted === 'descending' : isText;
  const whole = heading.closest('.table');
  for (const other of whole.querySelectorAll('[aria-sort]')) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
  const cells = [...heading.closest('table').tBodies[0].rows].map((row) => row.cells[heading.cellIndex]);
  const sign = ascending ? 1 : -1;
  const compare = (a, b) => {
    if (isText) return sign * compareNames(a, b);
    return !a.dataset.value - !b.dataset.value || sign * (a.dataset.value - b.dataset.value) || 0;
  };
  const order = [...cells.keys()].sort((a, b) => compare(cells[a], cells[b]));
  for (const body of whole.querySelectorAll('tbody')) body.append(...order.map((row) => body.rows[row]));
});
`;

/** Marks the section near the top of the screen in the navigation, and keeps that mark in view. */
const NAVIGATION = `
const nav = document.querySelector('nav');
const observer = new IntersectionObserver((entries) => {
  const id = entries.findLast((entry) => entry.isIntersecting)?.target.id;
  if (!id) return;
  for (const link of nav.children) link.ariaCurrent = link.hash === '#' + id ? 'location' : null;
  const { offsetLeft, offsetTop } = nav.querySelector('[aria-current]');
  nav.scrollTo(offsetLeft - nav.clientWidth / 3, offsetTop - nav.clientHeight / 2);
}, { rootMargin: '-15% 0px -84% 0px' });
if (nav) for (const section of document.querySelectorAll('section')) observer.observe(section);
`;

/** Many systems show no scroll bar, so a table or chart that goes on past its edge is marked. */
const OVERFLOW = `
function markOverflow(box) {
  const { classList } = box.parentElement;
  classList.toggle('wider', box.scrollWidth > box.clientWidth + 1);
  classList.toggle('longer', box.scrollHeight > box.clientHeight + 1);
  classList.toggle('cut', box.scrollWidth > box.scrollLeft + box.clientWidth + 1);
}
const resizes = new ResizeObserver((entries) => entries.forEach(({ target }) => markOverflow(target)));
for (const box of document.querySelectorAll('.scroll')) {
  resizes.observe(box);
  box.addEventListener('scroll', () => markOverflow(box));
}
`;

/** Runs in the page. */
export const SCRIPT = SORTING + NAVIGATION + OVERFLOW;
