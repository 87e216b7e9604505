// Presenting: one view, enlarged to fill the screen, and driven from the keyboard.
import { css, html, type LitElement, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Store } from "../state/store";
import { specOf } from "../state/table";
import { input } from "../ui/fields";
import { iconButton } from "../ui/icons";
import { onStage, presentable } from "./stage";

/** The page is laid out for about this many pixels, and then enlarged. */
const SLIDE = { width: 800, height: 480 };

const KEYS = ["view", "slider", "move", "epoch", "play"];

export function enlargement({ width, height }: { width: number; height: number }): number {
  return Math.max(1, Math.min(width / SLIDE.width, height / SLIDE.height));
}

/** Pressing Present takes the whole screen, where allowed, and leaving either ends both. */
export function followScreen(host: LitElement, store: Store): void {
  let presented = false;
  const focus = (selector: string) => host.renderRoot.querySelector<HTMLElement>(selector)?.focus();
  host.addController({
    hostUpdated() {
      if (presented === store.appearance.presenting.peek()) return;
      presented = !presented;
      if (!presented && host.matches(":fullscreen")) void document.exitFullscreen();
      // A link or a host's attribute takes neither the screen nor the focus.
      if (!navigator.userActivation?.isActive) return;
      focus(presented ? ".root" : ".top .icon");
      if (presented && document.fullscreenEnabled) host.requestFullscreen().catch(() => {});
    },
  });
  host.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement) store.choose({ present: null });
  });
}

export function viewPicker(store: Store): TemplateResult {
  const { t } = store;
  const [shown] = onStage(store);
  return html`<div class="view">
    <select aria-label=${t("present.view")} @change=${(event: Event) => store.choose({ tab: input(event).value })}>
      ${presentable(store).map((name) => html`<option value=${name} .selected=${live(name === shown)}>${t(`panel.${name}`)}</option>`)}
    </select>
    ${iconButton("close", t("present.leave"), () => store.choose({ present: null }))}
  </div>`;
}

export function keyLegend({ t }: Store): TemplateResult {
  return html`<dl class="keys muted">${KEYS.map(
    (name) => html`<dt><kbd>${t(`present.${name}.key`)}</kbd></dt><dd>${t(`present.${name}`)}</dd>`,
  )}</dl>`;
}

/** Acts on a key, unless a dialog, a text box or a panel's own control has a use for it. */
export function presentKey(store: Store, root: ShadowRoot, event: KeyboardEvent): void {
  const { appearance, player, dialog } = store;
  const { key, ctrlKey, metaKey, altKey } = event;
  if (!appearance.presenting.peek() || dialog.peek() || event.defaultPrevented) return;
  if (ctrlKey || metaKey || altKey) return;
  const target = event.composedPath()[0] as Element;
  const typing = target.matches("input:not([type=range]), select, textarea, [contenteditable]");
  const inPanel = target.getRootNode() !== root && target.matches("input");
  if ((typing || inPanel) && !/^(Page|Escape)/.test(key)) return;
  if (key === " " && target.matches("button, summary")) return;

  const sliders = [...root.querySelectorAll<HTMLInputElement>(".sliders [type=range]")];
  const chosen = sliders.find((one) => one === target) ?? sliders.find((one) => !one.disabled);
  const turn = (by: number) => {
    const views = presentable(store);
    const next = views.indexOf(onStage(store)[0] ?? "") + by;
    // The focus would be lost with the panel that holds it.
    if (target.getRootNode() !== root) root.querySelector<HTMLElement>(".root")?.focus();
    store.choose({ tab: views.at(next % views.length) ?? null });
  };
  const stride = event.shiftKey ? 5 : 1;
  const actions: Record<string, () => void> = {
    PageDown: () => turn(1),
    PageUp: () => turn(-1),
    ArrowUp: () => chosen && nudge(chosen, stride),
    ArrowDown: () => chosen && nudge(chosen, -stride),
    ArrowRight: () => player.goTo(player.epoch.peek() + stride),
    ArrowLeft: () => player.goTo(player.epoch.peek() - stride),
    " ": () => (player.playing.peek() ? player.pause() : player.play()),
    Escape: () => store.choose({ present: null }),
  };
  const action = /^[1-9]$/.test(key) ? () => sliders[Number(key) - 1]?.focus() : actions[key];
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  action();
}

/** One notch of a log slider is too little to see from the back row. */
function nudge(slider: HTMLInputElement, by: number): void {
  slider.focus();
  slider.stepUp(specOf(slider.id).log ? 4 * by : by);
  slider.dispatchEvent(new Event("input"));
}

export const presentingStyles = css`
  .screen { border-radius: inherit; }
  .screen.presenting { height: 100dvh; overflow: hidden; }
  .presenting .root {
    width: calc(100% / var(--scale)); height: calc(100% / var(--scale)); overflow: auto; outline: 0;
    transform: scale(var(--scale)); transform-origin: 0 0;
  }
  .presenting .page { --stage-height: max(260px, 100dvh / var(--scale) - 118px); --mf-window-height: calc(100dvh / var(--scale) - 4px); --side-width: 186px; --side-gap: 24px; padding: 4px 16px 8px; }
  .presenting .side { gap: 10px; padding-top: 8px; }
  .presenting .sliders { row-gap: 4px; }
  .presenting :is(.picker p, .sliders mf-hint, .status .small) { display: none; }
  .presenting .picker label { position: absolute; clip-path: inset(50%); }
  .presenting .pickers { row-gap: 6px; }
  .presenting .sliders { counter-reset: slider; font-size: 13px; }
  .presenting .field:has([type="range"]) .name::before { counter-increment: slider; content: counter(slider) / ""; margin-inline-end: 6px; color: var(--muted); font-size: 11px; align-self: baseline; }
  .presenting .name label { align-self: baseline; }
  .presenting .field { column-gap: 2px; }
  .presenting .field input[type="text"] { width: 50px; padding-inline: 0; border-color: transparent; background: none; font-size: 15px; font-weight: 620; }
  .presenting .sliders .field:focus-within { border-radius: 2px; background: var(--accent-wash); box-shadow: 0 0 0 4px var(--accent-wash); }
  .presenting .sliders [type="range"] { outline: 0; }
  .presenting .readout strong { font-size: 21px; }
  .presenting .readout { gap: 12px; margin-inline-start: 6px; }
  .presenting .sparkline { display: none; }
  .view { display: flex; align-items: center; gap: 4px; }
  .view select { flex: 1; min-width: 0; font-weight: 620; }
  .keys { display: grid; grid-template-columns: auto 1fr; gap: 0 8px; font-size: 10.5px; }
  kbd { font: inherit; font-weight: 620; }
  @container (max-width: 760px) {
    .keys, .presenting .field .name::before { display: none; }
    .presenting .page { --stage-height: max(226px, 100dvh / var(--scale) - 290px); }
  }
`;
