// The language switch keeps the reader's place on the page, and each table's filter and order.
for (const type of ["click", "auxclick"]) {
  addEventListener(type, (event) => {
    const link = event.target.closest?.(".languages a");
    if (link) Object.assign(link, { search: location.search, hash: location.hash });
  });
}

addEventListener("DOMContentLoaded", () => {
  for (const place of document.querySelectorAll("[data-address]")) {
    place.textContent = new URL(place.dataset.address, location).href;
  }
});
