# conda env create -f envs/environment.yaml && conda activate mixlens && snakemake --cores 8
name: mixlens
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.11
  - pip
  - pip:
      - -r requirements.txt
