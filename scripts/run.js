// `npm start`, `npm test`, and `npm run` with build, bench, soak or test:spark.
import { delimiter, join } from "node:path";
import { setUpBuild, setUpChecks } from "./setup.js";
import { python, run, whenChanged } from "./shell.js";

const [task, ...args] = process.argv.slice(2);

await setUpBuild();
// These import packages that the line above may only just have installed.
const { buildSite } = await import("./build/site.js");
if (task !== "test:spark") await buildSite();

if (task === "start") run("npx", "vite", "preview", ...args);
if (["test", "test:spark", "bench", "soak"].includes(task ?? "")) await setUpChecks();
if (task === "test") {
  run(python, "-m", "ruff", "check");
  run(python, "-m", "ruff", "format", "--check");
  run(python, "-m", "mypy");
  run("npx", "biome", "check", "--error-on-warnings");
  run("npx", "tsc");
  run(python, "-m", "pytest", "-q", "--numprocesses=2", "--dist=worksteal", ...args);
}
if (task === "test:spark") {
  // PySpark is large, and has an environment to itself: the script must run without mfplay.
  await whenChanged(".cache/spark/.installed", ["requirements-spark.txt"], () => {
    console.log("Installing PySpark…");
    run(python, "-m", "venv", ".cache/spark");
    const install = ["-m", "pip", "install", "--quiet", "-r", "requirements-spark.txt"];
    run(python.replace(".venv", join(".cache", "spark")), ...install);
  });
  run(python, "-m", "pytest", "-q", "tests/spark/check_spark.py", ...args);
}
if (task === "bench" || task === "soak") {
  process.env.PYTHONPATH = ["py", "scripts"].join(delimiter);
  run(python, "-m", task, ...args);
}
