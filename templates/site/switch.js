// The language switch keeps the reader's place on the page.
addEventListener("click", (event) => {
  const link = event.target.closest?.(".languages a");
  if (link && location.hash) link.hash = location.hash;
});
