// Writes dist/: the whole static site.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { build, transformWithOxc } from "vite";
import { digest, python, run, whenChanged } from "../shell.js";
import { writeLicences } from "./licences.js";
import { writeManual } from "./manual.js";
import { buildRuntime } from "./runtime.js";

const STAMP = "build/site.done";
const INPUTS = [
  "web",
  "py",
  "docs",
  "scripts/build",
  "vite.config.js",
  "tsconfig.json",
  "package-lock.json",
  "LICENSE",
  "pyproject.toml",
];
/** Lists the site's files: what the wheel holds, and what `mfplay serve` and `export` hand out. */
const MANIFEST = "dist/mf-files.json";

export async function buildSite() {
  await buildRuntime();
  if (!existsSync(MANIFEST)) rmSync(STAMP, { force: true });
  await whenChanged(STAMP, INPUTS, async () => {
    run("npx", "tsc"); // Vite checks no types, and would build a page that misreads Python.
    await build();
    preloadCore();
    writeLicences();
    writeManual();
    await writeServiceWorker();
    run(python, "scripts/build/engine_wheel.py");
    writeFileSync(MANIFEST, JSON.stringify(checksums(), null, 1));
  });
}

/** The page then fetches its code at once, and not after site.js has arrived. */
function preloadCore() {
  const entries = ["early", "site"].map((name) => readFileSync(`dist/${name}.js`, "utf8"));
  const imports = new Set(entries.join().match(/assets\/[\w-]+\.js/g));
  const links = [...imports].map((file) => `<link rel="modulepreload" href="${file}" />`).join("");
  const page = readFileSync("dist/index.html", "utf8");
  writeFileSync("dist/index.html", page.replace("</head>", `  ${links}\n  </head>`));
}

async function writeServiceWorker() {
  const source = "web/site/service-worker.ts";
  const { code } = await transformWithOxc(readFileSync(source, "utf8"), source);
  const release = `const RELEASE = "${digest("dist")}", FILES = ${JSON.stringify(checksums())};`;
  writeFileSync("dist/mf-offline.js", `${release}\n${code}`);
}

/** Each file's path in dist/, and its hash as Subresource Integrity writes it. */
function checksums() {
  const paths = readdirSync("dist", { recursive: true, encoding: "utf8" }).sort();
  return Object.fromEntries(
    paths
      .filter((path) => statSync(`dist/${path}`).isFile())
      .map((path) => {
        const hash = createHash("sha256").update(readFileSync(`dist/${path}`));
        return [path.replaceAll("\\", "/"), `sha256-${hash.digest("base64")}`];
      }),
  );
}
