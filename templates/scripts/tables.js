// A report's tables: long ones sort, wide ones say that they scroll, and each can be copied.
(() => {
  const NUMBER = /^[-+]?\d[\d.,]*%?$/;
  const tidy = (text) => text.replace(/\s+/g, " ").trim();

  function mainText(cell) {
    const copy = cell.cloneNode(true);
    for (const part of copy.querySelectorAll("small")) part.remove();
    return tidy(copy.textContent);
  }

  // A figure must arrive as a number, and a name never as a formula: an invisible joiner sees to that.
  function pasteable(text) {
    const figure = text.replace(/^✗ /, "").replace("−", "-");
    return NUMBER.test(figure) ? figure : text.replace(/^(?=[-=+@"])/, "\u2060");
  }

  // Rows of { text, span, head, align }. What stands beneath a figure gets a column of its own.
  function gridOf(table) {
    const placed = [...table.rows].map((row) => {
      let end = 0;
      return [...row.cells].map((cell) => ({ cell, start: end, end: (end += cell.colSpan) }));
    });
    const beneath = (cell) => tidy(cell.querySelector("small:not(.key)")?.textContent ?? "");
    const widths = [];
    for (const { cell, start } of placed.flat()) {
      const width = cell.colSpan > 1 ? 0 : beneath(cell) ? 2 : Number(mainText(cell) !== "");
      widths[start] = Math.max(widths[start] ?? 0, width);
    }
    return placed.map((row) =>
      row.flatMap(({ cell, start, end }) => {
        const span = widths.slice(start, end).reduce((sum, width) => sum + width, 0);
        const [head, align] = [cell.closest("thead") !== null, getComputedStyle(cell).textAlign];
        const texts = span === 2 && cell.colSpan === 1 && (!head || beneath(cell)) ? [mainText(cell), beneath(cell)] : [mainText(cell)];
        return span ? texts.map((text) => ({ text: pasteable(text), span: span / texts.length, head, align })) : [];
      }),
    );
  }

  function copy(block) {
    const grid = gridOf(block.querySelector("table"));
    const table = made("table", { border: 1, style: "border-collapse: collapse" });
    for (const cells of grid) {
      const shown = ({ text, span, head, align }) => made(head ? "th" : "td", { textContent: text, colSpan: span, align });
      table.insertRow().append(...cells.map(shown));
    }
    const lines = grid.map((cells) => cells.map(({ text, span }) => text + "\t".repeat(span - 1)).join("\t"));
    const fill = (event) => {
      event.clipboardData.setData("text/html", `<meta charset="utf-8">${table.outerHTML}`);
      event.clipboardData.setData("text/plain", lines.join("\n"));
      event.preventDefault();
    };
    // Unlike navigator.clipboard, this also works over plain HTTP and in a notebook's frame.
    document.addEventListener("copy", fill);
    const done = document.execCommand("copy");
    document.removeEventListener("copy", fill);
    return done;
  }

  for (const block of document.querySelectorAll(".table:not(.signature)")) {
    const [pane, table] = [block.querySelector(".scroll"), block.querySelector("table")];
    if (block.matches(".sorted")) {
      const keyOf = (cell) => ("number" in cell.dataset ? Number(cell.dataset.number) : named(cell));
      const named = (cell) => (cell.matches(".l") && !table.querySelector(`tr > [data-number]:nth-child(${cell.cellIndex + 1})`) ? mainText(cell) : undefined);
      sortable(table, { keyOf, restores: true });
    }
    const name = tidy(table.caption?.querySelector("b").textContent ?? "");
    const button = made("button", { textContent: pageWords.copy, ariaLabel: `${pageWords.copy} ${name}` });
    const [tools, status] = [made("div", { className: "tools" }), made("span", { role: "status" })];
    tools.append(status, button);
    pane.after(tools);
    const rest = () => {
      const scrolls = block.classList.toggle("scrolls", pane.scrollWidth > pane.clientWidth + 1);
      pane.tabIndex = scrolls ? 0 : -1;
      [status.ariaLive, status.textContent] = ["off", scrolls ? pageWords.scrolls : ""];
    };
    new ResizeObserver(rest).observe(pane);
    button.addEventListener("blur", rest);
    button.addEventListener("click", () => {
      [status.ariaLive, status.textContent] = ["polite", copy(block) ? pageWords.copied : pageWords.not_copied];
    });
  }
})();
