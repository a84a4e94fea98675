# Masses, pitch inertias, vertical rates and spacings: the China Star power car in DanielCanteroNTNU/TTB-2D.
# Other inertias, horizontal rates and the wheel radius are recalled [R] from Zhai, Wang and Cai (2009).
# Heights, lateral spacings and all that is marked [E] are estimated. Neither kind is verified.
name: Bo-Bo locomotive
note: A composite, 19.5 t an axle. A published power car's masses and vertical springs; the rest is recalled or estimated.
service_speed_km_h: 160  # [E]
wheel: S1002  # [E]
back_to_back_mm: 1360
bogie_centres_m: 11.46
bodies:
  car_body: {per: car, mass_kg: 59364, inertia_kg_m2: [130500, 1723000, 1796000], centre_m: [0, 0, 1.8]}
  frame: {per: bogie, mass_kg: 5631, inertia_kg_m2: [2202, 9487, 11233], centre_m: [0, 0, 0.65]}
  wheelset: {per: axle, mass_kg: 1844, inertia_kg_m2: [1263, 219, 1285], centre_m: [1.5, 0, 0.525]}
elements:
  primary_spring:
    {type: spring, per: wheel, between: [frame, wheelset], at_m: [1.5, 1.0, 0.525],
     stiffness_n_m: [30.8e+6, 4.878e+6, 2.4e+6], damping_n_s_m: [0, 0, 30.0e+3]}
  secondary_spring:  # lateral damping [R]
    {type: spring, per: bogie_side, between: [frame, car_body], at_m: [0, 1.1, 1.0],
     stiffness_n_m: [0.3156e+6, 0.3156e+6, 0.8858e+6], damping_n_s_m: [0, 90.0e+3, 45.0e+3]}
  yaw_damper:  # [E]
    {type: damper, per: bogie_side, between: [frame, car_body], at_m: [0, 1.35, 0.8], along: x,
     speed_m_s: [0.01, 0.1], force_kn: [8, 12], series_stiffness_n_m: 15.0e+6}
  traction_rod:  # [E]; low, so that a pull moves little load between a bogie's axles
    {type: spring, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.25],
     stiffness_n_m: [20.0e+6, 0, 0], damping_n_s_m: [50.0e+3, 0, 0]}
  lateral_stop:  # [E]
    {type: bump_stop, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.9], along: y,
     travel_mm: [25, 40, 50], force_kn: [0, 15, 80]}
drive: {coupler_height_m: 1.05, resistance_n: 1200, resistance_n_s_m: 25, resistance_n_s2_m2: 4}  # [E]
