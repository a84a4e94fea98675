# A metro car in one R400 curve to the right, so the left rail is the outer one.
vehicle: metro_a
rail: CHN60
speed_km_h: 60
contact: {friction: 0.35}
track:
  support: metro_slab
  irregularity: {spectrum: fra_5, seed: 1}
  sections:
    - {kind: straight, length_m: 10}
    - {kind: transition, length_m: 50}
    - {kind: curve, length_m: 120, radius_m: 400, cant_mm: 90}
    - {kind: transition, length_m: 50}
    - {kind: straight, length_m: 10}
