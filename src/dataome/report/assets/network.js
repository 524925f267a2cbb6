// The Network tab: the drawing, its controls, and the panel that tells why datasets are linked.

const FIRST_EDGES = 5000;

function networkTab() {
  const { nodes, edges, listed, total, neighbours, communities, cliques, groups, colour_by } =
    DATA.network;
  for (const pair of [...edges, ...neighbours]) [pair.a, pair.b] = [nodes[pair.a], nodes[pair.b]];
  for (const node of nodes)
    node.record = { community: node.community, ...DATASETS.get(node.id), id: node.id };
  const members = groupBy(nodes, (node) => node.community);
  const nearest = groupBy(neighbours, (pair) => pair.a);
  const key = (a, b) => JSON.stringify([a, b].sort());
  const explained = new Map(
    groups.filter(({ kind }) => kind === "edge").map(({ a, b, group }) => [key(a, b), group]),
  );
  const groupOf = ({ a, b }) => explained.get(key(a.id, b.id));

  const panel = h("aside", { class: "panel" });
  const legend = h("div", { class: "legend" });
  const canvas = new NetworkCanvas(nodes, communities, ({ node, edge, community }) =>
    node
      ? showNode(node)
      : edge
        ? showEdge(edge)
        : community
          ? showCommunity(community)
          : showOverview(),
  );
  const named = (node) =>
    h("span", {}, dot(node.colour), node.id, h("small", {}, describe(node.id)));
  const pairName = ({ a, b }) => `${a.id} – ${b.id}`;

  function show(focus, chosen, ...content) {
    canvas.update({ focus: focus && new Set(focus), chosen });
    fill(panel, focus && link("← Overview", showOverview), content);
  }

  function whyLinked(group, datasets) {
    const folder = DATA.parameters.remove ? "adjusted" : "signatures";
    const mode = DATA.parameters.published === "true" ? " --published" : "";
    // Stems hold only letters, digits and ._-, so a shell takes each as one plain word.
    const files = datasets.slice(0, 10).map((node) => `${folder}/${node.stem}.h5ad`);
    return (
      explainGroup(group) ?? [
        notice("No explanation was stored for this. To make one, run in the results folder:"),
        h("pre", {}, `dataome explain ${files.join(" ")} -o genes.tsv${mode}`),
      ]
    );
  }

  function showOverview() {
    const strongest = edges.slice(0, Math.max(explained.size, 20));
    show(
      null,
      null,
      h("h2", {}, "Which datasets are alike, and why?"),
      soft(
        "A line joins two datasets whose genes vary together in the same way. Click a line, a dataset or a community; scroll to zoom and drag to move.",
      ),
      Boolean(DATA.parameters.remove) &&
        notice(`The axes that ${DATA.parameters.remove} explains were removed first.`),
      !edges.some((edge) => edge.significant) &&
        notice(
          edges.some(({ q }) => q !== null)
            ? "No pair is significant."
            : "No pair could be tested for significance.",
          " The most similar pairs are drawn dashed.",
        ),
      listed < total &&
        notice(
          `This page holds ${format(listed)} strong edges; network/edges.tsv has all ${format(total)}.`,
        ),
      section("Communities", communities, (rows) =>
        table(
          rows,
          {
            Community: (c) => h("span", {}, dot(c.colour), c.title, h("small", {}, c.pathway)),
            Datasets: (c) => c.size,
            Edges: (c) => c.edges,
          },
          { pick: showCommunity },
        ),
      ),
      section("Strongest pairs", strongest, (rows) =>
        table(
          rows,
          { Pair: pairName, Similarity: (e) => e.similarity, q: (e) => e.q },
          { first: 8, pick: showEdge },
        ),
      ),
      section("Cliques", cliques, (rows) =>
        table(rows, { Clique: (c) => c.group, Datasets: (c) => c.size }, { pick: showClique }),
      ),
    );
  }

  function showEdge(edge) {
    const { a, b, similarity, p, q, cskl, shared_features } = edge;
    const around = communities.find(
      ({ community }) => community === a.community && community === b.community,
    );
    show(
      [a, b],
      edge,
      h(
        "h2",
        {},
        link(a.id, () => showNode(a)),
        " – ",
        link(b.id, () => showNode(b)),
      ),
      describePair(a.id, b.id),
      facts({ similarity, p, q, "c-SKL": cskl, "shared features": shared_features }),
      !edge.significant &&
        notice(
          q === null
            ? "This pair was not tested for significance."
            : "This pair is not significant.",
        ),
      around &&
        soft(
          "Both are in the community ",
          link(around.title, () => showCommunity(around)),
          ".",
        ),
      whyLinked(groupOf(edge), [a, b]),
    );
  }

  function showGroup(title, subtitle, group, datasets) {
    const list = table(
      datasets,
      { Dataset: named, Edges: (node) => node.degree },
      { pick: showNode },
    );
    show(
      datasets,
      null,
      h("h2", {}, title),
      soft(subtitle),
      whyLinked(group, datasets),
      h("h3", {}, "Datasets"),
      list,
    );
  }

  function showCommunity({ community, title, size, edges: within, group }) {
    const datasets = members.get(community).toSorted((a, b) => b.degree - a.degree);
    showGroup(
      title,
      `Community ${community}: ${count(size, "dataset")}, ${count(within, "edge")}`,
      group,
      datasets,
    );
  }

  function showClique({ group, members: list }) {
    const datasets = nodes.filter(({ id }) => `;${list};`.includes(`;${id};`));
    showGroup(
      group,
      `${count(datasets.length, "dataset")}, all linked to each other`,
      group,
      datasets,
    );
  }

  function showNode(node) {
    const own = edges.filter(({ a, b }) => a === node || b === node);
    const drawn = canvas.state.edges.filter(({ a, b }) => a === node || b === node);
    const pick = (pair) => showEdge(own.find(({ a, b }) => a === pair.b || b === pair.b) ?? pair);
    show(
      [node, ...drawn.flatMap(({ a, b }) => [a, b])],
      node,
      h("h2", {}, node.id),
      soft([describe(node.id), count(node.degree, "edge")].filter(Boolean).join(" · ")),
      section("Nearest datasets", nearest.get(node), (rows) =>
        table(
          rows,
          { Dataset: ({ b }) => named(b), Similarity: (n) => n.similarity, q: (n) => n.q },
          { first: 6, pick },
        ),
      ),
      datasetDetails(node.id),
    );
  }

  function showMatches(title, found) {
    show(
      found,
      null,
      h("h2", {}, title),
      table(found, { Dataset: named, Edges: (node) => node.degree }, { first: 50, pick: showNode }),
    );
  }

  function colourBy(column) {
    const values = groupBy(nodes, (node) => node.record[column] ?? "");
    values.delete("");
    for (const node of nodes) node.colour = DATA.style.other;
    const numbers = [...values.keys()].map(Number);
    if (column !== "community" && values.size > 8 && numbers.every(Number.isFinite)) {
      const sorted = numbers.toSorted((a, b) => a - b);
      const rank = new Map(sorted.map((value, i) => [value, i / (sorted.length - 1)]));
      for (const [value, rows] of values)
        for (const node of rows) node.colour = heat(0.15 + 0.85 * rank.get(Number(value)));
      fill(legend, ramp(sorted[0], sorted.at(-1)));
    } else {
      const ranked = [...values]
        .sort(([x, a], [y, b]) => b.length - a.length || (x < y ? -1 : 1))
        .slice(0, DATA.style.palette.length);
      ranked.forEach(([, rows], i) =>
        rows.forEach((node) => (node.colour = DATA.style.palette[i])),
      );
      const entry = ([value, rows]) =>
        h(
          "button",
          { onclick: () => showMatches(`${column}: ${value}`, rows) },
          dot(rows[0].colour),
          shorten(value, 40),
        );
      fill(
        legend,
        ranked.map(entry),
        nodes.some(({ colour }) => colour === DATA.style.other) &&
          h("span", {}, dot(DATA.style.other), "other or none"),
      );
    }
    for (const community of communities) {
      const shades = groupBy(members.get(community.community), (node) => node.colour);
      community.colour = [...shades].reduce((best, next) =>
        next[1].length > best[1].length ? next : best,
      )[0];
    }
    canvas.update({});
    if (!canvas.state.focus) showOverview();
  }

  const columns = Object.keys(nodes[0].record).filter(
    (name) => name !== "id" && nodes.some(({ record }) => record[name]),
  );
  const choice = h(
    "select",
    { onchange: () => colourBy(choice.value) },
    columns.map((name) => h("option", { value: name }, name)),
  );
  choice.value = colour_by;
  colourBy(colour_by);

  const start = Math.min(
    listed || Math.max(explained.size, nodes.length),
    FIRST_EDGES,
    edges.length,
  );
  const edgeSlider = slider("Edges", 0, edges.length, start, (number) => {
    const drawn = edges.slice(0, number);
    const dashed = drawn.filter((edge) => !edge.significant).length;
    canvas.update({ edges: drawn });
    return dashed
      ? `${format(number)} (${format(dashed)} not significant)`
      : `${format(number)} significant`;
  });
  const search = searchBox("Search datasets", (matches, active) => {
    const found = nodes.filter(({ record }) => matches(Object.values(record)));
    if (!active) showOverview();
    else if (found.length === 1) showNode(found[0]);
    else showMatches(count(found.length, "match", "matches"), found);
  });
  const tools = h(
    "div",
    { class: "tools" },
    search,
    h("label", {}, "Colour", choice),
    h("button", { class: "plain", onclick: () => canvas.fit() }, "Fit"),
    edgeSlider,
  );
  return h(
    "div",
    { class: "split" },
    h("div", { class: "stage" }, tools, h("div", { class: "drawing" }, canvas.element), legend),
    panel,
  );
}
