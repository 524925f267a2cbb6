# The environment of `-profile conda`. By hand, from this folder: conda env create -f environment.yml
name: dataome
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - .
