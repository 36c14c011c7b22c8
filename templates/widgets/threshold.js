// Every figure was computed and written out beforehand; this only picks the ones for the chosen stop.
addEventListener("DOMContentLoaded", () => {
  const widget = document.getElementById("threshold-slider");
  const slider = widget.querySelector("input");
  const stops = JSON.parse(widget.querySelector("script").textContent);
  const show = () => {
    for (const place of widget.querySelectorAll("[data-shows]")) {
      place.textContent = stops[place.dataset.shows][slider.value];
    }
    widget.querySelector(".chart")?.dispatchEvent(new CustomEvent("mark", { detail: stops.places[slider.value] }));
    slider.setAttribute("aria-valuetext", stops.threshold[slider.value]);
  };
  slider.addEventListener("input", show);
  for (const part of widget.querySelectorAll("[data-interactive]")) part.hidden = false;
  show();
});
