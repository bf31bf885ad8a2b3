import type { ComponentChildren } from 'preact';
import { renderToString } from 'preact-render-to-string';
import { type DrawnChart, sizeOf } from '../charts/chart.js';
import { printable } from '../phrases.js';
import { SCRIPT } from './script.js';
import { STYLE } from './style.js';

/** Whatever a name holds, the page can load nothing from anywhere. */
const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

export interface Section {
  id: string;
  /** Its name in the navigation. */
  name: string;
  content: ComponentChildren;
}

export type Term = [term: string, meaning: string];

export function termsIn(text: string, terms: readonly Term[]): Term[] {
  return terms.filter(([term]) => text.toLowerCase().includes(term.toLowerCase()));
}

/**
 * `glossaryOf` gives the glossary for the words that the sections show, so that it can neither lack a term that it knows
 * nor explain one that is not there. A page of one section needs no navigation.
 */
export function renderPage(title: string, sections: readonly Section[], glossaryOf?: (text: string) => Term[]): string {
  const [first, ...rest] = sections;
  const drawn = [{ ...first, content: [<h1>{title}</h1>, first.content] }, ...rest].map(renderSection);
  const terms = glossaryOf?.(drawn.join(' ').replace(/<pre>.*?<\/pre>|<[^>]*>/gs, ' ')) ?? [];
  const glossary = terms.length > 0 ? [{ id: 'glossary', name: 'Glossary', content: <Glossary terms={terms} /> }] : [];
  const page = renderToString(
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta http-equiv="Content-Security-Policy" content={POLICY} />
        <title>{title}</title>
        <style dangerouslySetInnerHTML={{ __html: STYLE }} />
      </head>
      <body>
        {rest.length > 0 && (
          <nav>
            {[...sections, ...glossary].map(({ id, name }) => (
              <a href={`#${id}`} title={name}>
                {name}
              </a>
            ))}
          </nav>
        )}
        <main dangerouslySetInnerHTML={{ __html: [...drawn, ...glossary.map(renderSection)].join('') }} />
        <script type="module" dangerouslySetInnerHTML={{ __html: SCRIPT }} />
      </body>
    </html>,
  );
  return `<!doctype html>\n${page.split('\n').map(printable).join('\n')}\n`;
}

function renderSection({ id, content }: Section): string {
  return renderToString(<section id={id}>{content}</section>);
}

function Glossary({ terms }: { terms: readonly Term[] }) {
  return (
    <>
      <h2>Glossary</h2>
      <dl>
        {terms.map(([term, meaning]) => (
          <>
            <dt>{term}</dt>
            <dd>{meaning}</dd>
          </>
        ))}
      </dl>
    </>
  );
}

export function Notes({ notes, kind = 'note' }: { notes: readonly string[]; kind?: 'note' | 'verdict' | 'caution' }) {
  return (
    <>
      {notes.map((note) => (
        <p class={kind}>{note}</p>
      ))}
    </>
  );
}

export interface FileLink {
  name: string;
  /** Relative to the page. A file without one is left out. */
  path?: string;
}

export function FileLinks({ files }: { files: readonly FileLink[] }) {
  return (
    <span class="files">
      {files.map(({ name, path }) => path && <a href={path.split('/').map(encodeURIComponent).join('/')}>{name}</a>)}
    </span>
  );
}

/** The page's script marks it while there is more to scroll to, and the style then says so. */
export function Scrollable({ children }: { children: ComponentChildren }) {
  return (
    <div class="scrollable">
      <div class="scroll">{children}</div>
    </div>
  );
}

/** In pixels. A wider chart takes a whole row of the page. */
const WIDEST_HALF = 500;

export function Figures({ charts }: { charts: readonly DrawnChart[] }) {
  if (charts.length === 0) return null;
  return (
    <div class="figures">
      {charts.map(({ title, caption, path, svg }) => (
        <figure class={sizeOf(svg).width > WIDEST_HALF ? 'wide' : undefined}>
          <figcaption>
            <div class="title">
              <b>{title}</b>
              <FileLinks files={[{ name: 'SVG', path }]} />
            </div>
            <p class="note">{caption}</p>
          </figcaption>
          <Scrollable>
            <div
              role="img"
              aria-label={title}
              style={`--width:${sizeOf(svg).width}px`}
              dangerouslySetInnerHTML={{ __html: svg }}
            />
          </Scrollable>
        </figure>
      ))}
    </div>
  );
}

export function Folded({ summary, children }: { summary: string; children: ComponentChildren }) {
  return (
    <details>
      <summary>{summary}</summary>
      {children}
    </details>
  );
}
