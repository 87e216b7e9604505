import { html, type TemplateResult } from "lit";

/** Shows x_{ui} with its subscript. Everything else stays text. */
export function formula(text: string): TemplateResult {
  // A long formula breaks between its terms.
  const parts = text.replace(/ (?![+=←])/g, "\u00a0").split(/_\{([^}]*)\}/);
  return html`${parts.map((part, n) => (n % 2 ? html`<sub>${part}</sub>` : part))}`;
}
