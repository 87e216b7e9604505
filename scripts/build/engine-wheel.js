// The engine alone as a wheel, for micropip: no site, no command, and NumPy as its one requirement.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { zipSync } from "fflate";

export function writeEngineWheel() {
  const version = readFileSync("py/mfplay/__init__.py", "utf8").match(/__version__ = "(.+)"/)?.[1];
  const info = `mfplay-${version}.dist-info`;
  /** @type {Record<string, Buffer>} */
  const files = {};
  for (const found of readdirSync("py", { recursive: true, encoding: "utf8" }).sort()) {
    const path = found.replaceAll("\\", "/");
    const wanted = /\.(py|typed|json|npz|md|js)$/.test(path) && !/\/(cli\/|__main__)/.test(path);
    if (wanted) files[path] = readFileSync(`py/${path}`);
  }
  files[`${info}/licenses/LICENSE`] = readFileSync("LICENSE");
  files[`${info}/METADATA`] = lines(
    ...["Metadata-Version: 2.1", "Name: mfplay", `Version: ${version}`, "License: MIT"],
    ...["Requires-Python: >=3.11", "Requires-Dist: numpy>=2.0"],
  );
  files[`${info}/WHEEL`] = lines(
    ...["Wheel-Version: 1.0", "Generator: mfplay", "Root-Is-Purelib: true", "Tag: py3-none-any"],
  );
  const record = Object.entries(files).map(([path, bytes]) => {
    const hash = createHash("sha256").update(bytes).digest("base64url");
    return `${path},sha256=${hash},${bytes.length}`;
  });
  files[`${info}/RECORD`] = lines(...record, `${info}/RECORD,,`);
  // With a fixed date, the same source gives the same bytes.
  const wheel = zipSync(files, { mtime: new Date(2020, 0, 1) });
  writeFileSync(`dist/mfplay-${version}-py3-none-any.whl`, wheel);
}

/** @param {string[]} texts */
function lines(...texts) {
  return Buffer.from(`${texts.join("\n")}\n`);
}
