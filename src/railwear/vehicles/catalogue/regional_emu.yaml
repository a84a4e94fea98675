# Masses, inertias, spring and damper rates and spacings: Shock and Vibration 2019, article 2015465, table 1.
# Its rates are taken to be for one axle box or one side. Heights, lateral spacings and all that is marked [E] are
# estimated: unverified.
name: Regional EMU
note: A composite, 12.6 t an axle. A published EMU car's masses and springs, with estimated heights, yaw dampers and wheel.
service_speed_km_h: 160  # [E]
wheel: S1002  # [E]
back_to_back_mm: 1360
bogie_centres_m: 17.5
bodies:
  car_body: {per: car, mass_kg: 34500, inertia_kg_m2: [124304, 1560400, 1521000], centre_m: [0, 0, 1.65]}
  frame: {per: bogie, mass_kg: 3500, inertia_kg_m2: [2522, 1722, 3100], centre_m: [0, 0, 0.55]}
  wheelset: {per: axle, mass_kg: 2200, inertia_kg_m2: [730, 84, 990], centre_m: [1.25, 0, 0.43]}
elements:
  primary_spring:
    {type: spring, per: wheel, between: [frame, wheelset], at_m: [1.25, 1.0, 0.43],
     stiffness_n_m: [11.68e+6, 7.4e+6, 1.173e+6], damping_n_s_m: [0, 0, 19.6e+3]}
  air_spring:
    {type: spring, per: bogie_side, between: [frame, car_body], at_m: [0, 1.0, 0.85],
     stiffness_n_m: [0.179e+6, 0.179e+6, 0.61e+6], damping_n_s_m: [0, 54.8e+3, 9.8e+3]}
  yaw_damper:  # [E]
    {type: damper, per: bogie_side, between: [frame, car_body], at_m: [0, 1.3, 0.55], along: x,
     speed_m_s: [0.02, 0.2], force_kn: [6, 10], series_stiffness_n_m: 10.0e+6}
  traction_rod:  # [E]
    {type: spring, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.45], stiffness_n_m: [6.0e+6, 0, 0]}
  anti_roll_bar:  # [E]
    {type: spring, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.85], stiffness_nm_rad: [1.0e+6, 0, 0]}
  lateral_stop:  # [E]
    {type: bump_stop, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.7], along: y,
     travel_mm: [20, 30, 40, 45], force_kn: [0, 5, 20, 50]}
drive: {resistance_n: 600, resistance_n_s_m: 12, resistance_n_s2_m2: 1.5}  # [E], one car's share of a train
