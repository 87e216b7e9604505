// Which run a figure shows. One that shows many runs names only their data.
import type { Store } from "../../state/store";
import { MODELS } from "../../state/table";
import type { Found } from "./charts";

const IN_CAPTION = ["k", "reg", "lr", "neighbours"];
const OF_MANY_RUNS = ["compare", "tune", "code"];

export function captionOf({ t, run, player }: Store, { panel, name }: Found): string {
  if (!run) return "";
  if (OF_MANY_RUNS.includes(panel) && !name.startsWith("error-by")) return run.data.name;
  const model = String(run.settings.model);
  const uses = MODELS[model]?.uses ?? [];
  const settings = IN_CAPTION.filter((setting) => uses.includes(setting)).map((setting) =>
    t(`export.caption.${setting}`, { value: Number(run.settings[setting]) }),
  );
  if (uses.includes("epochs"))
    settings.push(t("export.caption.epoch", { value: player.epoch.peek() }));
  return [run.data.name, t(`model.${model}`), ...settings].join(" · ");
}
