// The list of changed rows: one page of those that pass the filters. Text is never set as markup.
const ROWS_PER_PAGE = 50;
const byId = id => document.getElementById(id);
const form = byId("filters");
const {columns, texts, rows: numbered} = JSON.parse(byId("packed").textContent);
const rows = numbered.map(row => Object.fromEntries(columns.map((name, n) => [name, texts[row[n]]])));
let page = 0;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), {className});
  made.append(...children);
  return made;
}

function answer(label, right) {
  return right.endsWith(" of 1") ? label : `${label} (right in ${right} runs)`;
}

function item(row) {
  const isFixed = row.change === "fixed";
  const tag = element("span", isFixed ? "tag good" : "tag bad", isFixed ? "Fixed" : "Broken");
  const text = [row.premise || `Row ${row.id}, whose text was not found`];
  if (row.hypothesis) text.push(element("b", "", " ‖ "), row.hypothesis);
  const before = `${row.against}: ${answer(row.before, row.right_before)}`;
  const after = `${row.system}: ${answer(row.after, row.right_after)}`;
  const facts = [`${before} → ${after}`, `gold ${row.label}`, `${row.set} ${row.id}`, row.groups];
  const note = element("div", "note", facts.filter(Boolean).join(" · "));
  return element("li", row.change, tag, " ", ...text, note);
}

// "Man" is not in "woman", nor "entailment" in "non-entailment".
function wordsOf(text) {
  return text.toLowerCase().match(/(?:non-)?[\p{L}\p{N}\p{M}]+|\p{S}/gu) ?? [];
}

function matching() {
  const {words, ...chosen} = Object.fromEntries(new FormData(form));
  const wanted = wordsOf(words);
  const isChosen = row => Object.entries(chosen).every(([key, value]) => !value || row[key] === value);
  const searched = ["premise", "hypothesis", "label", "before", "after", "groups", "id"];
  const wordsIn = row => row.words ??= new Set(wordsOf(searched.map(name => row[name]).join(" ")));
  const hasWords = row => wanted.every(word => wordsIn(row).has(word));
  return rows.filter(row => isChosen(row) && hasWords(row));
}

function show(wantedPage) {
  const found = matching();
  const lastPage = Math.max(Math.ceil(found.length / ROWS_PER_PAGE) - 1, 0);
  page = Math.min(wantedPage, lastPage);
  const start = page * ROWS_PER_PAGE, shown = found.slice(start, start + ROWS_PER_PAGE);
  const [first, last, total] = [start + 1, start + shown.length, found.length].map(n => n.toLocaleString("en"));
  byId("changes").replaceChildren(...shown.map(item));
  byId("count").textContent = found.length ? `${first} to ${last} of ${total}` : "No row matches.";
  for (const place of ["", "-below"]) {
    byId(`previous${place}`).disabled = page === 0;
    byId(`next${place}`).disabled = page === lastPage;
  }
  history.replaceState({filters: Object.fromEntries(new FormData(form)), page}, "");
}

// After Back, a browser would fill the boxes in late and without an event, so that is done here.
function restore() {
  const saved = history.state ?? {filters: {}, page: 0};
  for (const [name, value] of Object.entries(saved.filters)) form.elements[name].value = value;
  show(saved.page);
}

form.addEventListener("input", () => show(0));
form.addEventListener("submit", event => event.preventDefault());
for (const [name, step] of [["previous", -1], ["next", 1]]) {
  byId(name).addEventListener("click", () => show(page + step));
  byId(`${name}-below`).addEventListener("click", () => {
    show(page + step);
    form.scrollIntoView();
  });
}
addEventListener("pageshow", restore);
addEventListener("hashchange", () => show(page));
restore();
