// Says that work is kept, or that it cannot be, and offers to forget it.
import { html, nothing, type TemplateResult } from "lit";
import { forgetStars } from "../state/stars";
import type { Store } from "../state/store";

export function keptNote(store: Store): TemplateResult | typeof nothing {
  const { t, work } = store;
  if (!work.exists.value && !work.refused.value) return nothing;
  const asking = store.kept("work.asking", false);
  const toggle = () => {
    asking.value = !asking.peek();
  };
  const forget = () => {
    toggle();
    store.forget();
    forgetStars();
    store.you.value = null;
  };
  const state = asking.value ? "work.sure" : work.refused.value ? "work.refused" : "work.kept";
  return html`<div class="row small" data-kept .style=${"padding-top: 8px"}>
    <p class=${asking.value ? "problem" : "muted"} aria-live="polite">${t(state)}</p>
    <button @click=${toggle}>${t(asking.value ? "cancel" : "work.forget")}</button>
    ${asking.value ? html`<button class="primary" @click=${forget}>${t("work.forget.now")}</button>` : nothing}
  </div>`;
}
