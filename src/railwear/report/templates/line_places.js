// Draws one place of a line's plan. Users' text is only ever set as textContent.
(root => {
  const { places, words, outlooks } = JSON.parse(root.querySelector("script").textContent);
  const GREY = "#6b7280", ORANGE = "#c2410c", RAILS = ["Outer rail", "Inner rail"];
  const HEIGHT = 190, LEFT = 45, RIGHT = 500, TOP = 24, BOTTOM = 155, MOST_PERCENT = 110;
  const select = root.querySelector("select"), drawings = root.querySelector(".drawings");

  function add(parent, tag, attributes, text = "") {
    const node = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
    Object.entries(attributes).forEach(([name, value]) => node.setAttribute(name, value));
    node.textContent = text;
    return node;
  }
  function drawing(width, label) {
    drawings.insertAdjacentHTML("beforeend", "<svg role=img></svg>");
    const svg = drawings.lastChild;
    svg.setAttribute("viewBox", `0 0 ${width} ${HEIGHT}`);
    svg.setAttribute("aria-label", label);
    return svg;
  }
  const line = (svg, points, stroke, more = {}) => add(svg, "polyline", { points, stroke, fill: "none", "stroke-width": 1.8, ...more });

  function drawWear(index, side) {
    const svg = drawing(520, `${RAILS[side]}: wear against time`), years = outlooks.years[index][side];
    const x = year => LEFT + (RIGHT - LEFT) * year / years;
    const y = percent => BOTTOM - (BOTTOM - TOP) * percent / MOST_PERCENT;
    const points = name => outlooks[name][index][side].map((percent, k, all) => [x(years * k / (all.length - 1)), y(percent)]);
    add(svg, "polygon", { points: [...points("low"), ...points("high").reverse()], fill: ORANGE, opacity: 0.15 });
    line(svg, points("untreated"), GREY, { "stroke-width": 3.5 });
    line(svg, points("planned"), ORANGE);
    add(svg, "rect", { width: 520, height: TOP, fill: "white" });
    add(svg, "text", { x: LEFT, y: 16, "font-weight": 600 }, `${RAILS[side]}: % of the wear limit`);
    for (const percent of [0, 50, 100]) {
      line(svg, [[LEFT, y(percent)], [RIGHT, y(percent)]], GREY, { "stroke-width": percent == 50 ? 0.2 : 0.7 });
      add(svg, "text", { x: LEFT - 6, y: y(percent) + 4, "text-anchor": "end" }, percent);
    }
    for (let year = 0; year <= years; year += [1, 2, 5, 10, 20].find(step => years / step <= 8)) {
      add(svg, "text", { x: x(year), y: BOTTOM + 15, "text-anchor": "middle" }, year);
    }
    add(svg, "text", { x: RIGHT, y: BOTTOM + 30, "text-anchor": "end" }, "years from now");
  }

  function drawShape(index, side, yearsLeft) {
    const svg = drawing(346, `${RAILS[side]}: worn shape`), shapes = outlooks.shapes[outlooks.shape[index]][side];
    const used = outlooks.planned[index][side], last = used.length - 1;
    const atRenewal = used[Math.min(Math.round(last * (yearsLeft ?? Infinity) / outlooks.years[index][side]), last)];
    const [left, top] = [0, 1].map(axis => Math.min(...shapes[0].filter((_, k) => k % 2 == axis)));
    const outline = percent => shapes[Math.min(Math.round(percent / 10), shapes.length - 1)]
      .map((tenths, k) => 0.38 * (tenths - (k % 2 ? top : left)) + TOP);
    line(svg, outline(0), GREY);
    line(svg, outline(used[0]), "black", { "stroke-dasharray": "4 3", "stroke-width": 1 });
    line(svg, outline(atRenewal), ORANGE);
  }

  function show(index) {
    const place = places[index], body = root.querySelector("tbody");
    const life = years => years?.toFixed(1) ?? "over 100", money = amount => amount?.toLocaleString("en") ?? "";
    root.querySelector(".about").textContent = place.about;
    drawings.replaceChildren();
    body.replaceChildren();
    for (const option of [...place.options].sort((a, b) => a[7] - b[7])) {
      const [name, outerEnd, innerEnd, outer, inner, nextOuter, nextInner, cost, saving, outlay, payback, simulated, chosen] = option;
      const row = body.insertRow();
      const cells = [words[name], life(outer), words[outerEnd], life(inner), words[innerEnd], life(nextOuter), life(nextInner),
        money(cost), money(saving), money(outlay), payback?.toFixed(1) ?? "", money(simulated)];
      cells.forEach(text => { row.insertCell().textContent = text; });
      if (chosen) {
        row.className = "chosen";
        [outer, inner].forEach((years, side) => { drawWear(index, side); drawShape(index, side, years); });
      }
    }
  }

  places.forEach((place, index) => select.add(new Option(place.name, index, false, place.rank == 1)));
  select.onchange = () => show(select.value);
  show(select.value);
})(document.currentScript.parentElement);
