class: GalaxyWorkflow
label: "dataome ADC: which genes keep their partners?"
doc: >-
  Finds, for each pair of datasets, the genes that are co-expressed with the same partners in
  both, and the pathways among them.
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
  interactions:
    type: data
    optional: true
    doc: A table of interacting genes, from STRING or GeneMANIA, to find hub genes in.

outputs:
  report:
    outputSource: write the report/report
  figures:
    outputSource: write the report/figures
  datasets:
    outputSource: describe/output
  ADC tables:
    outputSource: summarise/tables
  genes:
    outputSource: summarise/genes
  pathways:
    outputSource: enrich/terms
  common pathways:
    outputSource: enrich the common genes/terms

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
  correlate:
    tool_id: dataome_correlate
    in:
      dataset: standardize/standardized
  choose the pairs:
    tool_id: dataome_adc_pairs
    in:
      correlations: correlate/correlations
  compare:
    tool_id: dataome_adc_block
    in:
      correlations: correlate/correlations
      pairs: choose the pairs/pairs
  summarise:
    tool_id: dataome_adc_summary
    in:
      pair_tables: compare/tables
      pairs: choose the pairs/pairs
      interactions: interactions
  enrich:
    tool_id: dataome_enrich
    in:
      genes: summarise/genes
      background: summarise/background
      gene_sets: gene sets
  enrich the common genes:
    tool_id: dataome_enrich
    in:
      genes: summarise/common_genes
      gene_sets: gene sets
  write the report:
    tool_id: dataome_report
    in:
      datasets: describe/output
      skipped: standardize/skipped
      adc|tables: summarise/tables
      adc|terms: enrich/terms
      adc|map: enrich/map
      adc|common_terms: enrich the common genes/terms
