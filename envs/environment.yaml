# conda env create -f envs/environment.yaml && conda activate mixlens && mixlens run
name: mixlens
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - --editable .. # this clone, with the pins of requirements.txt
