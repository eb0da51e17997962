// Searches the leaderboard, and shows the result of the entrant named in the address.
const { entrants, nameColumn, plainColumns, firstRows } = JSON.parse(document.getElementById("data").textContent);
const [board, search, everyRow, everyColumn, card, count] = ["board", "search", "every-row", "every-column", "own", "count"]
  .map(id => document.getElementById(id));
const folded = text => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const addressOf = name => `#entrant=${encodeURIComponent(name)}`;
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);

function rowOf({ cells }) {
  const row = element("tr");
  cells.slice(0, everyColumn?.checked ? cells.length : plainColumns).forEach((text, column) => {
    const content = column === nameColumn ? element("a", { href: addressOf(text), textContent: text }) : text;
    row.appendChild(element("td")).append(content);
  });
  return row;
}

function listEntrants() {
  const wanted = folded(search.value.trim());
  const found = entrants.filter(({ cells }) => folded(cells[nameColumn]).includes(wanted));
  const shown = everyRow?.checked ? found : found.slice(0, firstRows);
  board.classList.toggle("every-column", everyColumn.checked);
  board.querySelector("tbody").replaceChildren(...shown.map(rowOf));
  count.textContent = `${shown.length.toLocaleString("en")} of ${entrants.length.toLocaleString("en")} shown.`;
}

function showOwnResult() {
  const name = new URLSearchParams(location.hash.slice(1)).get("entrant");
  const lines = entrants.find(({ cells }) => cells[nameColumn] === name)?.result ?? ["No entrant has that name."];
  card.hidden = name === null;
  card.replaceChildren(...lines.map((line, place) => element("p", { textContent: line, className: place ? "" : "headline" })));
  if (name !== null) card.scrollIntoView({ block: "center" });
}

for (const control of [search, everyRow, everyColumn]) control?.addEventListener("input", listEntrants);
addEventListener("hashchange", showOwnResult);
listEntrants();
showOwnResult();
