// Keeps the browser's own keys from the canvas, which would swallow them.

/** With Ctrl or Command: the viewer's shortcuts, and those of its text fields. */
const SHORTCUTS = /^([aceopsxyz]|Arrow.*|Backspace|Delete|Home|End|Control|Meta|Shift|Alt)$/i;

/** @param {KeyboardEvent} event @returns {boolean} */
function isForTheBrowser(event) {
  const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
  if (key === "Tab" || /^(F([2-9]|1\d)|Browser.*)$/.test(key)) return true;
  // AltGr, which types letters, comes as Ctrl and Alt on Windows.
  if (event.getModifierState("AltGraph")) return false;
  if (ctrlKey || metaKey) return !SHORTCUTS.test(key) || (shiftKey && /^[^z]$/i.test(key));
  return altKey && /^(ArrowLeft|ArrowRight|Home|d)$/.test(key);
}

addEventListener("keydown", (event) => isForTheBrowser(event) && event.stopPropagation(), { capture: true });
