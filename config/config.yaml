# The default studies, sized to run in minutes. config/README.md explains every key.
studies:
  profile:
    kind: profile
    samples: 48
    batch_size: 24
    simulation:
      rail: 60N
      speed_km_h: 300
      traffic:
        - {vehicle: crh380a, share: 1}  # LMA wheels
        - {vehicle: crh380b, share: 1}  # S1002
        - {vehicle: crh5, share: 1}     # XP55
      track:
        support: high_speed_slab
        irregularity: {spectrum: chinese_ballastless, seed: 1}
        sections:
          - {kind: straight, length_m: 960}
          - {kind: transition, length_m: 410}
          - {kind: curve, length_m: 1130, radius_m: 7000, cant_mm: 150}
      interval_mt: 40
      numerics: {time_step_ms: 2}
    objective: {measure: peak_wear, limits: high_speed}
    surrogate: {hidden_sizes: [3, 6]}
    search: {method: ga, population: 60, generations: 40}
    verify: {min_rounds: 9, max_rounds: 9}
    sensitivity: {base_samples_log2: 9}

  alignment:
    kind: alignment
    samples: 36
    batch_size: 12
    test_share: 0.25
    simulation:
      rail: CHN60
      speed_km_h: 60
      traffic: [{vehicle: metro_a}]
      timetable: {trains_per_day: 40, cars_per_train: 6, years: 10}
      whole_life: false  # the samples stop after those years; railwear predict simulates each curve's life itself
    objective: {deflection_deg: 30, radius_m: [300, 800], fresh_tracks: 2}
    surrogate:
      models: [linear, gaussian_process, process_per_part, ann, pso_ann]
      hidden_sizes: [4]
      criterion: mape_pct
      folds: 4
    search: {method: pso, population: 30, generations: 40}
    verify: {tolerance_pct: 5, max_rounds: 2}
    check_ranking: false  # true also simulates each variable's extremes

  suspension:
    kind: suspension
    samples: 64
    batch_size: 32
    simulation:  # the conditions of the record
      vehicle: c80
      rail: CHN60
      speed_km_h: 80
      gross_mass_t: 99.6
      numerics: {time_step_ms: 2}
      track:
        support: ballasted
        irregularity: {spectrum: fra_5, seed: 1, min_wavelength_m: 1.524, max_wavelength_m: 60}
        sections: [{kind: straight, length_m: 725}]
    objective: {runs: 512}  # with no `record`, a synthetic one is used, whose true conditions differ from those above
    verify: {tolerance_pct: 3, max_rounds: 4}
