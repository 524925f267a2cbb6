- doc: Studies of one tissue are linked
  job:
    matrices:
      class: Collection
      collection_type: list
      elements:
        - {class: File, identifier: Armstrong2002_filtered, path: ../test-data/Armstrong2002_filtered.tsv}
        - {class: File, identifier: Chiaretti2004_ALL, path: ../test-data/Chiaretti2004_ALL.tsv}
        - {class: File, identifier: Golub1999_train, path: ../test-data/Golub1999_train.tsv}
        - {class: File, identifier: Dyrskjot2004_bladder, path: ../test-data/Dyrskjot2004_bladder.tsv}
        - {class: File, identifier: GSE59635, path: ../test-data/GSE59635.tsv}
        - {class: File, identifier: GSE59654, path: ../test-data/GSE59654.tsv}
        - {class: File, identifier: GSE1992, path: ../test-data/GSE1992.tsv}
        - {class: File, identifier: GSE3143, path: ../test-data/GSE3143.tsv}
        - {class: File, identifier: GSE4335, path: ../test-data/GSE4335.tsv}
    attributes: {class: File, path: ../test-data/attributes.tsv}
    gene sets: {class: File, path: ../test-data/hallmark.gmt}
  outputs:
    pairs:
      asserts:
        - {that: has_n_lines, n: 37}
    genes:
      asserts:
        - {that: has_line_matching, expression: 'edge GSE59635 ~ GSE59654\tMX1\t.*'}
    pathways:
      asserts:
        - {that: has_text, text: "HALLMARK_INTERFERON_GAMMA_RESPONSE"}
    report:
      asserts:
        - {that: has_text, text: "edge GSE59635 ~ GSE59654"}
        - {that: has_text, text: "breast cancer"}
