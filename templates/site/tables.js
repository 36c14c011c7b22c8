// Sorting and filtering. Without this script the tables are whole, and show no controls.
addEventListener("DOMContentLoaded", () => {
  const collator = new Intl.Collator(undefined, { numeric: true });
  const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const keyOf = ({ dataset }) => ("number" in dataset ? Number(dataset.number) : dataset.text);

  function sortable(head, heads, rows) {
    const keys = new Map(rows.map((row) => [row, keyOf(row.cells[head.cellIndex])]));
    const keyed = rows.filter((row) => keys.get(row) !== undefined);
    if (keyed.length < 2) return;
    const numeric = typeof keys.get(keyed[0]) === "number";
    const compare = numeric ? (a, b) => a - b : collator.compare;
    const button = document.createElement("button");
    button.append(...head.childNodes);
    head.append(button);
    button.addEventListener("click", () => {
      const before = head.getAttribute("aria-sort");
      const sign = (before ? before === "ascending" : numeric) ? -1 : 1;
      for (const other of heads) other.removeAttribute("aria-sort");
      head.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
      const sorted = [...keyed].sort((a, b) => sign * compare(keys.get(a), keys.get(b)));
      rows[0].parentNode.append(...sorted, ...rows.filter((row) => keys.get(row) === undefined));
    });
  }

  function filterable(filter, rows) {
    const [input, output] = filter.children;
    const words = (row) => [...row.querySelectorAll(".item, small")].map((part) => part.textContent);
    const texts = rows.map((row) => folded(words(row).join(" ")));
    filter.hidden = false;
    input.addEventListener("input", () => {
      const wanted = folded(input.value).split(/\s+/).filter(Boolean);
      rows.forEach((row, index) => (row.hidden = !wanted.every((word) => texts[index].includes(word))));
      const shown = rows.filter((row) => !row.hidden).length;
      const sentence = output.dataset.sentence.replace("{shown}", shown).replace("{total}", rows.length);
      output.value = wanted.length ? sentence : "";
    });
  }

  for (const listing of document.querySelectorAll(".listing")) {
    const rows = [...listing.querySelectorAll("tbody tr")];
    const heads = listing.querySelectorAll("thead th");
    for (const head of heads) sortable(head, heads, rows);
    for (const filter of listing.querySelectorAll(".filter")) filterable(filter, rows);
  }
});
