import { html, type TemplateResult } from "lit";

/** Shows x_{ui} with its subscript. Everything else stays text. */
export function formula(text: string): TemplateResult {
  const parts = text.split(/_\{([^}]*)\}/);
  return html`${parts.map((part, n) => (n % 2 ? html`<sub>${part}</sub>` : part))}`;
}
