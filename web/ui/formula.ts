import { html, type TemplateResult } from "lit";

/** Shows x_{ui} with its subscript, and x^{2} with its superscript. Everything else stays text. */
export function formula(text: string): TemplateResult {
  // A long formula breaks between its terms, and not after a bar.
  const parts = text
    .replace(/ (?![+=←/])/g, "\u00a0")
    .replaceAll("|", "|\u2060")
    .split(/([_^]\{[^}]*\})/);
  return html`${parts.map((part, n) => {
    if (n % 2 === 0) return part;
    const inner = part.slice(2, -1);
    return part.startsWith("_") ? html`<sub>${inner}</sub>` : html`<sup>${inner}</sup>`;
  })}`;
}
