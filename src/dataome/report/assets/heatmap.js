// A heat map. Cells have `row`, `column`, `value`, `title`, and may have `pick`.

function heatMap(rows, columns, cells) {
  const side = clamp(Math.round(540 / columns.length), 20, 60);
  const margin = (names) => 14 + 7.4 * Math.min(30, Math.max(...names.map((name) => name.length)));
  const [width, height] = [side * columns.length, side * rows.length];
  const largest = cells.reduce((most, { value }) => Math.max(most, value), 0) || 1;
  const label = (name, transform) =>
    h("text", { transform, "text-anchor": "end", "font-size": 13, dy: 4 }, shorten(name, 30));
  const square = ({ row, column, value, title, pick }) =>
    h(
      "rect",
      {
        x: column * side,
        y: row * side,
        width: side - 1,
        height: side - 1,
        fill: heat(Math.sqrt(value / largest)),
        class: pick ? "pick" : "",
        onclick: pick,
      },
      h("title", {}, title),
    );
  const box = [
    -margin(rows),
    -12,
    Math.max(width + margin(rows) + 24, 560),
    height + margin(columns) + 12,
  ];
  const picture = h(
    "svg",
    { viewBox: box.join(" "), role: "img", class: "heat-map" },
    h("rect", { width, height, fill: "#f1f3f6" }),
    cells.map(square),
    rows.map((name, i) => label(name, `translate(-6,${(i + 0.5) * side})`)),
    columns.map((name, i) =>
      label(name, `translate(${(i + 0.5) * side},${height + 6}) rotate(-90)`),
    ),
  );
  return { picture, scale: h("span", {}, ramp(0, largest), " (square-root scale)") };
}
