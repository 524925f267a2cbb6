// Building blocks. Text from the data only ever becomes text nodes, never markup.

const DATA = JSON.parse(document.getElementById("data").textContent, (_, value) =>
  value?.$table ? toRows(value.$table) : value,
);

function toRows(columns) {
  return (columns[0]?.[1] ?? []).map((_, row) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])),
  );
}

const SVG_TAGS = new Set(["svg", "g", "path", "circle", "rect", "text", "tspan", "title"]);

function h(tag, attributes, ...children) {
  const element = SVG_TAGS.has(tag)
    ? document.createElementNS("http://www.w3.org/2000/svg", tag)
    : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element[name] = value;
    else element.setAttribute(name, value);
  }
  return fill(element, children);
}

/** Replace an element's children. Lists are flattened, and null and false are left out. */
function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((c) => c != null && c !== false));
  element.scrollTop &&= 0;
  return element;
}

function format(value) {
  if (typeof value !== "number") return value ?? "";
  if (Number.isInteger(value) || Math.abs(value) >= 1000)
    return Math.round(value).toLocaleString("en");
  return Math.abs(value) < 0.001 ? value.toExponential(1) : String(Number(value.toPrecision(3)));
}

const count = (n, one, many = `${one}s`) => `${format(n)} ${n === 1 ? one : many}`;
const shorten = (text, most) => (text.length > most ? `${text.slice(0, most - 1)}…` : text);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);
const link = (text, onclick) => h("button", { class: "link", onclick }, text);
const soft = (...text) => h("p", { class: "soft" }, text);
const notice = (...text) => h("p", { class: "notice" }, text);
const dot = (colour) => h("span", { class: "dot", style: `background:${colour}` });
const section = (title, rows, render) => rows?.length > 0 && [h("h3", {}, title), render(rows)];

function groupBy(rows, key) {
  const groups = new Map();
  for (const row of rows) {
    const name = key(row);
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(row);
  }
  return groups;
}

/** The colour at `share`, from 0 to 1, of the scale that the figures use too. */
function heat(share) {
  const stops = DATA.style.heat;
  const place = clamp(share, 0, 0.9999) * (stops.length - 1);
  const [from, to] = stops.slice(Math.floor(place));
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  const mix = (at) => channel(from, at) + (channel(to, at) - channel(from, at)) * (place % 1);
  return `rgb(${[1, 3, 5].map((at) => Math.round(mix(at)))})`;
}

function ramp(low, high) {
  const style = `background:linear-gradient(to right,${DATA.style.heat})`;
  return h("span", {}, format(low), h("span", { class: "ramp", style }), format(high));
}

function facts(entries) {
  const known = Object.entries(entries).filter(([, value]) => value != null);
  const fact = ([name, value]) => h("div", {}, h("dt", {}, name), h("dd", {}, format(value)));
  return h("dl", { class: "facts" }, known.map(fact));
}

function keyValues(record) {
  const known = Object.entries(record).filter(([, value]) => value !== "");
  const row = ([name, value]) =>
    h("tr", {}, h("th", {}, name.replaceAll("_", " ")), h("td", {}, value));
  return h("table", {}, known.map(row));
}

function chips(items, first = 30) {
  const box = h("div", { class: "chips" });
  const chip = (item) => (typeof item === "string" ? h("span", {}, item) : item);
  const show = (most) =>
    fill(
      box,
      items.slice(0, most).map(chip),
      items.length > most && link(`${format(items.length - most)} more`, () => show(Infinity)),
    );
  return show(first);
}

/** A sortable table that grows on request. `columns` maps each heading to a function of a row. */
function table(rows, columns, { first = 12, pick } = {}) {
  const box = h("div", {});
  const entries = Object.entries(columns);
  const kinds = entries.map(([, cell]) =>
    rows.some((row, i) => i < 20 && typeof cell(row) === "number") ? "number" : "",
  );
  const collator = new Intl.Collator("en", { numeric: true });
  let direction = 1;

  function sort(cell) {
    const key = (row) => cell(row)?.textContent ?? cell(row) ?? "";
    const compare = (a, b) =>
      typeof a === "number" && typeof b === "number" ? a - b : collator.compare(a, b);
    const keyed = rows.map((row) => [key(row), row]).sort(([a], [b]) => direction * compare(a, b));
    rows = keyed.map(([, row]) => row);
    direction *= -1;
    show(first);
  }

  function line(row) {
    const element = h(
      "tr",
      {},
      entries.map(([, cell], i) => h("td", { class: kinds[i] }, format(cell(row)))),
    );
    if (!pick) return element;
    element.className = "pick";
    element.tabIndex = 0;
    element.onkeydown = (event) => event.key === "Enter" && element.click();
    element.onclick = () => {
      box.querySelector(".chosen")?.classList.remove("chosen");
      element.classList.add("chosen");
      pick(row);
    };
    return element;
  }

  function show(wanted) {
    const most = rows.length <= wanted + 3 ? rows.length : wanted;
    const head = entries.map(([name, cell], i) =>
      h("th", { class: kinds[i], onclick: () => sort(cell) }, name),
    );
    return fill(
      box,
      h(
        "table",
        {},
        h("thead", {}, h("tr", {}, head)),
        h("tbody", {}, rows.slice(0, most).map(line)),
      ),
      rows.length > most &&
        h(
          "p",
          {},
          link(`Show more (${format(rows.length - most)} left)`, () => show(most + 200)),
        ),
    );
  }
  return show(first);
}

/** A search box; `onchange` gets a test of whether a list of texts holds every typed word. */
function searchBox(placeholder, onchange) {
  const input = h("input", { type: "search", placeholder, "aria-label": placeholder });
  input.oninput = () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    onchange((texts) => {
      const text = texts.join(" ").toLowerCase();
      return words.every((word) => text.includes(word));
    }, words.length > 0);
  };
  return input;
}

/** `onchange` returns the text beside the slider. */
function slider(label, min, max, value, onchange) {
  const input = h("input", { type: "range", min, max, value, "aria-label": label });
  const output = h("output", {});
  input.oninput = () => fill(output, onchange(Number(input.value)));
  input.oninput();
  return h("label", {}, label, input, output);
}
