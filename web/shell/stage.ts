// The panels beside the sliders: those of the open tab, or those that a teacher has picked.
import { html, nothing, type TemplateResult } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Store } from "../state/store";
import { GROUPS, groupOf, panelsOf, tabsOf } from "../state/tabs";
import { hint } from "../ui/hint";
import { part } from "./parts";

/** The curves and the map are half as wide as the others, and have headings of their own. */
function isChart(name: string): boolean {
  return groupOf(name) === "train";
}

/** The panels that a lecturer pages through. */
export function presentable({ appearance }: Store): string[] {
  return appearance.panels.value ?? GROUPS.flatMap(tabsOf).filter((tab) => tab !== null);
}

export function onStage(store: Store): string[] {
  const { panels, tab, presenting } = store.appearance;
  if (presenting.value) {
    const views = presentable(store);
    return views.includes(tab.value ?? "") ? [tab.value as string] : views.slice(0, 1);
  }
  const picked = panels.value;
  if (!picked) return panelsOf(tab.value);
  return [...picked.filter(isChart), ...picked.filter((name) => !isChart(name))];
}

export function stage(store: Store): TemplateResult {
  const names = onStage(store);
  const paired = names.filter(isChart).length > 1;
  const panel = (name: string) => {
    const title = store.t(`panel.${name}`);
    // An open tab already names its panel to the eye.
    const heading = store.appearance.panels.value
      ? html`<header><h2>${title}</h2>${hint(store, `panel.${name}`, `hint.panel.${name}`)}</header>`
      : html`<h2 class="unseen">${title}</h2>`;
    return html`<section data-panel=${name} class=${paired && isChart(name) ? "half" : ""} role="group" aria-label=${title}>
      ${isChart(name) ? nothing : heading}
      ${part(store, `panels/${name}`)}
    </section>`;
  };
  const setAside = store.run?.recording && !store.training.showsRecording;
  return html`<div class="stage ${setAside ? "set-aside" : ""}"><div class="stage-top"></div>${repeat(names, String, panel)}</div>`;
}
