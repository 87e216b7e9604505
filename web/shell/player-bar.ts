// Play, step and scrub through the run, and read its errors at that epoch.
import { html, type TemplateResult } from "lit";
import { live } from "lit/directives/live.js";
import type { Store } from "../state/store";
import { input } from "../ui/fields";
import { iconButton } from "../ui/icons";

export function playerBar(store: Store): TemplateResult {
  const { t, player, locale, training } = store;
  const [epoch, last] = [player.epoch.value, player.last.value];
  const planned = Number(store.run?.settings.epochs ?? store.value("epochs"));
  const scores = training.curve.value[epoch - 1];
  const running = player.playing.value || (training.busy.value && player.following && last > 0);
  const reading = (which: "train" | "heldout") => {
    const value = scores?.[which] ?? null;
    return html`<span class=${which}>${t(which)}
      <strong class="figures" data-reading=${which}>${value === null ? "–" : locale.number(value, 4)}</strong></span>`;
  };
  return html`<div class="player">
    ${iconButton("back", t("player.back"), () => player.goTo(epoch - 1), !last)}
    ${iconButton(running ? "pause" : "play", t(running ? "player.pause" : "player.play"), () => (running ? player.goTo(epoch) : player.play()), !last)}
    ${iconButton("forward", t("player.forward"), () => player.goTo(epoch + 1), !last)}
    <input type="range" aria-label=${t("player.scrub")} min="0" max=${planned} .value=${live(String(epoch))}
      .style=${`--share: ${epoch / planned}`} ?disabled=${!last}
      @input=${(event: Event) => player.goTo(input(event).valueAsNumber)} />
    <span class="count figures muted">${t("player.epoch", { epoch, epochs: planned })}</span>
    <div class="readout">${reading("train")}${reading("heldout")}</div>
  </div>`;
}
