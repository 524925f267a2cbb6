// The ADC tab: how many genes keep their co-expression between each two datasets.

function adcTab() {
  const { order, pairs, common, explanations } = DATA.adc;
  if (!pairs.length)
    return h("div", { class: "page" }, notice("ADC found no pair of datasets to compare."));
  const explain = explainer(explanations, "Best of the selected genes");
  const panel = h("aside", { class: "panel" });
  const place = new Map(order.map((id, i) => [id, i]));

  function showOverview() {
    fill(
      panel,
      h("h2", {}, "Which genes behave alike in two datasets?"),
      soft(
        "ADC selects the genes whose co-expression neighbourhood is the same in both. Click a square or a pair for its genes.",
      ),
      pairs.some(({ a, b }) => !place.has(a) || !place.has(b)) &&
        notice(`The heat map shows the ${order.length} datasets of the strongest pairs.`),
      section("Selected in every pair", common, chips),
      h("h3", {}, "Pairs"),
      table(
        pairs,
        {
          Pair: ({ a, b }) => `${a} – ${b}`,
          Genes: (pair) => pair.genes,
          Tested: (pair) => pair.shared_genes,
        },
        { first: 25, pick: showPair },
      ),
    );
  }

  function showPair({ a, b, genes, shared_genes, note, group }) {
    fill(
      panel,
      link("← All pairs", showOverview),
      h("h2", {}, `${a} – ${b}`),
      describePair(a, b),
      facts({ "selected genes": genes, "tested genes": shared_genes }),
      note !== "" && notice(note),
      explain(group),
    );
  }

  const cells = pairs
    .filter(({ a, b, genes }) => place.has(a) && place.has(b) && genes !== null)
    .flatMap((pair) => {
      const [a, b] = [place.get(pair.a), place.get(pair.b)];
      const cell = {
        value: pair.genes,
        title: `${pair.a} – ${pair.b}: ${count(pair.genes, "gene")}`,
        pick: () => showPair(pair),
      };
      return [
        { ...cell, row: a, column: b },
        { ...cell, row: b, column: a },
      ];
    });
  const { picture, scale } = heatMap(order, order, cells);
  const legend = h("div", { class: "legend" }, "Selected genes", scale, "Grey: not compared");
  showOverview();
  return h(
    "div",
    { class: "split" },
    h("div", { class: "stage" }, h("div", { class: "drawing" }, picture), legend),
    panel,
  );
}
