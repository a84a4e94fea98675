# Values: Iwnicki (1998), second-hand from wangjianbin123/OpenVSD and zzh158shallow-tech/JBG_SDITT.
# Damper series springs, damper positions and the traction rod are recalled [R]: unverified.
name: Manchester benchmark vehicle 1
note: The benchmark's passenger coach, kept for validation. Some values are recalled.
service_speed_km_h: 160
wheel: S1002
back_to_back_mm: 1360
bogie_centres_m: 19.0
bodies:
  car_body: {per: car, mass_kg: 32000, inertia_kg_m2: [56800, 1970000, 1970000], centre_m: [0, 0, 1.8]}
  frame: {per: bogie, mass_kg: 2615, inertia_kg_m2: [1722, 1476, 3067], centre_m: [0, 0, 0.6]}
  wheelset: {per: axle, mass_kg: 1813, inertia_kg_m2: [1120, 112, 1120], centre_m: [1.28, 0, 0.46]}
elements:
  primary_spring:
    {type: spring, per: wheel, between: [frame, wheelset], at_m: [1.28, 1.0, 0.46], stiffness_n_m: [31.391e+6, 3.884e+6, 1.22e+6]}
  primary_damper_x:
    {type: damper, per: wheel, between: [frame, wheelset], at_m: [1.28, 1.0, 0.46], along: x,
     speed_m_s: [1], force_kn: [15], series_stiffness_n_m: 60.0e+6}
  primary_damper_y:
    {type: damper, per: wheel, between: [frame, wheelset], at_m: [1.28, 1.0, 0.46], along: y,
     speed_m_s: [1], force_kn: [2], series_stiffness_n_m: 7.5e+6}
  primary_damper_z:
    {type: damper, per: wheel, between: [frame, wheelset], at_m: [1.28, 1.0, 0.46], along: z,
     speed_m_s: [1], force_kn: [4], series_stiffness_n_m: 1.0e+6}
  secondary_spring:  # at mid height
    {type: spring, per: bogie_side, between: [frame, car_body], at_m: [0, 1.0, 0.8275],
     stiffness_n_m: [160.0e+3, 160.0e+3, 430.0e+3], stiffness_nm_rad: [10.5e+3, 10.5e+3, 10.5e+3]}
  vertical_damper:
    {type: damper, per: bogie_side, between: [frame, car_body], at_m: [0, 1.3, 0.66], along: z,
     speed_m_s: [1], force_kn: [20], series_stiffness_n_m: 6.0e+6}
  lateral_damper:
    {type: damper, per: bogie_side, between: [frame, car_body], at_m: [0, 0.45, 0.7], along: y,
     speed_m_s: [1], force_kn: [32], series_stiffness_n_m: 6.0e+6}
  anti_roll_bar: {type: spring, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.8275], stiffness_nm_rad: [940.0e+3, 0, 0]}
  traction_rod: {type: spring, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.6], stiffness_n_m: [5.0e+6, 0, 0]}
  traction_rod_damper:
    {type: damper, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.6], along: x,
     speed_m_s: [1], force_kn: [25], series_stiffness_n_m: 10.0e+6}
  lateral_stop:
    {type: bump_stop, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.65], along: y,
     travel_mm: [25, 30, 35, 40, 45, 50, 55, 60, 65], force_kn: [0, 0.6, 1.76, 3.73, 6.87, 11.58, 17.17, 29.2, 230]}
drive: {powered: false}
