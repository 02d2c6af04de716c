# From the repository's root: conda env create -f environment.yml && conda activate polytopic
name: polytopic
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint workflow/constraints.txt
      - --editable .[workflow,dev]
