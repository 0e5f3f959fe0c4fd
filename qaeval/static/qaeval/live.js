// While an element has data-live, replace it every two seconds with its twin from a fresh copy of the page.
"use strict";

async function refresh() {
  const live = [...document.querySelectorAll("[data-live]")];
  if (!live.length) return;
  if (!document.hidden) {
    try {
      const page = new DOMParser().parseFromString(await (await fetch(location.href)).text(), "text/html");
      for (const element of live) {
        const fresh = page.getElementById(element.id);
        const same = fresh?.textContent === element.textContent && fresh.hasAttribute("data-live");
        const inUse = element.querySelector("details[open]") || hasUnsavedTyping(element);
        if (fresh && !same && !inUse) element.replaceWith(fresh);
        const ended = element.hasAttribute("data-then-reload") && fresh && !fresh.hasAttribute("data-live");
        if (ended && !hasUnsavedTyping()) location.reload();
      }
    } catch {
      // The server may be restarting. The next round tries again.
    }
  }
  setTimeout(refresh, 2000);
}
setTimeout(refresh, 1000);

// One box ticks a whole list.
document.querySelector("[data-tick-all]")?.addEventListener("change", ({ target }) => {
  for (const box of target.form.querySelectorAll("[name=ticked]")) box.checked = target.checked;
});
