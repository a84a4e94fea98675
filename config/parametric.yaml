# Wear and fatigue of a metro curve against four numbers of its vehicle and track. See docs/parametric.md.
# Run it with: railwear run --configfile config/parametric.yaml
studies:
  parametric:
    kind: parametric
    samples: 48
    simulation:
      case: cases/metro_curve.yaml
      overrides: {numerics.time_step_ms: 2}
      parameters:
        # The axle boxes' longitudinal springs are what holds a wheelset against yaw.
        yaw_stiffness: {sets: vehicle.elements.primary_spring.stiffness_n_m.x, range: [1.0e+6, 2.0e+7], logarithmic: true}
        gauge: {sets: track.gauge_mm, range: [1433, 1445]}
        rail_inclination: {sets: track.rail_inclination, range: [1/60, 1/20]}
        friction: {sets: contact.friction, range: [0.25, 0.5]}
      no_hunting: true
      hunting_speed_km_h: 132  # the same bogie is to serve at 120 km/h
    objective:
      measure: rail_wear_mm2
      constraints:
        fatigue_damage: {at_most_times_present: 1}
    surrogate: {models: [linear, gaussian_process]}
    verify: {tolerance_pct: 1, max_rounds: 12}
