// The dataset network on a canvas, with panning, zooming and picking.

const INK = "#1d2733";
const LINE = "#66748a";
const FONT = getComputedStyle(document.body).fontFamily;

class NetworkCanvas {
  /** What is drawn. `focus` is a set of nodes that stand out, and `chosen` a node or an edge. */
  state = { edges: [], focus: null, chosen: null };
  #view = { zoom: 1, x: 0, y: 0 };
  #waiting = false;

  /** `onpick` gets `{node}`, `{edge}`, `{community}` or `{}`. */
  constructor(nodes, communities, onpick) {
    Object.assign(this, { nodes, communities });
    this.byDegree = nodes.toSorted((a, b) => b.degree - a.degree);
    const span = (key) =>
      nodes.reduce(
        ([low, high], n) => [Math.min(low, n[key] - 1.2), Math.max(high, n[key] + 1.2)],
        [Infinity, -Infinity],
      );
    [this.spanX, this.spanY] = [span("x"), span("y")];
    this.element = h("canvas", { role: "img", "aria-label": "Dataset network" });
    new ResizeObserver(() => this.update({})).observe(this.element);
    this.#listen(onpick);
  }

  update(changes) {
    Object.assign(this.state, changes);
    if (this.#waiting) return;
    this.#waiting = true;
    requestAnimationFrame(() => {
      this.#waiting = false;
      if (this.element.clientWidth) this.#draw();
    });
  }

  fit() {
    this.#view = { zoom: 1, x: 0, y: 0 };
    this.update({});
  }

  #listen(onpick) {
    const canvas = this.element;
    let dragged = null;
    canvas.onpointerdown = (event) => {
      dragged = 0;
      canvas.setPointerCapture(event.pointerId);
    };
    canvas.onpointermove = (event) => {
      if (dragged === null) {
        const { node, edge, community } = this.#find(event);
        canvas.style.cursor = node || edge || community ? "pointer" : "grab";
        canvas.title =
          node?.id ?? (edge ? `${edge.a.id} – ${edge.b.id}` : (community?.title ?? ""));
        return;
      }
      dragged += Math.hypot(event.movementX, event.movementY);
      this.#view.x += event.movementX;
      this.#view.y += event.movementY;
      this.update({});
    };
    canvas.onpointerup = (event) => {
      if (dragged < 4) onpick(this.#find(event));
      dragged = null;
    };
    canvas.onwheel = (event) => {
      event.preventDefault();
      const { zoom, x, y } = this.#view;
      const factor = clamp(zoom * Math.exp(-event.deltaY / 400), 0.5, 40) / zoom;
      const [dx, dy] = [
        event.offsetX - canvas.clientWidth / 2,
        event.offsetY - canvas.clientHeight / 2,
      ];
      this.#view = { zoom: zoom * factor, x: dx + (x - dx) * factor, y: dy + (y - dy) * factor };
      this.update({});
    };
  }

  /** Give every node and community its place in pixels, `px` and `py`. */
  #project() {
    const { clientWidth: width, clientHeight: height } = this.element;
    const [[left, right], [bottom, top]] = [this.spanX, this.spanY];
    this.unit =
      this.#view.zoom * Math.min(width / (right - left), (height - 20) / (top - bottom), 130);
    this.radius = clamp(this.unit * 0.1 + 2.5, 0, Math.min(12, this.unit * 0.4));
    for (const item of [...this.nodes, ...this.communities]) {
      item.px = width / 2 + this.#view.x + (item.x - (left + right) / 2) * this.unit;
      item.py = height / 2 + 6 + this.#view.y - (item.y - (bottom + top) / 2) * this.unit;
    }
  }

