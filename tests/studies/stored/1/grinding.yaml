studies:
  grinding:
    kind: profile
    simulation:
      contact: {model: kik_piotrowski, friction: 0.35, sliding_friction_ratio: 1.0, friction_decay_s_m: 0.55, strips: 16,
        cells: 12, scan_step_mm: 0.16}
      wear:
        law: jendel
        energy_coefficient: 0.0005
        chart: {mild: 0.0005, severe: 0.0035, oxidative: 0.0005, seizure: 0.035, severe_from_m_s: 0.2, severe_to_m_s: 0.7,
          seizure_share: 0.8}
        scale: 0.06
        rail_hardness_gpa: 2.94
        wheel_hardness_gpa: 2.94
        calibration: null
      numerics: {time_step_ms: 2.0, sample_interval_ms: 2.0}
      rail: CHN60
      speed_km_h: 60.0
      traffic:
      - {vehicle: metro_a, axle_load_t: null, wheel: null, wheel_wear: null, speed_km_h: null, reverse: false, friction: null,
        share: 1.0}
      - vehicle: metro_a
        axle_load_t: 14.0
        wheel: null
        wheel_wear: {depth_mm: 1.0, curve_share: 0.1, radius_m: null}
        speed_km_h: 65.0
        reverse: true
        friction: null
        share: 2.0
      track:
        route: null
        sections:
        - {kind: curve, length_m: 40.0, radius_m: 400.0, turn: right, cant_mm: 90.0, gradient_permille: null, end_gradient_permille: null,
          shape: linear}
        repeat: 1
        vertical_radius_m: 10000.0
        gauge_mm: 1435.0
        gauge_depth_mm: 16.0
        rail_inclination: 0.025
        support: metro_slab
        irregularity: {spectrum: fra_5, seed: 1, min_wavelength_m: null, max_wavelength_m: null, scale: 1.0, random_amplitudes: false}
      grinding:
        left:
          measured: null
          vertical_wear_mm: 0.0
          side_wear_mm: 0.0
          lubrication: {top_friction: null, gauge_face_friction: 0.15}
          relief_mm: [-1.5, 1.5]
          tilt_mrad: [0.0, 90.0]
        right:
          measured: null
          vertical_wear_mm: 0.0
          side_wear_mm: 0.0
          lubrication: {top_friction: null, gauge_face_friction: null}
          relief_mm: [-0.5, 1.5]
          tilt_mrad: [-60.0, 0.0]
        worn_for_mt: 50.0
        zone: {gauge_deg: 60.0, field_deg: 15.0, reach_mm: 15.0}
        least_depth_mm: 0.1
        interval_mt: [40.0, 320.0]
      fatigue: {threshold_n: 15.0, peak_n: 65.0, worn_away_n: 175.0, peak_damage: 1.0e-05, shear_yield_mpa: 300.0}
      cracks: {growth_mm: 0.2, layer_mm: 0.2, limit_mm: 3.0}
      limits: {total_mm: 14.0, vertical_mm: 9.0, side_mm: 14.0}
      steps: {depth_mm: 0.1, tonnage_t: null, smoothing_mm: 2.0}
    objective:
      max_conicity: 0.4
      max_crack_share: 0.45
      safety: {y_over_q: 0.8, unloading: 0.8, axle_force_kn: null, body_acceleration_m_s2: 2.5}
      baseline_intervals: 4
      front_designs: 5
      finalists: 2
      tolerances_mm: [0.15, 0.25]
      fresh_tracks: 1
      vary_assumptions: true
    seed: 1
    samples: 32
    batch_size: 16
    max_failed_share: 0.1
    test_share: 0.2
    surrogate:
      models: [linear, gaussian_process]
      hidden_sizes: [3, 6, 10, 15]
      centres: [10, 20, 40]
      folds: 5
      criterion: rmse
      seeds: 1
      learning_curve: false
    search: {method: ga, population: 40, generations: 40}
    verify: {tolerance_pct: 5.0, min_rounds: 4, max_rounds: 4}
    sensitivity: {base_samples_log2: 10}
