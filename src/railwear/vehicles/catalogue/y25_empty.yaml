# Wheelbase, wheel and bogie centres: second-hand notes on an Eaos wagon. Bogie masses, vertical rates, spacings,
# plays, friction coefficients and the side bearers' preload are recalled [R] from Jendel (1997) and Iwnicki and others
# (2015). The body, all inertias and heights, and all that is marked [E] are estimated. Neither kind is verified.
name: Y25 wagon, empty
note: An open wagon on Y25 bogies, 5.5 t an axle. Nearly all values are recalled or estimated.
service_speed_km_h: 100  # [R]
wheel: S1002
back_to_back_mm: 1360
bogie_centres_m: 9.0
bodies:
  car_body: {per: car, mass_kg: 12600, inertia_kg_m2: [20000, 210000, 220000], centre_m: [0, 0, 1.5]}
  frame: {per: bogie, mass_kg: 2100, inertia_kg_m2: [1900, 1400, 2800], centre_m: [0, 0, 0.55]}
  wheelset: {per: axle, mass_kg: 1300, inertia_kg_m2: [700, 100, 700], centre_m: [0.9, 0, 0.46]}
elements:
  primary_spring:  # the tare stage; horizontal rates and damping [E]
    {type: spring, per: wheel, between: [frame, wheelset], at_m: [0.9, 1.0, 0.46],
     stiffness_n_m: [0.45e+6, 0.45e+6, 1.0e+6], damping_n_s_m: [2.0e+3, 2.0e+3, 2.0e+3]}
  lenoir_damper:  # [E] two faces at a friction of 0.35, pressed by the link
    {type: wedge, per: wheel, between: [frame, wheelset], at_m: [0.9, 1.0, 0.46], pressed_by: primary_spring,
     relative_friction: 0.14, stick_stiffness_n_m: 10.0e+6}
  horn_guide:  # [E] the link holds the axle box against the outer horn
    {type: bump_stop, per: wheel, between: [frame, wheelset], at_m: [0.9, 1.0, 0.46], along: +x,
     travel_mm: [0, 1], force_kn: [0, 20]}
  lenoir_pusher:  # yields to the link's force [E] over the 4 mm of play
    {type: bump_stop, per: wheel, between: [frame, wheelset], at_m: [0.9, 1.0, 0.46], along: -x,
     travel_mm: [0, 0.2, 4, 5], force_kn: [0, 4, 5, 25]}
  axle_box_stop:  # stiffness [E]
    {type: bump_stop, per: wheel, between: [frame, wheelset], at_m: [0.9, 1.0, 0.46], along: y,
     travel_mm: [10, 11], force_kn: [0, 20]}
  centre_pivot:  # spherical; stiffness and damping [E]
    {type: spring, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.9],
     stiffness_n_m: [50.0e+6, 50.0e+6, 100.0e+6], damping_n_s_m: [0.1e+6, 0.1e+6, 0.3e+6]}
  pivot_friction:  # radius and stick stiffness [E]
    {type: friction, per: bogie, between: [frame, car_body], at_m: [0, 0, 0.9], pressed_by: centre_pivot,
     along: [yaw, roll], radius_m: 0.12, coefficient: 0.2, stick_stiffness_n_m: 300.0e+6}
  side_bearer:  # stiffness [E]; the damping [E] stands for the rubbing of its guides
    {type: spring, per: bogie_side, between: [frame, car_body], at_m: [0, 0.85, 0.9], lifts_off: true,
     preload_kn: 16, stiffness_n_m: [0, 0, 0.57e+6], damping_n_s_m: [0, 0, 30.0e+3]}
  side_bearer_friction:  # [E]
    {type: friction, per: bogie_side, between: [frame, car_body], at_m: [0, 0.85, 0.9], pressed_by: side_bearer,
     along: [x], coefficient: 0.35, stick_stiffness_n_m: 5.0e+6}
  side_bearer_stop:  # [E]
    {type: bump_stop, per: bogie_side, between: [frame, car_body], at_m: [0, 0.85, 0.9], along: -z,
     travel_mm: [12, 13], force_kn: [0, 50]}
drive: {powered: false, coupler_height_m: 1.05, resistance_n: 400, resistance_n_s_m: 5, resistance_n_s2_m2: 1.6}  # [E]
