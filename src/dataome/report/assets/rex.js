// The REx tab: for each comparison of two conditions, the comparisons of other studies like it.

function rexTab() {
  const { summary, comparisons, hits, active_sets, modules, module_submodule, evaluation } =
    DATA.rex;
  const hitsOf = groupBy(hits, (hit) => hit.query);
  const setsOf = groupBy(active_sets, (row) => row.comparison);
  const known = new Map([...hitsOf.keys()].map((comparison) => [comparison, { comparison }]));
  for (const row of comparisons) known.set(row.comparison, row);
  const panel = h("aside", { class: "panel" });
  const list = h("div", { class: "page" });
  const named = (name) => h("span", {}, name, h("small", {}, describe(known.get(name)?.dataset)));

  function showComparison({ comparison, dataset, case_samples, control_samples, module }) {
    const columns = {
      Comparison: ({ hit }) => named(hit),
      Score: (hit) => hit.score,
      Direction: (hit) => hit.direction,
      "Linked by": (hit) => h("span", {}, hit.gene_sets, h("small", {}, hit.genes)),
    };
    const pick = ({ hit }) => showComparison(known.get(hit) ?? { comparison: hit });
    fill(
      panel,
      h("h2", {}, comparison),
      soft(describe(dataset)),
      facts({ "case samples": case_samples, "control samples": control_samples, module }),
      section("Nearest comparisons", hitsOf.get(comparison), (rows) =>
        table(rows, columns, { pick }),
      ) || notice("Nothing was retrieved for this comparison."),
      section("Most changed gene sets", setsOf.get(comparison), (rows) =>
        table(rows, {
          "Gene set": (row) => row.gene_set,
          NES: (row) => row.nes,
          q: (row) => row.q,
        }),
      ),
    );
  }

  function moduleMap(rows) {
    const numbers = (key) =>
      [...new Set(rows.map((row) => row[key]))].sort((a, b) => a - b).slice(0, 60);
    const [down, across] = [numbers("module"), numbers("submodule")];
    const cells = rows
      .map(({ module, submodule, probability }) => ({
        row: down.indexOf(module),
        column: across.indexOf(submodule),
        value: probability,
        title: `module ${module}, submodule ${submodule}: ${format(probability)}`,
      }))
      .filter(({ row, column }) => row >= 0 && column >= 0);
    const { picture, scale } = heatMap(
      down.map((n) => `module ${n}`),
      across.map((n) => `submodule ${n}`),
      cells,
    );
    picture.style.maxWidth = `${picture.viewBox.baseVal.width}px`;
    return [picture, h("small", {}, "Probability ", scale)];
  }

  function showModel() {
    const { note, ...sizes } = summary[0] ?? {};
    const modulesTable = (rows) =>
      table(rows, {
        Module: (m) => `${m.level}\u00a0${m.number}`,
        Weight: (m) => m.weight,
        "Gene sets and genes": (m) => h("span", {}, m.top_gene_sets, h("small", {}, m.top_genes)),
      });
    fill(
      panel,
      h("h2", {}, "The REx model"),
      Boolean(note) && notice(note),
      section("Modules", modules, modulesTable),
      section("Submodules of each module", module_submodule, moduleMap),
      section("Retrieval quality", evaluation, (rows) =>
        table(rows, {
          Method: (r) => r.method,
          Queries: (r) => r.queries,
          nDCG: (r) => r.ndcg,
          "95% interval": (r) => `${format(r.low)} to ${format(r.high)}`,
        }),
      ),
      section("Summary", Object.keys(sizes), () => keyValues(sizes)),
    );
  }

  function showList(matches) {
    const found = [...known.values()].filter(({ comparison, dataset }) =>
      matches([comparison, describe(dataset)]),
    );
    found.sort((a, b) => hitsOf.has(b.comparison) - hitsOf.has(a.comparison));
    fill(
      list,
      table(
        found,
        { [count(found.length, "comparison")]: (row) => named(row.comparison) },
        { first: 100, pick: showComparison },
      ),
    );
  }

  showList(() => true);
  if (hits.length) list.querySelector("tr.pick").click();
  else showModel();
  const tools = h(
    "div",
    { class: "tools" },
    searchBox("Search comparisons", showList),
    link("The model", showModel),
  );
  return h("div", { class: "split list" }, h("div", { class: "stage" }, tools, list), panel);
}
