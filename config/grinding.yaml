# Grinding targets and an interval for a metro curve of R400; see docs/grinding.md. Run it with
#   snakemake --cores 2 --configfile config/grinding.yaml -- grinding
# Nothing here is measured: the rails and the worn wheels are worn by simulation.
studies:
  grinding:
    kind: grinding
    samples: 32
    batch_size: 16
    simulation:
      rail: CHN60
      speed_km_h: 60
      traffic:
        - {vehicle: metro_a, share: 1}
        - {vehicle: metro_a, share: 2, wheel_wear: {depth_mm: 1}, axle_load_t: 14, speed_km_h: 65, reverse: true}
      track:
        support: metro_slab
        irregularity: {spectrum: fra_5, seed: 1}
        sections: [{kind: curve, length_m: 40, radius_m: 400, cant_mm: 90}]  # to the right: the left rail is high
      grinding:
        worn_for_mt: 50  # or give each rail `measured: FILE` and its wear
        left: {tilt_mrad: [0, 90], relief_mm: [-1.5, 1.5]}  # both tilts help the wheelsets to steer
        right: {tilt_mrad: [-60, 0]}
        interval_mt: [40, 320]
      numerics: {time_step_ms: 2}
    objective: {baseline_intervals: 4, front_designs: 5, finalists: 2}
    surrogate: {models: [linear, gaussian_process]}
    search: {population: 40, generations: 40}
    verify: {min_rounds: 4, max_rounds: 4, tolerance_pct: 5}
    sensitivity: {base_samples_log2: 10}
