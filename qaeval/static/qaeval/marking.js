// The marking page's keys. Marks are sent one after another, and a button lights up only once its mark is stored.
"use strict";

const root = document.getElementById("marking");
const rows = [...root.querySelectorAll(".answer")];
const MARK_KEYS = { 1: "1", 5: "0.5", h: "0.5", 0: "0" };
const undoKey = `qaeval:undo:${root.dataset.study}`;
const pending = new Set();
let queue = Promise.resolve();
let leaving = false;

const idOf = (row) => row.elements.id.value;
const isOpen = (row) => !row.dataset.by && !pending.has(row);
const undoStack = () => JSON.parse(sessionStorage.getItem(undoKey) ?? "[]");
const keepUndoStack = (stack) => sessionStorage.setItem(undoKey, JSON.stringify(stack.slice(-200)));

function go(url) {
  leaving = true;
  location.assign(url);
}

function inTurn(step) {
  queue = queue.then(step).catch(() => {
    document.getElementById("trouble").textContent = "A mark was not stored. Reload the page, and log in if asked.";
  });
}

async function store(id, value) {
  const csrfmiddlewaretoken = root.querySelector("[name=csrfmiddlewaretoken]").value;
  const body = new URLSearchParams({ action: "mark", id, value, csrfmiddlewaretoken });
  const now = await (await fetch(location.pathname, { method: "POST", headers: { Accept: "application/json" }, body })).json();
  const row = rows.find((row) => idOf(row) === id);
  if (row) {
    row.dataset.by = now.by;
    row.querySelector(".by").textContent = now.by && `· ${now.by}`;
    for (const button of row.querySelectorAll("button")) button.ariaPressed = String(Number(button.value) === now.mark);
  }
  root.querySelector("progress")?.setAttribute("value", now.marked);
  document.getElementById("tally")?.replaceChildren(`${now.marked} of ${now.groups}`);
  return row;
}

function mark(row, value) {
  const wasOpen = isOpen(row);
  pending.add(row);
  const later = rows.slice(rows.indexOf(row) + 1);
  (later.find(isOpen) ?? rows.find(isOpen) ?? (wasOpen ? row : later[0] ?? row)).focus();
  inTurn(async () => {
    const before = row.dataset.by === "person" ? row.querySelector("[aria-pressed=true]")?.value ?? "" : "";
    await store(idOf(row), value).finally(() => pending.delete(row));
    keepUndoStack([...undoStack(), { id: idOf(row), value: before, url: location.pathname }]);
    if (wasOpen && !pending.size && !rows.some(isOpen)) go(root.dataset.onward);
  });
}

function undo() {
  inTurn(async () => {
    const stack = undoStack();
    const last = stack.pop();
    if (!last) return;
    const row = await store(last.id, last.value);
    keepUndoStack(stack);
    if (row) row.focus();
    else go(last.url);
  });
}

for (const row of rows) {
  row.addEventListener("submit", (event) => {
    event.preventDefault();
    mark(row, event.submitter.value);
  });
}

document.addEventListener("keydown", (event) => {
  if (leaving || event.ctrlKey || event.metaKey || event.altKey || event.target.matches("textarea, input")) return;
  const key = event.key.toLowerCase();
  const row = document.activeElement.closest(".answer");
  const step = { arrowdown: 1, j: 1, arrowup: -1, k: -1 }[key];
  const link = document.getElementById({ arrowleft: "previous", arrowright: "next" }[key]);
  if (step) (row ? rows[rows.indexOf(row) + step] : rows[0])?.focus();
  else if (event.repeat) return;
  else if (key in MARK_KEYS && row) mark(row, MARK_KEYS[key]);
  else if (key === "u") undo();
  else if (link) inTurn(() => go(link.href));
  else return;
  event.preventDefault();
});

// The theme hides the page until it has started, and a hidden row can't take the focus.
(function focusFirst() {
  const first = rows.find(isOpen) ?? rows[0];
  first?.focus();
  if (first && document.activeElement !== first) requestAnimationFrame(focusFirst);
})();
window.addEventListener("pageshow", () => (leaving = false));