  #find({ offsetX: x, offsetY: y }) {
    const nearest = (items, distance, limit) => {
      let best;
      for (const item of items) {
        const found = distance(item);
        if (found < limit) [best, limit] = [item, found];
      }
      return best;
    };
    const toPoint = (item) => Math.hypot(item.px - x, item.py - y);
    const toLine = ({ a, b }) => {
      const [dx, dy] = [b.px - a.px, b.py - a.py];
      const along = clamp(((x - a.px) * dx + (y - a.py) * dy) / (dx * dx + dy * dy), 0, 1);
      return Math.sqrt((a.px + along * dx - x) ** 2 + (a.py + along * dy - y) ** 2);
    };
    const node = nearest(this.nodes, toPoint, this.radius + 2);
    const edge = node ? undefined : nearest(this.state.edges, toLine, 4);
    const community =
      node || edge
        ? undefined
        : nearest(this.communities, (c) => toPoint(c) - c.radius * this.unit, 16);
    return { node, edge, community };
  }

  #draw() {
    const canvas = this.element;
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    const pen = canvas.getContext("2d");
    pen.scale(devicePixelRatio, devicePixelRatio);
    this.#project();
    const { focus, chosen } = this.state;
    const disc = ({ px, py, colour }, radius, alpha) => {
      Object.assign(pen, { fillStyle: colour, globalAlpha: alpha });
      pen.beginPath();
      pen.arc(px, py, radius, 0, 2 * Math.PI);
      pen.fill();
    };
    for (const community of this.communities) disc(community, community.radius * this.unit, 0.11);
    this.#drawEdges(pen);
    for (const node of this.nodes) {
      if (focus) disc({ ...node, colour: "white" }, this.radius, 1);
      disc(node, this.radius, !focus || focus.has(node) ? 1 : 0.45);
      const marked = node === chosen || node === chosen?.a || node === chosen?.b;
      Object.assign(pen, { strokeStyle: marked ? INK : "white", lineWidth: marked ? 2 : 1 });
      if (marked || this.radius > 3) pen.stroke();
    }
    this.#drawLabels(pen);
  }

  #drawEdges(pen) {
    const { edges, focus, chosen } = this.state;
    const alpha = clamp(10 / Math.sqrt(edges.length), 0.15, 0.65);
    const width = clamp(18 / Math.sqrt(edges.length), 1, 2);
    const stroke = ({ a, b, significant }) => {
      pen.setLineDash(significant ? [] : [4, 4]);
      pen.beginPath();
      pen.moveTo(a.px, a.py);
      pen.lineTo(b.px, b.py);
      pen.stroke();
    };
    pen.lineWidth = width;
    for (const edge of edges) {
      const { a, b } = edge;
      const lit =
        chosen?.id === undefined
          ? !focus || (focus.has(a) && focus.has(b))
          : a === chosen || b === chosen;
      pen.globalAlpha = lit ? (chosen?.id === undefined ? alpha : 0.8) : alpha / 3;
      pen.strokeStyle = a.colour === b.colour ? a.colour : LINE;
      stroke(edge);
    }
    Object.assign(pen, { strokeStyle: INK, lineWidth: 3, globalAlpha: 1 });
    if (chosen?.a) stroke(chosen);
    pen.setLineDash([]);
  }

  /** Titles first, then names, each only where it covers no earlier label and no node. */
  #drawLabels(pen) {
    const { focus } = this.state;
    const { clientWidth, clientHeight } = this.element;
    const taken = [];
    Object.assign(pen, {
      textAlign: "center",
      textBaseline: "middle",
      lineJoin: "round",
      lineWidth: 3,
    });
    Object.assign(pen, { globalAlpha: 1, fillStyle: INK, strokeStyle: "rgba(255,255,255,0.85)" });
    const inView = (x, y) => x >= 0 && y >= 0 && x <= clientWidth && y <= clientHeight;
    const place = (lines, x, y, size) => {
      if (!inView(x, y)) return false;
      const half = Math.max(...lines.map((line) => pen.measureText(line).width)) / 2 + 1;
      const box = { x: clamp(x, half, clientWidth - half), y, half, height: size * lines.length };
      const covers = (other) =>
        Math.abs(other.x - box.x) < other.half + half &&
        Math.abs(other.y - y) < (other.height + box.height) / 2;
      if (taken.some(covers)) return false;
      taken.push(box);
      lines.forEach((line, i) => {
        const middle = y + (i - (lines.length - 1) / 2) * size;
        pen.strokeText(line, box.x, middle);
        pen.fillText(line, box.x, middle);
      });
      return true;
    };
    const onRim = (key, side, style, size) => {
      pen.font = `${style} ${size}px ${FONT}`;
      for (const { px, py, radius, [key]: lines } of this.communities) {
        if (radius * this.unit < 24 || !lines.length) continue;
        [radius, radius - 0.2].some((reach) =>
          place(lines, px, py + side * reach * this.unit, size),
        );
      }
    };
    onRim("title_lines", -1, "600", clamp(this.unit * 0.28, 10.5, 17));
    if (this.unit >= 24) onRim("pathway_lines", 1, "italic", clamp(this.unit * 0.2, 10, 13.5));
    const roomy = this.unit >= 34;
    const named = this.byDegree.filter(
      (node) => inView(node.px, node.py) && (roomy || (focus?.size <= 15 && focus.has(node))),
    );
    for (const { px, py } of named)
      taken.push({ x: px, y: py, half: this.radius / 2, height: this.radius });
    const size = clamp(this.unit * 0.17, 9, 12.5);
    const gap = this.radius + size * 0.7;
    pen.font = `${size}px ${FONT}`;
    for (const node of focus ? named.sort((a, b) => focus.has(b) - focus.has(a)) : named) {
      pen.globalAlpha = !focus || focus.has(node) ? 1 : 0.6;
      [-gap * node.label_side, gap * node.label_side].some((offset) =>
        place([shorten(node.id, 24)], node.px, node.py + offset, size),
      );
    }
  }
}
