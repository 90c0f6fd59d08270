# Settings up here apply to every study, and a study may override any of them.
# docs/configuration.md lists them all.
seed: 0
figures: {formats: [png], dpi: 300} # add pdf or svg to get every figure in that format too

studies:
  # Simulated tables. `mixlens run` builds these, and needs no network.
  uhpc_demo:
    title: UHPC in tension (simulated)
    recipe: uhpc
    data: data/uhpc_demo.csv
    simulated: true
    target_name: Tensile strength
    liquid_sources: [Simulated lab 04]
    new_lab: {draws: 2}

  ash_demo:
    title: Concrete with biomass ashes (simulated)
    recipe: scm
    data: data/ash_demo.csv
    simulated: true
    new_lab: {draws: 2}

  concrete_demo:
    title: Ordinary concrete (simulated)
    recipe: concrete
    data: data/concrete_demo.csv
    simulated: true
    new_lab: {draws: 2}

  # Public compilations, which belong to others. `mixlens run literature` builds these.
  uhpc_tensile: &malik
    title: UHPC in direct tension
    recipe: uhpc
    literature: true
    credit: &malik_credit Malik, Lee, Mohotti and Mo (2025), DOI 10.17632/czb7ww5pkz.2, reported as CC BY 4.0
    data: data/downloads/uhpc_malik_2025.xlsx
    downloads: &malik_file
      uhpc_malik_2025.xlsx:
        url: https://raw.githubusercontent.com/manvithadobbala-gif/AI-Assisted-UHPC-Mix-Design-System/16dd7f1a520cd18c61f3131fb04328ebf7a1e0b1/data/UHPC%20Dataset%20%28Version-2%29.xlsx
        sha256: f57897ecfa4560a3b51ee5880fdfadf30df20c1ea121d91b756131ed404e0ae4
    target_name: Direct tensile strength
    sheet: UHPC Dataset
    header_rows: [1, 2, 3]
    strict_repeats: true # rows that agree in all of the paper's columns count once
    liquid_sources: [Ref-23-Research, Ref-153-Research]
    columns: &malik_columns # $B is column B, and a list is summed
      source: $CN
      mix: $A
      cement: $B
      water: $AK
      superplasticizer: $AM
      sand: $V
      silica_fume: $E
      fly_ash: $F
      rice_husk_ash: $K
      metakaolin: $L
      glass_powder: $J
      slag: [$M, $N]
      limestone_powder: $H
      quartz_powder: $I
      silica_powder: $T
      fiber_type: $Y
      fiber_kg_m3: $Z
      fiber_length_mm: $AA
      fiber_diameter_mm: $AB
      second_fiber: $AE
      cement_grade_mpa: $D
      curing: $AN
      curing_temperature_c: $AO
      specimen: null # the workbook states none for tension
      strength_mpa: $BJ
    spellings: &malik_spellings
      curing:
        standard: [standard curing, normal curing, standard normal curing, stnadrad curing, standard water curing, water curing, moist curing]
        air: [air cured, air dry curing]
        steam: [steam curing, steam cured, steam hot curing, steam-cured samples, steam curing at 90 oC, steam curing at 150 oC]
        hot water: [hot water curing, warm bath curing, warm water curing]
        heat: [heat curing, hot curing, hot curing (HC), heat treated, hot air curing, heat or oven curing, curing at 90 oC]
        autoclave: [autoclave curing]

  uhpc_flexural:
    <<: *malik
    title: UHPC in bending
    target_name: Peak flexural strength
    columns: {<<: *malik_columns, specimen: $BN, strength_mpa: $BR}

  ash:
    title: Concrete with one of seven biomass ashes
    recipe: scm
    literature: true
    credit: Compilation of seven biomass ashes in the GitHub repository ReaSetilo/Concrete-property-prediction, which states no compiler or licence
    data: data/downloads/ash_seven_types.xlsx
    downloads:
      ash_seven_types.xlsx:
        url: https://raw.githubusercontent.com/ReaSetilo/Concrete-property-prediction/50990d1a9ffcac8d5797b0eb5122134162a847e6/REVISED_DATASET.xlsx
        sha256: 00b89f9b05d226e4969d47abe01bcef6f274e10d4e3f351b56f0e258a53c1e02
    importer: ash_seven_types
    exclude:
      - rows: ["POFA:11-186", "POFA:208-443", "RHA:2-437", "SCBA:2-501", "GSA:2-468", "WSA:2-416", "BLA:2-419"]
        reason: strength often falls with age, and nearly all rows follow one dosage grid
      - {rows: "POFA:444-515", reason: three series with one water value}
      - {rows: ["RHA:438-449", "WSA:417-433"], reason: entered twice}
      - {rows: "RHA:662-853", reason: pooled from unnamed sources}
      - {rows: "GSA:469-483", reason: two ashes in one mix}
      - {rows: "CCA:133-146", reason: geopolymer}

  scm:
    title: Concrete with fly ash, slag or another SCM
    recipe: scm
    literature: true
    credit: Xie et al. (2020), "A unified model for predicting the compressive strength of recycled aggregate concrete containing supplementary cementitious materials", Journal of Cleaner Production, in the CSV version of the GitHub repository kevinharperr/concrete-mix-database, which states no licence
    data: [data/downloads/scm_xie_2020_mixes.csv, data/downloads/scm_xie_2020_binders.csv]
    downloads:
      scm_xie_2020_mixes.csv:
        url: https://raw.githubusercontent.com/kevinharperr/concrete-mix-database/09c3167493b897be7470151ca59ffd7a06be3432/etl/ds6.csv
        sha256: 7474b3674162d4fbabe706dc3ca106bc154b2a56ff74326985cb45d13eae1f6c
      scm_xie_2020_binders.csv:
        url: https://raw.githubusercontent.com/kevinharperr/concrete-mix-database/09c3167493b897be7470151ca59ffd7a06be3432/etl/ds6_properties.csv
        sha256: ff5c5c17c5e098ce1c523bd3d5a33c1035b4bb8a869fdd5c3e6456c361c2fd78
    importer: xie_2020
    exclude:
      - {sources: Study 12, reason: its controls are of another grade}
      - rows: [30-31, 34-37, 42-45, 96-98, 107]
        reason: ash is added on top of the cement (binder over 25% above the control's)

  uhpc_mixes:
    title: UHPC, from the whole mix
    recipe: concrete
    literature: true
    credit: *malik_credit
    data: data/downloads/uhpc_malik_2025.xlsx
    downloads: *malik_file
    sheet: UHPC Dataset
    header_rows: [1, 2, 3]
    missing: [EN 196-1, "`"] # stray texts among the numbers
    spellings: *malik_spellings
    columns:
      source: $CN
      mix: $A
      cement: $B
      water: $AK
      superplasticizer: $AM
      sand: $V
      silica_fume: $E
      fly_ash: $F
      limestone_powder: $H
      quartz_powder: $I
      glass_powder: $J
      rice_husk_ash: $K
      metakaolin: $L
      slag: [$M, $N]
      nano_silica: $S
      other_filler: [$P, $Q, $R, $T] # with the nano-powders that do not react
      fiber_type: $Y
      fiber_kg_m3: $Z
      fiber_length_mm: $AA
      fiber_diameter_mm: $AB
      second_fiber: $AE
      second_fiber_kg_m3: $AF
      second_fiber_length_mm: $AG
      second_fiber_diameter_mm: $AH
      cement_grade_mpa: $D
      curing: $AN
      curing_temperature_c: $AO
      specimen: $AU
      flexural_specimen: $BN
      compressive_1d_mpa: $AW
      compressive_3d_mpa: $AX
      compressive_7d_mpa: $AY
      compressive_14d_mpa: $AZ
      compressive_21d_mpa: $BA
      compressive_28d_mpa: $BB
      compressive_56d_mpa: $BC
      compressive_90d_mpa: $BD
      flexural_mpa: $BR
      tensile_mpa: $BJ
      splitting_mpa: $BH
      flow_mm: $AT
      slump_mm: null # 29 results, too few to set beside the others

  boxcrete:
    title: Mortar and concrete with fly ash and slag, from one lab
    recipe: concrete
    literature: true
    credit: BOxCrete data of Meta, in the GitHub repository facebookresearch/SustainableConcrete, MIT licence
    data: data/downloads/boxcrete.csv
    downloads:
      boxcrete.csv:
        url: https://raw.githubusercontent.com/facebookresearch/SustainableConcrete/766127666a1bcb55efcfa4e0f63719009a32db93/data/boxcrete_data.csv
        sha256: a0b16dfe064068e6d13195805d942a86e8999a7e5ef715b3be8230b1228f8770
    columns:
      source: null
      superplasticizer: HRWR (kg/m3)
      curing_temperature_c: Temp (C)
      age_days: Time
      compressive_mpa: Strength (Mean)
      material_set: [Mortar or Concrete, Material Source]
    given_in: {compressive_mpa: psi}
    extra_inputs: [material_set]
    categorical: [material_set]
    exclude:
      - {rows: [126-129, 234-241, 471-520], reason: not in the authors' benchmark; some hold a clay that no column shows}

  recycled:
    title: Ordinary and recycled-aggregate concrete
    recipe: concrete
    literature: true
    credit: Phoeuk and Kwon (2023), in the CSV version of the GitHub repository kevinharperr/concrete-mix-database, which states no licence
    data: data/downloads/recycled_phoeuk_2023.csv
    downloads:
      recycled_phoeuk_2023.csv:
        url: https://raw.githubusercontent.com/kevinharperr/concrete-mix-database/09c3167493b897be7470151ca59ffd7a06be3432/etl/ds3.csv
        sha256: 37ae405614da4c8caf3f6fdb37eb4955253159c790e40dc6634b12a1cd420131
    columns:
      source: [ref., year]
      mix: mix_mark
      sand: NFA,sand (kg/m3)
      compressive_mpa: CS fck (mpa)
