// Each tab is built when it is first opened. The address's fragment names the open one.

const TABS = [
  { name: "Network", build: networkTab, present: DATA.network },
  { name: LINKED === "disease" ? "Diseases" : "Links", build: diseasesTab, present: DATA.diseases },
  { name: "ADC", build: adcTab, present: DATA.adc },
  { name: "REx", build: rexTab, present: DATA.rex },
  { name: "Datasets", build: datasetsTab, present: DATA.datasets.length },
  { name: "Methods", build: methodsTab, present: true },
].filter((tab) => tab.present);

function openTab() {
  const open = TABS.find((tab) => tab.anchor.hash === location.hash) ?? TABS[0];
  open.element ??= document.getElementById("main").appendChild(open.build());
  for (const tab of TABS) {
    tab.anchor.setAttribute("aria-current", tab === open);
    if (tab.element) tab.element.hidden = tab !== open;
  }
}

for (const tab of TABS) tab.anchor = h("a", { href: `#${tab.name.toLowerCase()}` }, tab.name);
fill(
  document.getElementById("tabs"),
  TABS.map((tab) => tab.anchor),
);
const totals = [
  DATA.datasets.length && count(DATA.datasets.length, "dataset"),
  DATA.skipped.length && `${format(DATA.skipped.length)} skipped`,
  DATA.network && count(DATA.network.total, "edge"),
  DATA.network?.communities.length &&
    count(DATA.network.communities.length, "community", "communities"),
  DATA.rex?.comparisons.length && count(DATA.rex.comparisons.length, "comparison"),
];
fill(document.getElementById("totals"), totals.filter(Boolean).join(" · "));
addEventListener("hashchange", openTab);
openTab();
