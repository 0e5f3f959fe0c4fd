// Comforts only: every page works without this file.
"use strict";

document.querySelector("form[data-send]")?.submit();

// Keep typed text across a reload. It stays in the browser. A cross-site frame may be denied storage,
// so a copy goes into the history entry.
const form = document.querySelector("form[data-keep]");
if (form) {
  const key = `qaeval:${form.dataset.keep}:${location.pathname}`;
  const fields = [...form.querySelectorAll("input")];
  const valueOf = (field) => (field.type === "checkbox" ? "checked" : "value");
  const attempt = (action) => {
    try {
      return action();
    } catch {
      return null;
    }
  };

  const kept = attempt(() => JSON.parse(sessionStorage.getItem(key))) ?? history.state?.[key];
  for (const field of fields) {
    if (kept && field.name in kept) field[valueOf(field)] = kept[field.name];
  }

  const keep = () => {
    const typed = Object.fromEntries(fields.map((field) => [field.name, field[valueOf(field)]]));
    attempt(() => sessionStorage.setItem(key, JSON.stringify(typed)));
    attempt(() => history.replaceState({ [key]: typed }, ""));
  };
  form.addEventListener("input", ({ target }) => {
    const unsaid = target.closest(".item").querySelector("[type=checkbox]");
    if (unsaid && target.type === "text" && target.value) unsaid.checked = false;
    keep();
  });

  // Two counts go with the answers, as the consent page says. What was pasted or typed elsewhere is never read.
  const add = (name, number) => {
    if (form.elements[name]) form.elements[name].value = Number(form.elements[name].value) + number;
    keep();
  };
  form.addEventListener("paste", () => add("pastes", 1));
  let leftAt = null;
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden && leftAt !== null) add("away", Math.round((Date.now() - leftAt) / 1000));
    leftAt = document.hidden ? Date.now() : null;
  });

  // Enter moves on to the next unanswered question, and submits once there is none.
  form.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || event.target.tagName !== "INPUT") return;
    const here = event.target.closest(".item");
    const open = [...form.querySelectorAll(".item")].find(
      (item) => item !== here && !item.querySelector("[type=text]").value.trim() && !item.querySelector(":checked"),
    );
    if (open) {
      event.preventDefault();
      open.querySelector("input").focus();
    }
  });

  form.querySelector("[aria-invalid]")?.focus();
}
