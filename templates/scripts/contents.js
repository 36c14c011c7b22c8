// Marks the reader's place in the contents, which on a narrow screen fold into a button.
(() => {
  const nav = document.querySelector(".contents.outline");
  if (!nav) return;
  const [list, links] = [nav.querySelector("ol"), [...nav.querySelectorAll("li a")]];
  const button = made("button", { className: "to-contents", textContent: pageWords.contents, ariaExpanded: "false" });
  nav.querySelector(".to-contents").remove();
  list.before(button);
  nav.classList.add("folded");

  function mark() {
    const atEnd = scrollY > 0 && scrollY + innerHeight >= document.documentElement.scrollHeight - 2;
    const top = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top;
    const current = links.findLast((link) => top(link) < (atEnd ? innerHeight : 120)) ?? links[0];
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
    return current;
  }
  function follow() {
    const current = mark();
    const pane = list.scrollHeight > list.clientHeight ? list : nav;
    if (current && !nav.matches(":hover")) pane.scrollTop = current.offsetTop - pane.clientHeight / 2;
  }
  function open(wanted) {
    button.ariaExpanded = wanted;
    if (wanted) list.scrollTop = (mark()?.offsetTop ?? 0) - list.clientHeight / 2;
  }

  addEventListener("click", (event) => open(event.target === button && button.ariaExpanded === "false"));
  nav.addEventListener("keydown", (event) => event.key === "Escape" && (open(false), button.focus()));
  nav.addEventListener("focusout", ({ relatedTarget }) => relatedTarget && !nav.contains(relatedTarget) && open(false));
  addEventListener("scroll", follow, { passive: true });
  mark();
})();
