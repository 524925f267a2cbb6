class: GalaxyWorkflow
label: "dataome REx: where did the same things change?"
doc: >-
  Finds the comparisons in each study, retrieves for each the comparisons of other studies in
  which the same pathways and genes changed, and makes a library for dataome query.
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
    doc: The design of each study, with a row for each sample. Each is named like its matrix.
    optional: true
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
  retrievals:
    outputSource: retrieve/retrievals
  REx tables:
    outputSource: retrieve/tables
  model:
    outputSource: retrieve/model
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
  find the comparisons:
    tool_id: dataome_contrasts
    in:
      dataset: standardize/standardized
  encode:
    tool_id: dataome_gsea
    state:
      encode: true
    in:
      rankings: find the comparisons/contrasts
      gene_sets: gene sets
  retrieve:
    tool_id: dataome_rex
    in:
      encodings: encode/encoding
      gene_sets: gene sets
  build the library:
    tool_id: dataome_build_library
    in:
      model: retrieve/model
      datasets: describe/output
      gene_sets: gene sets
  write the report:
    tool_id: dataome_report
    in:
      datasets: describe/output
      skipped: standardize/skipped
      rex|tables: retrieve/tables
      rex|retrievals: retrieve/retrievals
