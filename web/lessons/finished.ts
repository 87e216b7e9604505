// The lessons that a student has taken to the end. They outlast the tab, where storage is allowed.

/** Format 1 is a key for each finished lesson. Another format must take another number. */
const PREFIX = "mf-playground:finished:1:";
const sincePageOpened = new Set<string>();

export function isFinished(name: string): boolean {
  try {
    return sincePageOpened.has(name) || localStorage.getItem(PREFIX + name) !== null;
  } catch {
    return false;
  }
}

export function markFinished(name: string): void {
  sincePageOpened.add(name);
  try {
    localStorage.setItem(PREFIX + name, "");
  } catch {
    // The mark then lasts as long as the page.
  }
}
