// A view as a link, an iframe or an element.
import type { Choices } from "../../runtime/protocol";
import { SITE } from "../../runtime/site";
import { withoutBoardFile } from "../../state/blackboard";
import { absolute, isBuiltIn, isLocal, usesOwnFile } from "../../state/files";
import { toHash } from "../../state/link";
import { namesIn, SPECS } from "../../state/table";

const SOURCES = namesIn("data");

/** The values of the settings that name files held only by this browser. */
export function localFiles(choices: Choices): string[] {
  const shared = withoutBoardFile(choices);
  return [...SOURCES, "lesson"].map((name) => shared[name] ?? "").filter(isLocal);
}

/** The choices that mean the same on any page, and give away nothing of a private file. */
export function portable(choices: Choices): Choices {
  const secret = (name: string) => usesOwnFile(withoutBoardFile(choices)) && quotesData(name);
  const known = Object.entries(withoutBoardFile(choices)).filter(
    ([n]) => Object.hasOwn(SPECS, n) && !secret(n),
  );
  return Object.fromEntries(
    known.map(([name, value]) => [name, isAddress(name, value) ? absolute(value) : value]),
  );
}

/** Ratings, or a title, id or genre that was picked out. */
function quotesData(name: string): boolean {
  const free = ["text", "list"].includes(SPECS[name]?.type ?? "");
  return name === "edits" || (free && /^(map|select)-/.test(name));
}

function isAddress(name: string, value: string): boolean {
  if (name === "lesson") return /[./]/.test(value);
  const builtIn = name === "data" && isBuiltIn(value);
  return SOURCES.includes(name) && !!value && !isLocal(value) && !builtIn;
}

export function link(choices: Choices): string {
  return `${SITE}index.html${toHash(choices)}`;
}

/** The link below the frame serves where a platform forbids the frame its scripts. */
export function iframe(choices: Choices, height: number, label: string): string {
  const size = `width="100%" height="${height}" style="border: 0"`;
  return `<iframe src="${asText(link(choices))}" title="MF Playground" ${size} loading="lazy" allow="clipboard-write"></iframe>
<p>${anchor(choices, label)}</p>`;
}

/** The link inside the element shows until the script has loaded. */
export function element(choices: Choices, label: string): string {
  const attributes = Object.entries(choices).map(([name, value]) => ` ${name}="${asText(value)}"`);
  return `<script type="module" src="${asText(SITE)}mf-playground.js"></script>
<mf-playground${attributes.join("")}>${anchor(choices, label)}</mf-playground>`;
}

function anchor(choices: Choices, label: string): string {
  return `<a href="${asText(link(choices))}">${asText(label)}</a>`;
}

/** Line breaks and braces are escaped too, since snippets go into Markdown and templates. */
function asText(text: string): string {
  const named: Choices = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };
  return text.replace(/[&<>"{}`\r\n]/g, (sign) => named[sign] ?? `&#${sign.charCodeAt(0)};`);
}
