// The Diseases tab: links between diseases, weighted by their similar pairs of datasets.

const LINKED = DATA.diseases?.nodes[0].column;

function diseasesTab() {
  const { nodes, links } = DATA.diseases;
  const pairsOf = groupBy(DATA.network?.groups ?? [], ({ group }) => group);
  const marks = new Map(
    nodes.map(({ id, datasets, colour }) => [
      id,
      { label: id, size: datasets, colour, title: `${id}: ${count(datasets, "dataset")}` },
    ]),
  );
  const drawable = links.filter(({ a, b }) => marks.has(a) && marks.has(b));
  const drawing = h("div", { class: "drawing" });
  const panel = h("aside", { class: "panel" });
  let least = 1;
  let chosen = null;

  function draw() {
    const shown = drawable.filter(({ weight }) => weight >= least);
    const ends = new Set(shown.flatMap(({ a, b }) => [a, b]));
    const curves = shown.map((row) => ({
      a: marks.get(row.a),
      b: marks.get(row.b),
      weight: row.weight,
      title: `${row.a} – ${row.b}: ${count(row.weight, "pair")}`,
      pick: () => showLink(row),
      chosen: row === chosen,
    }));
    const present = [...marks].filter(([id]) => ends.has(id)).map(([, mark]) => mark);
    const pitch = clamp(1200 / present.length, 22, 62);
    fill(
      drawing,
      ring(present, curves, {
        radius: 230,
        pitch,
        labelWidth: 210,
        lines: pitch > 30 ? 2 : 1,
        font: 13.5,
      }),
    );
    return `${least} (${count(shown.length, "link")})`;
  }

  function showOverview() {
    chosen = null;
    draw();
    fill(
      panel,
      h("h2", {}, LINKED === "disease" ? "Which diseases are alike?" : `Links by ${LINKED}`),
      soft(
        "A link's weight counts the edges between the datasets of its two ends. Circles grow with the number of datasets. Click a link for its genes.",
      ),
      h("h3", {}, "Ranked links"),
      table(
        links,
        {
          Link: ({ a, b }) => `${a} – ${b}`,
          Pairs: (row) => row.weight,
          Possible: (row) => row.possible,
        },
        { first: 25, pick: showLink },
      ),
    );
  }

  function showLink(row) {
    chosen = row;
    draw();
    fill(
      panel,
      link("← All links", showOverview),
      h("h2", {}, `${row.a} – ${row.b}`),
      facts({
        "similar pairs": row.weight,
        "possible pairs": row.possible,
        "mean similarity": row.mean_similarity,
      }),
      explainGroup(row.group) ??
        notice(
          `No explanation was stored for this link. To make one, run again with --explain-links ${links.indexOf(row) + 1}.`,
        ),
      section("Strongest pairs", pairsOf.get(row.group), (rows) =>
        table(rows, { Dataset: ({ a }) => a, "Similar dataset": ({ b }) => b }),
      ),
    );
  }

  const weights = slider(
    "Least weight",
    1,
    links[0].weight,
    drawable[150]?.weight ?? 1,
    (value) => {
      least = value;
      return draw();
    },
  );
  showOverview();
  return h(
    "div",
    { class: "split" },
    h("div", { class: "stage" }, h("div", { class: "tools" }, weights), drawing),
    panel,
  );
}
