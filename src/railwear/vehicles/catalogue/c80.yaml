# No maker's data were seen. Values are recalled from the literature [R] unless marked as estimated [E]: unverified.
# Damping of rubber and nylon parts is a loss factor of 0.1 [E]: at 2 Hz under the body, at 4 and 10 Hz in the pads.
name: C80
note: Loaded coal wagon on cross-braced three-piece K6 bogies. All values are recalled or estimated; calibrate it.
service_speed_km_h: 100
wheel: LM-type
back_to_back_mm: 1353
bogie_centres_m: 8.2
bodies:
  car_body: {per: car, mass_kg: 91400, inertia_kg_m2: [216000, 1000000, 980000], centre_m: [0, 0, 2.0]}
  bolster:  # pitch inertia and height [E]
    {per: bogie, mass_kg: 745, inertia_kg_m2: [258, 20, 258], centre_m: [0, 0, 0.6],
     carried_by: car_body, free: [z, roll, yaw]}
  side_frame:  # roll inertia [E]
    {per: bogie_side, mass_kg: 497, inertia_kg_m2: [20, 190, 176], centre_m: [0, 0.9905, 0.5]}
  wheelset: {per: axle, mass_kg: 1171, inertia_kg_m2: [700, 140, 700], centre_m: [0.915, 0, 0.42]}
elements:
  pad:  # height, damping and roll stiffness [E]
    {type: spring, per: wheel, between: [wheelset, side_frame], at_m: [0.915, 0.9905, 0.56],
     stiffness_n_m: [13.0e+6, 11.0e+6, 160.0e+6], damping_n_s_m: [50.0e+3, 45.0e+3, 250.0e+3],
     stiffness_nm_rad: [0.3e+6, 0, 0]}
  pedestal_stop_x:  # [E]
    {type: bump_stop, per: wheel, between: [wheelset, side_frame], at_m: [0.915, 0.9905, 0.56], along: x,
     travel_mm: [4, 5], force_kn: [0, 50]}
  pedestal_stop_y:  # [E]
    {type: bump_stop, per: wheel, between: [wheelset, side_frame], at_m: [0.915, 0.9905, 0.56], along: y,
     travel_mm: [5, 6], force_kn: [0, 50]}
  spring_nest:  # the loaded stage, wedge springs included; height, damping and rotational stiffness [E]
    {type: spring, per: bogie_side, between: [side_frame, bolster], at_m: [0, 0.9905, 0.45],
     stiffness_n_m: [3.127e+6, 3.127e+6, 4.235e+6], damping_n_s_m: [3.0e+3, 3.0e+3, 3.0e+3],
     stiffness_nm_rad: [60.0e+3, 80.0e+3, 100.0e+3]}
  wedge:  # position, rebound ratio and stick stiffness [E]
    {type: wedge, per: wheel, between: [side_frame, bolster], at_m: [0.25, 0.9905, 0.55], pressed_by: spring_nest,
     relative_friction: 0.09, rebound_ratio: 0.7, stick_stiffness_n_m: 20.0e+6}
  # [E] The wedges hold the bolster between the columns until their normal force, about 34 kN at a face friction of
  # 0.3, is overcome. The stop follows at 4 mm.
  column_stop:
    {type: bump_stop, per: bogie_side, between: [side_frame, bolster], at_m: [0, 0.9905, 0.55], along: x,
     travel_mm: [0, 1, 4, 5], force_kn: [0, 34, 37, 87]}
  gib_stop:  # [E]
    {type: bump_stop, per: bogie_side, between: [side_frame, bolster], at_m: [0, 0.9905, 0.55], along: y,
     travel_mm: [12, 13], force_kn: [0, 50]}
  solid_springs:  # [E]
    {type: bump_stop, per: bogie_side, between: [side_frame, bolster], at_m: [0, 0.9905, 0.45], along: -z,
     travel_mm: [35, 36], force_kn: [0, 100]}
  cross_brace:  # ends [E]
    {type: rod, per: bogie_side, between: [side_frame, side_frame], at_m: [0.55, 0.9905, 0.35],
     to_m: [-0.55, -0.9905, 0.35], stiffness_n_m: 14.8e+6}
  centre_plate:  # two seats near the rim of the 375 mm plate, so that the body can rock; stiffness and damping [E]
    {type: spring, per: bogie_side, between: [bolster, car_body], at_m: [0, 0.15, 0.69], lifts_off: true,
     stiffness_n_m: [0, 0, 200.0e+6], damping_n_s_m: [0, 0, 1.6e+6]}
  centre_plate_friction:  # at two thirds of the plate's radius; stick stiffness [E]
    {type: friction, per: bogie, between: [bolster, car_body], at_m: [0, 0, 0.69], pressed_by: centre_plate,
     along: [yaw], radius_m: 0.125, coefficient: 0.25, stick_stiffness_n_m: 500.0e+6}
  side_bearing:  # height and damping [E]
    {type: spring, per: bogie_side, between: [bolster, car_body], at_m: [0, 0.76, 0.8], lifts_off: true,
     preload_kn: 20, stiffness_n_m: [0, 0, 2.2e+6], damping_n_s_m: [0, 0, 18.0e+3]}
  side_bearing_friction:  # stick stiffness [E]
    {type: friction, per: bogie_side, between: [bolster, car_body], at_m: [0, 0.76, 0.8], pressed_by: side_bearing,
     along: [x], coefficient: 0.35, stick_stiffness_n_m: 5.0e+6}
  side_bearing_roller:  # stiffness [E]
    {type: bump_stop, per: bogie_side, between: [bolster, car_body], at_m: [0, 0.76, 0.8], along: -z,
     travel_mm: [5, 6], force_kn: [0, 50]}
drive:  # [E]
  {powered: false, coupler_height_m: 0.88, reacts_on: side_frame,
   resistance_n: 900, resistance_n_s_m: 17, resistance_n_s2_m2: 1.6}
