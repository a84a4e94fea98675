# The papers' full size.
studies:
  profile:
    kind: profile
    samples: 320
    batch_size: 40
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
          - {kind: straight, length_m: 1380}
          - {kind: transition, length_m: 670}
          - {kind: curve, length_m: 2000, radius_m: 7000, cant_mm: 150}
          - {kind: transition, length_m: 670}
          - {kind: straight, length_m: 280}
      numerics: {time_step_ms: 2}
    # Equation 1 is searched as in the paper: one pass of new wheels over exactly ground rails. The paper has no guard on
    # lost area, wheel wear or low conicity. The report adds how the crown fares in service.
    objective:
      measure: equation_1
      max_area_rise_pct: null
      max_wheel_wear_rise_pct: null
      min_conicity: 0
      limits: high_speed
      fresh_tracks: 2
    search: {method: ga, population: 100, generations: 40}
    verify: {min_rounds: 48, max_rounds: 54, exploring_share: 0.75}
    sensitivity: {base_samples_log2: 10}

  alignment:
    kind: alignment
    samples: 220
    batch_size: 11
    test_share: 0.318  # 150 to train, 70 to test
    simulation:
      rail: CHN60
      speed_km_h: 60
      traffic: [{vehicle: metro_a}]
      timetable: {trains_per_day: 40, cars_per_train: 6, years: 10}  # 56.064 Mt
      contact: {model: kik_piotrowski, friction: 0.35}
      wheel_ages: new
      least_steps: 28  # steps: {tonnage_t: 140160} is the paper's fixed step
      whole_life: false
    objective: {deflection_deg: 30, radius_m: [300, 800]}
    surrogate:
      models: [linear, gaussian_process, process_per_part, ann, pso_ann]
      hidden_sizes: [4, 5, 6, 7, 8, 9, 10, 11, 12, 13]  # the paper's equation 9
      criterion: mape_pct
      seeds: 10
      learning_curve: true
    search: {method: pso}
    verify: {tolerance_pct: 2, max_rounds: 6}

  suspension:
    kind: suspension
    samples: 1000
    batch_size: 250
    simulation:
      vehicle: c80
      rail: CHN60
      speed_km_h: 80
      gross_mass_t: 99.6
      numerics: {time_step_ms: 2}
      track:
        support: ballasted
        irregularity: {spectrum: fra_5, seed: 1, min_wavelength_m: 1.524, max_wavelength_m: 60}
        sections: [{kind: straight, length_m: 725}]
    objective: {synthetic: {duration_s: 1800}, uncertainty: {wheel_age: [0, 0]}}  # new wheels
    surrogate: {models: [linear, gaussian_process, rbf], centres: [25, 50, 100, 200, 300, 400, 500]}
    verify: {tolerance_pct: 3, max_rounds: 6}
