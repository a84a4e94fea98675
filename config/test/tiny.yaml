# Every stage of every kind at the smallest size that runs. Its results mean nothing.
studies:
  profile:
    kind: profile
    samples: 12
    batch_size: 6
    simulation:
      rail: 60N
      speed_km_h: 300
      traffic: [{vehicle: crh380a}]
      track:
        irregularity: {spectrum: chinese_ballastless}
        sections: [{kind: straight, length_m: 200}]
      wheel_ages: new
      interval_mt: 5
      least_steps: 2
      scatter: {zone_m: 20}
      numerics: {time_step_ms: 2}
    objective: {fresh_tracks: 1}
    surrogate: {folds: 2, hidden_sizes: [2]}
    search: {population: 12, generations: 5}
    verify: {max_rounds: 2}
    sensitivity: {base_samples_log2: 6}

  alignment:
    kind: alignment
    samples: 10
    batch_size: 5
    simulation:
      timetable: {mt_per_year: 0.05, years: 20}
      wheel_ages: new
      whole_life: false
      least_steps: 1
      longest_circle_m: 30
      ranges: {max_transition_m: 60}
    check_ranking: true
    surrogate: {models: [process_per_part, pso_ann], folds: 2, hidden_sizes: [2], seeds: 2, learning_curve: true}
    search: {population: 12, generations: 5}
    verify: {max_rounds: 2}
    sensitivity: {base_samples_log2: 6}

  suspension:
    kind: suspension
    samples: 12
    batch_size: 12
    simulation:
      vehicle: c80
      rail: CHN60
      speed_km_h: 80
      gross_mass_t: 99.6
      numerics: {time_step_ms: 2}
      track:
        support: ballasted
        irregularity: {spectrum: fra_5}
        sections: [{kind: straight, length_m: 450}]
    objective: {synthetic: {duration_s: 35}, uncertainty: {wheel_age: [0, 0]}, runs: 32}
    surrogate: {models: [linear, rbf], folds: 2, centres: [3]}
    search: {method: pso, population: 12, generations: 5}
    verify: {max_rounds: 1}
    sensitivity: {base_samples_log2: 6}

  grinding:
    kind: grinding
    samples: 8
    batch_size: 4
    simulation:
      rail: CHN60
      speed_km_h: 60
      traffic: [{vehicle: metro_a}]
      wheel_ages: new
      track:
        support: metro_slab
        irregularity: {spectrum: fra_5}
        sections: [{kind: curve, length_m: 20, radius_m: 400, cant_mm: 90}]
      grinding:
        worn_for_mt: 1
        left: {tilt_mrad: [0, 5], relief_mm: [0, 0.2]}
        right: {tilt_mrad: [-5, 0], relief_mm: [0, 0.2]}
        interval_mt: [1, 3]
      limits: {side_mm: 0.8, vertical_mm: 0.8}
      steps: {depth_mm: 0.5}
    objective: {baseline_intervals: 2, front_designs: 1, finalists: 1, fresh_tracks: 2, vary_assumptions: false}
    test_share: 0.25
    surrogate: {models: [linear], folds: 2}
    search: {population: 12, generations: 5}
    verify: {max_rounds: 1}
    sensitivity: {base_samples_log2: 6}

  parametric:
    kind: parametric
    samples: 8
    simulation:
      case:
        vehicle: metro_a
        rail: CHN60
        speed_km_h: 60
        wheel_ages: new
        numerics: {time_step_ms: 2}
        track:
          irregularity: {spectrum: fra_5}
          sections: [{kind: curve, length_m: 30, radius_m: 400, cant_mm: 90}]
      parameters:
        friction: {sets: contact.friction, range: [0.15, 0.5]}
        yaw_stiffness: {sets: vehicle.elements.primary_spring.stiffness_n_m.x, range: [3.0e+6, 2.0e+7]}
      no_hunting: true
    objective: {measure: rail_wear_mm2, constraints: {fatigue_damage: {at_most_times_present: 2}}, fresh_tracks: 2}
    surrogate: {models: [linear], folds: 2}
    search: {population: 12, generations: 5}
    verify: {max_rounds: 2}
    sensitivity: {base_samples_log2: 6}

  line:
    kind: line
    samples: 3
    check_curves: 1
    law_histories: 1
    simulation:
      route: tiny_route.csv
      year: 2027
      wheel_ages: new
      timetable: {mt_per_year: 20, years: 1}
      limits: {total_mm: 2, vertical_mm: 1.5, side_mm: 2}
      least_steps: 4
      steps: {depth_mm: 0.5}
      options: {lubrication: [grease], best_cant: false, grinding: []}
