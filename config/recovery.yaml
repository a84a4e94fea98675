# Ten synthetic records, each with its own hidden parameters and with every condition misdeclared.
# The fit is the default study's, and all share its runs. The surrogates, which it does not use, are kept small.
studies:
  hidden_1: &study
    kind: suspension
    samples: 16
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
    surrogate: {models: [linear], folds: 2}
    search: {method: pso, population: 12, generations: 5}
    verify: {max_rounds: 1}
    sensitivity: {base_samples_log2: 6}
    objective: {synthetic: {seed: 21}}
  hidden_2: {<<: *study, objective: {synthetic: {seed: 22}}}
  hidden_3: {<<: *study, objective: {synthetic: {seed: 23}}}
  hidden_4: {<<: *study, objective: {synthetic: {seed: 24}}}
  hidden_5: {<<: *study, objective: {synthetic: {seed: 25}}}
  hidden_6: {<<: *study, objective: {synthetic: {seed: 26}}}
  hidden_7: {<<: *study, objective: {synthetic: {seed: 27}}}
  hidden_8: {<<: *study, objective: {synthetic: {seed: 28}}}
  hidden_9: {<<: *study, objective: {synthetic: {seed: 29}}}
  hidden_10: {<<: *study, objective: {synthetic: {seed: 30}}}
