/** What a date looks like. Every table is searched for dates, but few need them read, which would load Luxon. */

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /i;
const MONTH = '(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*';
/** `9 Feb 2024`, `09-Feb-24`, `Feb 9, 2024` or `2024 Feb 9`. */
const NAMED_FORMS = String.raw`\d\d? ${MONTH} (?:\d\d){1,2}|${MONTH} \d\d? \d{4}|\d{4} ${MONTH} \d\d?`;

export const NAMED_DAY = new RegExp(`^(?:${NAMED_FORMS.replaceAll(' ', String.raw`[\s,./-]+`)})$`, 'i');
/** Two-digit years after dots need padding, or the release 1.2.10 would be a day. */
export const NUMERIC_DAY = /^(?:(\d\d?)[-/](\d\d?)[-/](?:\d\d){1,2}|(\d\d?)\.(\d\d?)\.\d{4}|(\d\d)\.(\d\d)\.\d\d)$/;
export const ISO_DAY = /^\d{4}[-/.]\d\d?[-/.]\d\d?$/;

/** Leaves out brackets, the weekday and the small words of a date in prose, and gives it the usual marks. */
export const usualForm = (text: string): string =>
  text
    .replace(/^\[(.*)\]$/, '$1')
    .replace(WEEKDAY, '')
    .replace(/(?<=\d)(?:st|nd|rd|th)\b| (?:at|of|@)(?= )/gi, '')
    .replace(/^(\d\d?)([a-z]{3})(?=\d\d)/i, '$1 $2 ')
    .replace(/^(\d{4}):?(\d\d):?(\d\d)(?=[T _-]\d\d[-.:]?\d\d)/, '$1-$2-$3')
    .replace(/^(\d+[-/]\w+[-/]\d+)[T _-](\d\d)([-.:]?)(\d\d)\3(\d\d)/, '$1 $2:$4:$5');

/** Whether a text is a day with its year, whatever the time after it. */
export function isDate(text: string): boolean {
  const day = usualForm(text).replace(/^\[|,?[T :]\s*\d\d?:\d\d.*?( \d{4}\b.*)?$/g, (_, year = '') => year.slice(0, 5));
  return [ISO_DAY, NUMERIC_DAY, NAMED_DAY].some((form) => form.test(day));
}

/** The first two numbers of a date such as 3/4/2024, of which either may be the day. */
export function dayAndMonthOf(text: string): number[] | undefined {
  return NUMERIC_DAY.exec(usualForm(text).split(/[T ,]/, 1)[0])?.slice(1).filter(Boolean).map(Number);
}
