// Where the shell's parts go, from a projector down to a phone.
import { css } from "lit";

export const layoutStyles = css`
  :host { display: block; }
  .page {
    --stage-height: clamp(340px, var(--mf-stage-height, 440px), 760px); --map-height: var(--stage-height);
    display: grid; gap: 0 36px; padding: 0 24px 20px; grid-template-columns: 248px minmax(0, 1fr);
    grid-template-areas: "top top" "lesson lesson" "side main";
  }
  .page.bare { padding-top: 16px; }
  .page.few { grid-template-columns: minmax(0, 1fr); grid-template-areas: "top" "lesson" "side" "main"; --mf-stage-height: 340px; }
  .dropping { outline: 3px dashed var(--accent); outline-offset: -8px; }

  .top { grid-area: top; display: flex; flex-wrap: wrap; align-items: center; gap: 0 2px; min-height: 54px; margin-bottom: 14px; border-bottom: 1px solid var(--grid); }
  .top slot { display: block; margin-inline-end: auto; }
  .top select { border-color: transparent; }
  .lesson { grid-area: lesson; }

  .side { grid-area: side; display: grid; gap: 14px; align-content: start; grid-template-columns: minmax(0, 1fr); }
  .side:not(:has(*)) { display: none; }
  .pickers, .sliders { display: grid; gap: 12px; grid-template-columns: minmax(0, 1fr); }
  :is(.pickers, .sliders):not(:has(*)) { display: none; }
  .few :is(.pickers, .sliders) { gap: 8px 28px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 200px), 1fr)); }
  .few .side { margin-bottom: 12px; }
  .picker { display: grid; gap: 4px; align-content: start; grid-template-columns: minmax(0, 1fr); }
  .picker label, .field label { font-weight: 550; }
  .picker p { min-height: 2lh; }
  .field { display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: center; gap: 0 8px; }
  .field input[type="text"] { width: 78px; min-height: 26px; padding: 1px 7px; text-align: end; }
  .field input[type="range"] { grid-column: 1 / -1; }
  /* A long choice goes under its label, where it can be read whole. */
  .field:has(select) { display: flex; flex-wrap: wrap; gap: 4px 8px; }
  .field select { max-width: 100%; margin-inline-start: auto; }
  .field .unused { line-height: 26px; }
  .field:has(.unused) label { color: var(--muted); }
  .more .stack { gap: 8px; padding-top: 8px; font-size: 13px; }
  .more label { font-weight: 400; }
  .more h2 { margin-top: 6px; font-size: 13px; }
  summary { font-weight: 550; }
  .formulas { display: grid; gap: 2px; padding-top: 12px; border-top: 1px solid var(--grid); }
  .formulas dd { margin-bottom: 6px; overflow-wrap: anywhere; }

  .main { grid-area: main; display: grid; gap: 12px; align-content: start; grid-template-columns: minmax(0, 1fr); }
  .player { display: flex; flex-wrap: wrap; align-items: center; gap: 2px; }
  .player input { flex: 1 1 60px; width: auto; margin: 0 12px 0 8px; }
  .player .count { min-width: 112px; }
  .readout { display: flex; gap: 18px; margin-inline-start: 18px; white-space: nowrap; }
  .readout strong { display: inline-block; min-width: 3em; font-size: 16px; font-weight: 620; }
  .stage { display: grid; gap: 20px 28px; grid-template-columns: repeat(auto-fit, minmax(min(100%, 330px), 1fr)); }
  .stage:not(:has([data-panel="error"])) { --map-height: max(var(--stage-height), 500px); }
  [data-panel="error"] { min-height: var(--stage-height); }
  [data-panel] { min-width: 0; }
  [data-panel] > h2 { margin-bottom: 8px; }
  /* Two lines fit, so that a longer sentence moves nothing below it. */
  .status { position: relative; display: flex; flex-wrap: wrap; align-items: center; gap: 6px 10px; min-height: 46px; padding: 4px 14px; line-height: 1.3; border-radius: 10px; background: var(--wash); }
  .status p { flex: 1 1 240px; overflow-wrap: anywhere; }
  .status.wrong { background: var(--danger-wash); }
  .status progress { flex: 0 1 200px; }
  .tabs { display: flex; flex-wrap: wrap; gap: 0 4px; border-bottom: 1px solid var(--grid); }
  .tabs button { min-height: 38px; margin-bottom: -1px; border: 0; border-bottom: 2px solid transparent; border-radius: 0; background: none; color: var(--muted); font-weight: 550; scroll-margin-bottom: 240px; }
  .tabs + [data-panel] { min-height: 240px; }
  .tabs button[aria-expanded="true"] { border-color: var(--ink); color: var(--ink); }

  dialog { width: min(820px, 100vw - 16px); max-width: none; max-height: calc(100dvh - 24px); padding: 18px 24px 24px; border: 0; border-radius: 14px; color: inherit; background: var(--paper); box-shadow: var(--shadow); }
  dialog::backdrop { background: #0006; }
  dialog > header { display: flex; justify-content: space-between; align-items: center; margin-bottom: 10px; }
  dialog > header h2 { font-size: 18px; }

  @container (max-width: 1000px) {
    .page { grid-template-columns: 210px minmax(0, 1fr); column-gap: 24px; }
  }
  /* Narrow: the sliders come first and two abreast, so that they share a screen with the curves. */
  @container (max-width: 760px) {
    .page, .page.few { --stage-height: 270px; --map-height: 470px; --map-footer: 96px; display: flex; flex-direction: column; gap: 10px; padding: 0 14px 16px; }
    .page.bare { padding-top: 10px; }
    .top { margin: 0; min-height: 44px; font-size: 13px; }
    .top button { padding-inline: 7px; }
    .side { display: contents; }
    .pickers, .sliders, .few :is(.pickers, .sliders) { gap: 4px 10px; font-size: 12.5px; grid-template-columns: repeat(auto-fit, minmax(134px, 1fr)); }
    .picker p { display: none; }
    .sliders .field { gap: 0 2px; }
    .sliders .field label { font-size: 11.5px; letter-spacing: -0.03em; line-height: 1.15; overflow-wrap: anywhere; hyphens: auto; }
    .sliders .field input[type="text"] { width: 48px; padding-inline: 3px; }
    .more, .formulas { order: 1; }
    .player .count { min-width: 0; }
    .status { padding-block: 7px; }
    dialog { padding: 12px 14px 16px; }
  }
  @container (max-width: 560px) {
    .top slot { flex-basis: 100%; }
    .top button:first-of-type { margin-inline-start: -8px; }
    .top select { margin-inline-start: auto; }
    .readout { flex-basis: 100%; margin: 0; }
  }
  @container (max-width: 360px) {
    .page, .page.few { --map-footer: 112px; }
  }
`;
