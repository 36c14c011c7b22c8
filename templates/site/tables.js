// Sorting and filtering. Without this script the tables are whole, and show no controls.
// Their state is kept in the address, so it survives Back, a reload and a shared link.
addEventListener("DOMContentLoaded", () => {
  const FIRST_ROWS = 15;
  const collator = new Intl.Collator(undefined, { numeric: true });
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/\s+/g, " ").trim();
  const keyOf = ({ dataset }) => ("number" in dataset ? Number(dataset.number) : dataset.text);
  const recalled = (name) => new URLSearchParams(location.search).get(name) ?? "";

  function remember(name, value) {
    const address = new URL(location);
    if (value) address.searchParams.set(name, value);
    else address.searchParams.delete(name);
    history.replaceState(null, "", address);
  }

  // Unlike things, such as two metrics, are each sorted on their own.
  function sorted(rows, column, sign) {
    const cells = rows.map((row) => row.cells[column]);
    const keyed = cells.filter((cell) => keyOf(cell) !== undefined);
    const kinds = [...new Set(keyed.map((cell) => cell.dataset.among))];
    const kind = (cell) => kinds.indexOf(cell.dataset.among);
    const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a, b));
    keyed.sort((a, b) => kind(a) - kind(b) || sign * compare(keyOf(a), keyOf(b)));
    return [...keyed, ...cells.filter((cell) => keyOf(cell) === undefined)].map((cell) => cell.parentNode);
  }

  // Every word must be in some field. A phrase in quotes must be a whole field, and so must one that ends in a
  // digit if any row has such a field: "Run 2" is not "Run 21".
  function matcher(query, known) {
    const whole = (text) => /\d$/.test(text) && known.has(text);
    const parts = whole(query) ? [query] : (query.match(/["“”][^"“”]+["“”]|[^\s"“”]+/g) ?? []);
    const tests = parts.map((part) => {
      const text = part.replace(/^["“”]|["“”]$/g, "");
      return text !== part || whole(text) ? (field) => field === text : (field) => field.includes(text);
    });
    return (fields) => tests.every((test) => fields.some(test));
  }

  function fieldsOf(row) {
    const shown = [...row.querySelectorAll(".item, small")].map((part) => part.textContent);
    return [...shown, ...(row.dataset.terms ?? "").split("\t")].map(folded);
  }

  function enliven(listing) {
    const body = listing.querySelector("tbody");
    const [rows, heads] = [[...body.rows], [...listing.querySelectorAll("thead th")]];
    const [input, output, more] = ["input", "output", ".show-all"].map((part) => listing.querySelector(part));
    const fields = new Map(rows.map((row) => [row, fieldsOf(row)]));
    const known = new Set([...fields.values()].flat());
    const state = Object.fromEntries(["find", "sort", "all"].map((part) => [part, recalled(`${listing.id}.${part}`)]));

    function order() {
      const [column, way] = state.sort.split("-");
      const head = heads[column];
      for (const other of heads) other.removeAttribute("aria-sort");
      if (!head?.querySelector?.("button") || !["ascending", "descending"].includes(way)) return;
      head.setAttribute("aria-sort", way);
      body.append(...sorted(rows, head.cellIndex, way === "ascending" ? 1 : -1));
    }

    function filter() {
      const query = input ? folded(state.find) : "";
      const matches = matcher(query, known);
      const found = [...body.rows].filter((row) => matches(fields.get(row)));
      const shown = new Set(more && !query && !state.all ? found.slice(0, FIRST_ROWS) : found);
      for (const row of rows) row.hidden = !shown.has(row);
      if (more) more.hidden = shown.size === found.length;
      if (!output) return;
      const sentence = output.dataset.sentence.replace("{shown}", shown.size).replace("{total}", rows.length);
      output.value = query || shown.size < rows.length ? sentence : "";
    }

    function change(part, value) {
      state[part] = value;
      if (part === "sort") order();
      filter();
      remember(`${listing.id}.${part}`, value);
    }

    for (const head of heads) {
      const keys = rows.map((row) => keyOf(row.cells[head.cellIndex])).filter((key) => key !== undefined);
      if (keys.length < 2) continue;
      const button = document.createElement("button");
      button.append(...head.childNodes);
      head.append(button);
      button.addEventListener("click", () => {
        const before = head.getAttribute("aria-sort");
        const down = before ? before === "ascending" : typeof keys[0] === "number" && !head.matches(".rank");
        change("sort", `${head.cellIndex}-${down ? "descending" : "ascending"}`);
      });
    }
    if (input) {
      input.parentNode.hidden = false;
      input.value = state.find;
      input.addEventListener("input", () => change("find", input.value));
    }
    more?.addEventListener("click", () => {
      change("all", "1");
      body.rows[FIRST_ROWS].querySelector("a").focus();
    });
    order();
    filter();
  }

  document.querySelectorAll(".listing").forEach(enliven);
});
