// The panels: two on stage and the rest behind tabs, or just those that a teacher has picked.
import { html, nothing, type TemplateResult } from "lit";
import { reducedMotion } from "../state/appearance";
import type { Store } from "../state/store";
import { specOf } from "../state/table";
import { part } from "./parts";

const ON_STAGE = ["error", "map"];

function panel(store: Store, name: string, titled = false): TemplateResult {
  const title = store.t(`panel.${name}`);
  return html`<section data-panel=${name} id="panel-${name}" role="group" aria-label=${title}>
    ${titled ? html`<h2>${title}</h2>` : nothing}${part(store, `panels/${name}`)}
  </section>`;
}

export function stage(store: Store): TemplateResult | typeof nothing {
  const names = (store.appearance.panels.value ?? ON_STAGE).filter((name) =>
    ON_STAGE.includes(name),
  );
  return names.length
    ? html`<div class="stage">${names.map((name) => panel(store, name))}</div>`
    : nothing;
}

export function deeper(store: Store): TemplateResult {
  const picked = store.appearance.panels.value;
  if (picked)
    return html`${picked.filter((name) => !ON_STAGE.includes(name)).map((name) => panel(store, name, true))}`;
  const open = store.appearance.tab.value;
  const toggle = (name: string) => (event: Event) => {
    store.choose({ tab: name === open ? null : name });
    if (name === open) return;
    // The tabs are at the foot of the first screen, so a panel would open out of sight.
    const tab = event.currentTarget as Element;
    const behavior = reducedMotion.peek() ? "instant" : "smooth";
    requestAnimationFrame(() => tab.scrollIntoView({ block: "nearest", behavior }));
  };
  return html`<div class="tabs" role="group" aria-label=${store.t("tabs")}>
      ${specOf("tab").words.map(
        (
          name,
        ) => html`<button aria-expanded=${name === open} aria-controls=${name === open ? `panel-${name}` : nothing}
          @click=${toggle(name)}>${store.t(`panel.${name}`)}</button>`,
      )}
    </div>
    ${open ? panel(store, open) : nothing}`;
}
