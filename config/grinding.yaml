# Grinding a greased main-line curve of R1000 under mixed traffic; see docs/grinding.md. Run it with
#   snakemake --cores 2 --configfile config/grinding.yaml -- grinding
# Nothing here is measured: the rails start new, and the wheels are worn by simulation.
studies:
  grinding:
    kind: grinding
    samples: 12
    batch_size: 6
    simulation:
      rail: 60E1
      rail_grade: R260
      lubrication: {outer: grease}
      speed_km_h: 130
      trains:
        - {name: regional, consist: [{vehicle: regional_emu, count: 4}], mt_per_year: 8}
        - {name: freight, consist: [{vehicle: y25_laden, count: 20}], mt_per_year: 12, speed_km_h: 90}
      track:
        support: ballasted
        irregularity: {spectrum: fra_6, seed: 1}
        sections: [{kind: curve, length_m: 30, radius_m: 1000, cant_mm: 110}]  # to the right: the left rail is high
      grinding:
        interval_mt: [35, 100]
        right: {interval_mt: [40, 320]}  # the low rail cracks far less
      limits: {preset: main_line}
      cracks: {limit_mm: 3}  # this line's rule: a deeper head check ends the rail's life
    objective: {baseline_intervals: 3, front_designs: 1, finalists: 2, fresh_tracks: 3}
    surrogate: {models: [linear, gaussian_process]}
    search: {population: 40, generations: 40}
    verify: {min_rounds: 3, max_rounds: 3, tolerance_pct: 5}
    sensitivity: {base_samples_log2: 10}
