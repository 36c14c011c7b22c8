// Makes the column heads of a table sort it. A state is "2-descending", or "" for the order that it came in.
// A cell's key is its data-number or data-text. Returns the function that applies a state.
function sortable(table, { keyOf, changed, restores } = {}) {
  keyOf ??= ({ dataset }) => ("number" in dataset ? Number(dataset.number) : dataset.text);
  const collator = new Intl.Collator(undefined, { numeric: true });
  const body = table.tBodies[0];
  const [rows, heads] = [[...body.rows], [...[...table.tHead.rows].at(-1).cells]];

  // Unlike things, such as two metrics, are each sorted on their own. Cells without a key come last.
  function sorted(column, sign) {
    const cells = rows.map((row) => row.cells[column]);
    const keyed = cells.filter((cell) => keyOf(cell) !== undefined);
    const kinds = [...new Set(keyed.map((cell) => cell.dataset.among))];
    const kind = (cell) => kinds.indexOf(cell.dataset.among);
    const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
    keyed.sort((a, b) => kind(a) - kind(b) || sign * compare(keyOf(a), keyOf(b)));
    return [...keyed, ...cells.filter((cell) => keyOf(cell) === undefined)].map((cell) => cell.parentNode);
  }

  function order(state) {
    const [column, way] = state.split("-");
    const head = heads[Number(column)];
    const known = head?.querySelector("button") && ["ascending", "descending"].includes(way);
    for (const other of heads) other.removeAttribute("aria-sort");
    if (known) head.setAttribute("aria-sort", way);
    body.append(...(known ? sorted(head.cellIndex, way === "ascending" ? 1 : -1) : rows));
  }

  for (const head of heads) {
    const keys = rows.map((row) => keyOf(row.cells[head.cellIndex])).filter((key) => key !== undefined);
    if (keys.length < 2 || !head.textContent.trim()) continue;
    const button = Object.assign(document.createElement("button"), { className: "sort" });
    button.append(...head.childNodes);
    head.append(button);
    const ways = ["ascending", "descending"];
    if (typeof keys[0] === "number" && !head.matches(".rank")) ways.reverse();
    button.addEventListener("click", () => {
      const way = ways[(ways.indexOf(head.getAttribute("aria-sort")) + 1) % (restores ? 3 : 2)];
      const state = way ? `${head.cellIndex}-${way}` : "";
      order(state);
      changed?.(state);
    });
  }
  return order;
}
