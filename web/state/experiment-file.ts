// Saving and opening a whole experiment. Python writes the file and checks it: see docs/export.md.
import { effect } from "@preact/signals-core";
import type { SavedPin } from "#py/page/views/export";
import type { Choices, Message, Value } from "../runtime/protocol";
import { Failure } from "./failure";
import { type Pin, pinsOf } from "./pins";
import type { AskOptions, Store } from "./store";
import { engineChoices, MODELS, namesIn, sameChoices, specOf } from "./table";

export const EXTENSION = ".mfplay";
const MOST_SETTINGS_BYTES = 20e6;

type Settings = Record<string, Value>;

export function isExperiment(name: string): boolean {
  return name.toLowerCase().endsWith(EXTENSION);
}

/** The run on screen, at the epoch on screen, with its data and the pinned runs. */
export function saveExperiment(store: Store, options: AskOptions<Uint8Array>): Promise<Uint8Array> {
  const pins = pinsOf(store)
    .peek()
    .map(({ choices, curve, result, scores = {} }) => ({
      choices,
      curve,
      scores: result?.scores ?? scores,
    }));
  const args = { pins, choices: store.training.run.peek()?.choices ?? {} };
  return store.ask("export.experiment", args, options);
}

/**
 * Trains the saved run again on the saved split, so that every panel and the scrubber work.
 * Resolves once it is on screen. Rejects with a Failure, and then what was loaded stays.
 */
export async function openExperiment(store: Store, file: File): Promise<void> {
  const { training } = store;
  const data = store.files.add(file);
  const wanted = { ...(await savedChoices(file)), data };
  const before = store.choices.peek();
  training.problem.value = null;
  store.replaceChoices({ ...asChoices(before, namesIn("page")), ...wanted });
  const replaced = () => store.choices.value.data !== data;
  await until(() => replaced() || store.run?.choices.data === data || !!training.problem.value);
  if (replaced()) return;
  if (store.run?.choices.data !== data) {
    const problem = training.problem.peek() as Message;
    store.replaceChoices(before);
    throw new Failure(problem);
  }
  const pins = await store.ask("export.pins", {});
  pinsOf(store).value = pins.map((pin) => pinFrom(pin, wanted));
  // If a slider moves first, there is nothing left to compare.
  compare(store, wanted).catch(() => {});
}

/** Goes to the saved epoch, and says so if the model there is not the saved one. */
async function compare(store: Store, wanted: Choices): Promise<void> {
  const same = () => sameChoices(store.run?.choices ?? {}, engineChoices(wanted));
  await until(() => !same() || !!store.training.outcome.value);
  if (!same()) return;
  const { epoch, differs } = await store.ask("export.compared", {});
  if (!same()) return;
  if (epoch < store.player.last.peek()) store.player.goTo(epoch);
  if (!differs) return;
  pinsOf(store).value = [...pinsOf(store).peek(), pinFrom(differs.pin, wanted)];
  store.complain(differs.note);
}

/** experiment.json comes first in the file, uncompressed. If it does not, Python says why. */
async function savedChoices(file: File): Promise<Choices> {
  try {
    const header = new DataView(await file.slice(0, 30).arrayBuffer());
    const start = 30 + header.getUint16(26, true) + header.getUint16(28, true);
    const size = Math.min(header.getUint32(18, true), MOST_SETTINGS_BYTES);
    const { settings } = JSON.parse(await file.slice(start, start + size).text());
    const uses = MODELS[settings.model]?.uses ?? [];
    const split = namesIn("split").filter(
      (n) => n !== "edits" && settings[n] !== specOf(n).default,
    );
    return asChoices(settings, ["model", ...uses, ...split, ...namesIn("scoring", "selection")]);
  } catch {
    return {};
  }
}

function pinFrom({ settings, curve, sameData, scores }: SavedPin, opened: Choices): Pin {
  const trained = namesIn("model", "scoring", "selection");
  const choices = sameData
    ? { ...asChoices(settings, trained), ...asChoices(opened, ["data", ...namesIn("split")]) }
    : asChoices(settings, [...trained, ...namesIn("data", "reading", "split")]);
  return { choices, curve, scores };
}

function asChoices(settings: Readonly<Settings>, names: string[]): Choices {
  const set = names.filter((name) => (settings[name] ?? null) !== null);
  return Object.fromEntries(set.map((name) => [name, String(settings[name])]));
}

function until(condition: () => boolean): Promise<void> {
  let stop: () => void;
  return new Promise<void>((resolve) => {
    stop = effect(() => {
      if (condition()) resolve();
    });
  }).finally(() => stop());
}
