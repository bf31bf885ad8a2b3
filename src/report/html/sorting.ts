/** Runs in the page: a click on a heading sorts by that column, and cells without a figure stay last. */
export const SORTING_SCRIPT = `
document.addEventListener('click', ({ target }) => {
  const heading = target.closest('thead th:has(button)');
  if (!heading) return;
  const isText = heading.cellIndex === 0 || heading.classList.contains('text');
  const sorted = heading.getAttribute('aria-sort');
  const ascending = sorted ? sorted === 'descending' : isText;
  for (const other of heading.parentElement.cells) other.removeAttribute('aria-sort');
  heading.setAttribute('aria-sort', ascending ? 'ascending' : 'descending');
  const body = heading.closest('table').tBodies[0];
  const names = new Intl.Collator('en', { numeric: true });
  const sign = ascending ? 1 : -1;
  const compare = (a, b) => {
    if (isText) return sign * names.compare(a.textContent, b.textContent);
    return !a.dataset.value - !b.dataset.value || sign * (a.dataset.value - b.dataset.value) || 0;
  };
  body.append(...[...body.rows].sort((a, b) => compare(a.cells[heading.cellIndex], b.cells[heading.cellIndex])));
});
`;
