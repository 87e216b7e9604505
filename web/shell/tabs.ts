// A tab for each of the student's questions, and a switch between the panels that answer it.
import { html, nothing, type TemplateResult } from "lit";
import type { Store } from "../state/store";
import { GROUPS, type Group, groupOf, type Tab, tabsOf } from "../state/tabs";
import { hint } from "../ui/hint";

export function tabs(store: Store): TemplateResult {
  const { t } = store;
  const open = store.appearance.tab.value;
  const current = groupOf(open);
  const leftAt = store.kept<Partial<Record<Group, Tab>>>("tabs", {});
  const show = (tab: Tab, event: Event) => {
    leftAt.value = { ...leftAt.peek(), [current]: open };
    store.choose({ tab });
    // The tabs stay in view down a long panel, and the next one must be met at its top.
    const stage = (event.target as Element).closest(".main")?.querySelector(".stage-top");
    stage?.scrollIntoView({ block: "nearest" });
  };
  const groupButton = (group: Group) => {
    const go = (event: Event) =>
      show(group === current ? open : (leftAt.peek()[group] ?? tabsOf(group)[0] ?? null), event);
    return html`<button aria-current=${group === current} title=${t(`group.${group}.question`)}
      @click=${go}>${t(`group.${group}`)}</button>`;
  };
  const panelButton = (tab: Tab) =>
    html`<button aria-current=${tab === open} @click=${(event: Event) => show(tab, event)}
      >${t(tab ? `panel.${tab}` : "tabs.both")}</button>`;
  const [question, choices] = [t(`group.${current}.question`), tabsOf(current)];
  return html`<div class="tabs" role="group" aria-label=${t("tabs")}>${GROUPS.map(groupButton)}</div>
    <div class="question ${current}-group">
      <span class="muted">${question}</span>
      ${open && current !== "train" ? hint(store, `panel.${open}`, `hint.panel.${open}`) : nothing}
      ${choices.length > 1 ? html`<div class="switch" role="group" aria-label=${question}>${choices.map(panelButton)}</div>` : nothing}
    </div>`;
}
