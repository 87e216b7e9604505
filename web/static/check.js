// Not a module, so it runs where the playground's own scripts are refused, and says what to do.
addEventListener("load", () => {
  const reason = location.protocol === "file:" ? "from-file" : "not-loaded";
  if (reason === "from-file" || !customElements.get("mf-playground"))
    document.getElementById(reason)?.removeAttribute("hidden");
});
