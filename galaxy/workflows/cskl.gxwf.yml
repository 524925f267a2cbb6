class: GalaxyWorkflow
label: "dataome c-SKL: which datasets are alike?"
doc: >-
  Links the datasets whose genes vary together in the same way, explains each link by genes and
  pathways, and makes a library for dataome query.
license: MIT
creator:
  - class: Organization
    name: The dataome developers

inputs:
  matrices:
    type: collection
    collection_type: list
    doc: One expression matrix for each study, named after it.
  sample tables:
    type: collection
    collection_type: list
    optional: true
    doc: Needed only to filter or split samples. Each is named like its matrix.
  probe annotations:
    type: collection
    collection_type: list
    optional: true
    doc: Gene symbols for the matrices that have probes. Each is named like its matrix.
  attributes:
    type: data
    optional: true
    doc: A table with the matrices' names in a column id, and labels such as tissue and disease.
  gene sets:
    type: data
    doc: A GMT file of pathways, such as MSigDB's hallmark collection.

outputs:
  report:
    outputSource: write the report/report
  figures:
    outputSource: write the report/figures
  datasets:
    outputSource: describe/output
  pairs:
    outputSource: test the pairs/output
  shared samples:
    outputSource: find shared samples/output
  network tables:
    outputSource: build the network/tables
  network for Cytoscape:
    outputSource: build the network/cytoscape
  genes:
    outputSource: explain/genes
  pathways:
    outputSource: enrich/terms
  library:
    outputSource: build the library/library

steps:
  standardize:
    tool_id: dataome_standardize
    state:
      input:
        kind: collection
    in:
      input|matrices: matrices
      input|sample_tables: sample tables
      input|annotations: probe annotations
      input|attributes: attributes
  describe:
    tool_id: dataome_describe
    in:
      stored: standardize/standardized
      sheet: standardize/sheet
  decompose:
    tool_id: dataome_decompose
    in:
      dataset: standardize/standardized
  score the pairs:
    tool_id: dataome_cskl
    in:
      signatures: decompose/signature
  find shared samples:
    tool_id: dataome_shared_samples
    in:
      signatures: decompose/signature
  test the pairs:
    tool_id: dataome_bootstrap
    in:
      blocks: score the pairs/output
      shared: find shared samples/output
  build the network:
    tool_id: dataome_build_network
    in:
      pairs: test the pairs/output
      datasets: describe/output
  explain:
    tool_id: dataome_explain
    in:
      signatures: decompose/signature
      groups: build the network/groups
  enrich:
    tool_id: dataome_enrich
    in:
      genes: explain/genes
      background: explain/background
      gene_sets: gene sets
  build the library:
    tool_id: dataome_build_library
    in:
      signatures: decompose/signature
      pairs: test the pairs/output
      datasets: describe/output
      gene_sets: gene sets
  write the report:
    tool_id: dataome_report
    in:
      datasets: describe/output
      skipped: standardize/skipped
      cskl|network: build the network/tables
      cskl|shared_samples: find shared samples/output
      cskl|genes: explain/genes
      cskl|terms: enrich/terms
      cskl|map: enrich/map
