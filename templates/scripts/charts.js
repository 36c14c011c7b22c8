// A chart gives the values of the point nearest the pointer, or of the one that the arrow keys reach.
// Every value was written out beforehand (charts/readings.py).
for (const chart of document.querySelectorAll(".chart")) {
  const { tracks, texts } = JSON.parse(chart.dataset.readings);
  const drawings = [...chart.querySelectorAll("svg")].map((svg) => ({ svg, panels: JSON.parse(svg.dataset.panels) }));
  const visible = () => drawings.find(({ svg }) => svg.getClientRects().length);

  // In the drawing's own units, which are points.
  function placed({ panels }, panel, x, y) {
    const [left, bottom, width, height, x0, x1, y0, y1] = panels[panel];
    const [across, up] = [(x - x0) / (x1 - x0), (y - y0) / (y1 - y0)];
    const inside = Math.min(across, up) >= 0 && Math.max(across, up) <= 1;
    const within = (share) => Math.min(1, Math.max(0, share));
    return { cx: 72 * (left + within(across) * width), cy: 72 * (bottom - within(up) * height), inside };
  }

  function ring(drawing, kind, { cx, cy }) {
    const circle = drawing.svg.querySelector(`.${kind}`) ?? document.createElementNS(drawing.svg.namespaceURI, "circle");
    for (const [name, value] of Object.entries({ class: `ring ${kind}`, cx, cy, r: 5.5 })) circle.setAttribute(name, value);
    return drawing.svg.appendChild(circle);
  }

  chart.addEventListener("mark", ({ detail: [x, y] }) => {
    for (const drawing of drawings) ring(drawing, "lasting", placed(drawing, 0, x, y));
  });
  if (!tracks.length) continue;

  let [track, point] = [0, -1];
  function show() {
    const [panel, [name, ...heads], points] = tracks[track];
    const [x, y, ...values] = points[point];
    const lines = values.map((value, at) => [texts[heads[at]], texts[value]].filter(Boolean).join(": "));
    const circle = ring(visible(), "passing", placed(visible(), panel, x, y));
    tip.show([texts[name], ...lines].filter(Boolean).join("\n"), circle, { passive: true, whenHidden: () => circle.remove() });
  }

  // Of two points as near, the later wins, as it is drawn on top.
  function moveNear({ x, y }, onlyTrack) {
    const drawing = visible();
    let least = Infinity;
    tracks.forEach(([panel, , points], index) => {
      if (onlyTrack !== undefined && index !== onlyTrack) return;
      points.forEach((own, at) => {
        const { cx, cy, inside } = placed(drawing, panel, own[0], own[1]);
        const distance = Math.hypot(cx - x, cy - y) + (inside ? 0 : 1000);
        if (distance <= least) [least, track, point] = [distance, index, at];
      });
    });
  }

  for (const type of ["pointermove", "pointerdown"]) {
    chart.addEventListener(type, ({ clientX, clientY }) => {
      moveNear(new DOMPoint(clientX, clientY).matrixTransform(visible().svg.getScreenCTM().inverse()));
      show();
    });
  }

  Object.assign(chart, { tabIndex: 0, role: "group", ariaLabel: pageWords.arrows });
  chart.addEventListener("focus", () => chart.matches(":focus-visible") && tip.show(pageWords.arrows, chart, { passive: true }));
  chart.addEventListener("keydown", (event) => {
    const [panel, , points] = tracks[track];
    const along = { ArrowLeft: -1, ArrowRight: 1, Home: -Infinity, End: Infinity }[event.key];
    const between = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (along || (between && point < 0)) {
      point = Math.min(points.length - 1, Math.max(0, point + (along ?? 1) * (event.shiftKey ? 10 : 1)));
    } else if (between) {
      const { cx, cy } = placed(visible(), panel, points[point][0], points[point][1]);
      moveNear({ x: cx, y: cy }, (track + between + tracks.length) % tracks.length);
    } else return;
    event.preventDefault();
    show();
  });
}
