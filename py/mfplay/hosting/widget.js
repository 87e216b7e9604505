// The browser's half of widget.py. A frame keeps the notebook's keyboard shortcuts out.
const PATIENCE_MS = 10_000;

function render({ model, el }) {
  const site = new URL(model.get("site"));
  const settings = { ...model.get("_settings") };
  site.hash = new URLSearchParams(settings);
  for (const [name, bytes] of Object.entries(model.get("_files")))
    settings[name] = new File([bytes], `${name}.csv`);

  const frame = document.createElement("iframe");
  Object.assign(frame, { src: site, title: "MF Playground", allow: "clipboard-write" });
  frame.style.cssText = "display: block; width: 100%; height: 640px; border: 0";
  const notice = document.createElement("p");
  const timer = setTimeout(() => notice.append(model.get("_unreachable")), PATIENCE_MS);

  const hear = ({ source, origin, data }) => {
    if (source !== frame.contentWindow || origin !== site.origin) return;
    if (data.type === "mf-ready") {
      clearTimeout(timer);
      notice.remove();
      source.postMessage({ type: "mf-set", settings }, origin);
    }
    if (data.type === "mf-height") frame.style.height = `${data.height}px`;
    if (data.type === "mf-done") {
      const { type: _, ...result } = data;
      model.set("result", result);
      model.save_changes();
    }
  };
  addEventListener("message", hear);
  el.append(notice, frame);
  return () => {
    clearTimeout(timer);
    removeEventListener("message", hear);
  };
}

export default { render };
