// Adds keys, saving in place and refreshing to pages that also work without it.
"use strict";
const REFRESH_MS = 5000, GIVE_UP_MS = 30000;
const main = document.querySelector("main");
const asServed = new WeakMap();
let isSaving = false, saves = 0;

const source = (region) => region.outerHTML.replace(/"once" value="\w+"/g, "");
const parse = (html) => new DOMParser().parseFromString(html, "text/html");
const isTyped = (field) => field.type !== "hidden" && field.value !== field.defaultValue;
const hasTyping = (region) => [...region.querySelectorAll("input, textarea")].some(isTyped);
const isInUse = (region) =>
  hasTyping(region) ||
  source(region) !== asServed.get(region) ||
  (region !== document.activeElement && region.contains(document.activeElement)) ||
  (!getSelection().isCollapsed && getSelection().containsNode(region, true));
for (const region of main.children) asServed.set(region, source(region));

// Swaps the parts of the page that have changed, but for those to spare.
function show(page, isSpared) {
  const regions = [...page.querySelector("main").children].map((fresh) => {
    const old = [...main.children].find((each) => each.id && each.id === fresh.id);
    if (old && (asServed.get(old) === source(fresh) || isSpared(old))) return old;
    asServed.set(fresh, source(fresh));
    return fresh;
  });
  const { scrollX, scrollY } = window;
  for (const old of [...main.children]) if (!regions.includes(old)) old.remove();
  regions.forEach((each, at) => main.children[at] === each || main.insertBefore(each, main.children[at] ?? null));
  scrollTo(scrollX, scrollY);
  document.title = page.title;
  document.querySelector(".clock").replaceWith(page.querySelector(".clock"));
}

function complain(form, sentence) {
  const said = Object.assign(document.createElement("p"), { className: "unsaved", role: "alert" });
  said.textContent = form.elements.do.value === "next" ? sentence : `Not saved. ${sentence}`;
  form.append(said);
}

async function save(form, body) {
  const url = new URL(form.getAttribute("action"), location.href);
  const reply = await fetch(url, { method: "POST", body, signal: AbortSignal.timeout(GIVE_UP_MS) });
  const page = parse(await reply.text());
  if (!reply.redirected) {
    return complain(form, page.querySelector(".refusal .lead")?.textContent ?? `The server answered ${reply.status}.`);
  }
  const next = new URL(reply.url);
  if (!reply.ok || next.pathname !== location.pathname) return location.assign(next);
  const before = document.querySelector("#current")?.dataset.place;
  const card = form.closest("li[id]")?.id;
  // What was typed in other forms comes back once the page is swapped.
  const fields = () => [...main.querySelectorAll("input, textarea")].filter((each) => each.type !== "hidden");
  const nameOf = (field) => ["do", "place"].map((name) => field.form?.elements[name]?.value) + field.name;
  const typed = new Map(fields().filter((each) => each.form !== form && isTyped(each)).map((each) => [nameOf(each), each.value]));
  for (const region of main.children) asServed.delete(region);
  show(page, () => false);
  for (const field of fields().filter((each) => typed.has(nameOf(each)))) {
    field.value = typed.get(nameOf(field));
    field.closest("details")?.setAttribute("open", "");
  }
  history.replaceState(null, "", next.pathname + next.search);
  const current = document.querySelector("#current");
  if (current && current.dataset.place !== before) scrollTo(0, 0);
  const own = document.getElementById(card)?.querySelector(".controls :is(.verdict, summary)");
  (current ?? own ?? document.querySelector("#actions a"))?.focus({ preventScroll: true });
}

document.addEventListener("submit", async (event) => {
  const form = event.target;
  if (form.method !== "post" || form.closest(".refusal")) return;
  event.preventDefault();
  if (isSaving) return;
  isSaving = true;
  saves += 1;
  form.ariaBusy = "true";
  for (const each of document.querySelectorAll(".unsaved")) each.remove();
  try {
    await save(form, new URLSearchParams(new FormData(form, event.submitter)));
  } catch {
    complain(form, "The daemon did not answer. It is safe to try again.");
  } finally {
    isSaving = false;
    form.ariaBusy = null;
  }
});

document.addEventListener("click", (event) => {
  // The second half of a double click would land on the next answer's button.
  if (event.detail > 1 && event.target.closest("button")) event.preventDefault();
  if (event.target.matches("[data-dismiss]")) {
    event.preventDefault();
    history.replaceState(null, "", event.target.getAttribute("href"));
    event.target.closest(".toast").remove();
  }
});

document.addEventListener("keydown", (event) => {
  const isPlain = !(event.repeat || event.ctrlKey || event.metaKey || event.altKey);
  if (!isPlain || event.target.matches("input, textarea, select")) return;
  [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === event.key.toLowerCase())?.click();
});

async function refresh() {
  const began = saves;
  try {
    if (!document.hidden && !isSaving) {
      const reply = await fetch(location.href, { signal: AbortSignal.timeout(GIVE_UP_MS) });
      const page = parse(await reply.text());
      if (!reply.ok) throw new Error(reply.statusText);
      if (began === saves) show(page, isInUse);
    }
  } catch {
    document.querySelector(".clock").classList.add("stale");
  }
  setTimeout(refresh, REFRESH_MS);
}
if ("refreshes" in main.dataset) setTimeout(refresh, REFRESH_MS);
