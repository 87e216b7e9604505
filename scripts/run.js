// `npm start`, `npm test`, `npm run build`, `npm run bench` and `npm run soak`.
import { delimiter } from "node:path";
import { setUpBuild, setUpChecks } from "./setup.js";
import { python, run } from "./shell.js";

const [task, ...args] = process.argv.slice(2);

await setUpBuild();
// These import packages that the line above may only just have installed.
const { buildSite } = await import("./build/site.js");
await buildSite();

if (task === "start") run("npx", "vite", "preview", ...args);
if (task === "test" || task === "bench" || task === "soak") await setUpChecks();
if (task === "test") {
  run(python, "-m", "ruff", "check");
  run(python, "-m", "ruff", "format", "--check");
  run(python, "-m", "mypy");
  run("npx", "biome", "check", "--error-on-warnings");
  run("npx", "tsc");
  run(python, "-m", "pytest", "-q", "--numprocesses=2", "--dist=worksteal", ...args);
}
if (task === "bench" || task === "soak") {
  process.env.PYTHONPATH = ["py", "scripts"].join(delimiter);
  run(python, "-m", task, ...args);
}
