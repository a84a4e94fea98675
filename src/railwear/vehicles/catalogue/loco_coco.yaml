# No data on a Co-Co locomotive were found. Every value is an estimate [E], scaled from loco_bobo: unverified.
name: Co-Co locomotive
note: A stand-in, 21 t an axle on three-axle bogies. Every value is estimated.
service_speed_km_h: 120
wheel: S1002
back_to_back_mm: 1360
bogie_centres_m: 12.0
axles_per_bogie: 3
bodies:
  car_body: {per: car, mass_kg: 88000, inertia_kg_m2: [170000, 2900000, 2900000], centre_m: [0, 0, 1.9]}
  frame: {per: bogie, mass_kg: 10000, inertia_kg_m2: [5000, 22000, 26000], centre_m: [0, 0, 0.7]}
  # With its share of an axle-hung motor.
  wheelset: {per: axle, mass_kg: 3000, inertia_kg_m2: [1700, 350, 1700], centre_m: [1.95, 0, 0.55]}
elements:
  primary_spring:
    {type: spring, per: wheel, between: [frame, wheelset], at_m: [1.95, 1.0, 0.55],
     stiffness_n_m: [25.0e+6, 0.4e+6, 1.8e+6], damping_n_s_m: [20.0e+3, 5.0e+3, 30.0e+3]}
  end_axle_guide:
    {type: spring, per: wheel, on_axles: end, between: [frame, wheelset], at_m: [1.95, 1.0, 0.55],
     stiffness_n_m: [0, 4.5e+6, 0]}
  middle_axle_stop:  # the middle axle floats sideways, so that the long bogie fits a curve
    {type: bump_stop, per: axle, on_axles: middle, between: [frame, wheelset], at_m: [1.95, 0, 0.55], along: y,
     travel_mm: [15, 20], force_kn: [0, 50]}
  secondary_spring:
    {type: spring, per: bogie_side, between: [frame, car_body], at_m: [0, 1.1, 1.1],
     stiffness_n_m: [0.35e+6, 0.35e+6, 2.0e+6], damping_n_s_m: [0, 70.0e+3, 80.0e+3]}
  yaw_damper:
    {type: damper, per: bogie_side, between: [frame, car_body], at_m: [0, 1.35, 0.9], along: x,
     speed_m_s: [0.01, 0.1], force_kn: [8, 12], series_stiffness_n_m: 15.0e+6}
  traction_rod:
    {type: spring, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.3],
     stiffness_n_m: [30.0e+6, 0, 0], damping_n_s_m: [80.0e+3, 0, 0]}
  lateral_stop:
    {type: bump_stop, per: bogie, between: [frame, car_body], at_m: [0, 0, 1.0], along: y,
     travel_mm: [25, 40, 50], force_kn: [0, 20, 120]}
drive: {coupler_height_m: 1.05, resistance_n: 1900, resistance_n_s_m: 35, resistance_n_s2_m2: 4.5}
