// Checks the exercise on course.html. A playground fires mf-done at the end of every run.
const GOAL = 0.02;

document.querySelector("#exercise")?.addEventListener("mf-done", (event) => {
  const { baselines, heldoutRmse } = /** @type {CustomEvent} */ (event).detail;
  const gain = baselines.biases - (heldoutRmse ?? Infinity);
  const verdict =
    gain >= GOAL
      ? `Solved: the model beats the baseline by ${gain.toFixed(3)}.`
      : "Not yet. With too little λ the model memorizes; with too much its factors vanish.";
  document.querySelector("#verdict")?.replaceChildren(verdict);
});
