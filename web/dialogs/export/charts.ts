// Finds the charts on screen, and the words and colour keys that stand around each.

export interface Found {
  element: SVGSVGElement | HTMLCanvasElement;
  name: string;
  title: string;
  panel: string;
}

export interface Key {
  swatches: { colour: string; label: string }[];
  scale?: { colours: string[]; low: string; high: string };
}

export function findCharts(root: ParentNode, panelName: (name: string) => string): Found[] {
  const charts = descendants(root).filter(
    (element): element is Found["element"] =>
      element.matches("svg[data-chart], canvas[data-chart]") && isShown(element),
  );
  return charts.map((element) => {
    const panel = surroundings(element).at(-1)?.getAttribute("data-panel") ?? "";
    const title = element.dataset.title || heading(element) || (panel && panelName(panel));
    return { element, name: element.dataset.chart ?? "", title, panel };
  });
}

/** The panel's `.swatch` elements with their labels, and its `.scale` between two numbers. */
export function keyOf(chart: Element): Key {
  for (const around of surroundings(chart)) {
    const shown = descendants(around).filter(
      (each) => each instanceof HTMLElement && isShown(each),
    );
    const swatches = shown
      .filter((each) => each.matches(".swatch, .legend .key"))
      .map((each) => ({
        colour: gradient(each)?.[0] ?? getComputedStyle(each).backgroundColor,
        label: words(each.parentElement),
      }));
    const scale = shown.map(scaleOf).find(Boolean);
    if (swatches.length || scale) return { swatches, scale };
    // A line chart labels its lines directly, and a key further out is some other chart's.
    if (around.localName === "mf-line-chart") break;
  }
  return { swatches: [] };
}

function scaleOf(element: Element): Key["scale"] {
  const colours = element.matches(".scale") && gradient(element);
  if (!colours || !element.parentNode) return undefined;
  const siblings: Node[] = [...element.parentNode.childNodes];
  const at = siblings.indexOf(element);
  const text = (nodes: Node[]) => nodes.map(words).filter(Boolean).join(" ");
  return { colours, low: text(siblings.slice(0, at)), high: text(siblings.slice(at + 1)) };
}

function gradient(element: Element): string[] | null {
  return getComputedStyle(element).backgroundImage.match(/(rgba?|color)\([^)]*\)/g);
}

/** The last heading before the chart, in the smallest part of the panel that has one. */
function heading(chart: Element): string {
  for (const around of surroundings(chart)) {
    const inside = descendants(around);
    const before = inside.slice(0, inside.indexOf(chart));
    const found = before.filter((each) => each.matches("h2, h3:not(li *), figcaption")).at(-1);
    if (found) return words(found);
  }
  return "";
}

/** The elements around this one, through shadow roots, out to its panel. */
function surroundings(element: Element): Element[] {
  const parent = element.parentElement ?? (element.parentNode as ShadowRoot | null)?.host;
  if (!parent || parent.matches("mf-playground")) return [];
  return parent.hasAttribute("data-panel") ? [parent] : [parent, ...surroundings(parent)];
}

/** In reading order, through shadow roots, but not into drawings. */
function descendants(parent: ParentNode): Element[] {
  const children = [...((parent as Element).shadowRoot ?? parent).children];
  return children.flatMap((child) =>
    child.localName === "svg" ? [child] : [child, ...descendants(child)],
  );
}

function isShown(element: Element): boolean {
  return element.getBoundingClientRect().width > 0;
}

function words(node: Node | null): string {
  const text =
    node instanceof Text ? node.data : [...(node?.childNodes ?? [])].map(words).join(" ");
  return text.replace(/\s+/g, " ").trim();
}
