# A North American 286,000 lb wagon. Spacings, the bogie's masses, the nest's vertical rate and the centre plate's size
# are recalled [R] from AAR practice. All else is estimated [E], mostly after c80. Neither kind is verified.
name: Heavy-haul wagon
note: A loaded wagon on three-piece bogies, 32.4 t an axle. All values are recalled or estimated, and LM-type stands in for AAR-1B.
service_speed_km_h: 80
wheel: LM-type
back_to_back_mm: 1353
bogie_centres_m: 12.3
bodies:
  car_body: {per: car, mass_kg: 121000, inertia_kg_m2: [200000, 2300000, 2300000], centre_m: [0, 0, 2.2]}
  bolster:
    {per: bogie, mass_kg: 700, inertia_kg_m2: [280, 20, 280], centre_m: [0, 0, 0.55],
     carried_by: car_body, free: [z, roll, yaw]}
  side_frame: {per: bogie_side, mass_kg: 500, inertia_kg_m2: [20, 180, 170], centre_m: [0, 1.0035, 0.5]}
  wheelset: {per: axle, mass_kg: 1300, inertia_kg_m2: [750, 140, 750], centre_m: [0.889, 0, 0.457]}
elements:
  adapter_pad:
    {type: spring, per: wheel, between: [wheelset, side_frame], at_m: [0.889, 1.0035, 0.6],
     stiffness_n_m: [13.0e+6, 11.0e+6, 160.0e+6], damping_n_s_m: [50.0e+3, 45.0e+3, 250.0e+3],
     stiffness_nm_rad: [0.3e+6, 0, 0.1e+6]}
  spring_nest:  # its yaw stiffness stands for the wedges, which alone hold this unbraced bogie square
    {type: spring, per: bogie_side, between: [side_frame, bolster], at_m: [0, 1.0035, 0.45],
     stiffness_n_m: [3.2e+6, 3.2e+6, 4.4e+6], damping_n_s_m: [3.0e+3, 3.0e+3, 3.0e+3],
     stiffness_nm_rad: [60.0e+3, 80.0e+3, 1.5e+6]}
  wedge:
    {type: wedge, per: wheel, between: [side_frame, bolster], at_m: [0.22, 1.0035, 0.55], pressed_by: spring_nest,
     relative_friction: 0.09, rebound_ratio: 0.7, stick_stiffness_n_m: 60.0e+6}
  column_stop:  # the wedges hold the bolster between the columns until their normal force is overcome
    {type: bump_stop, per: bogie_side, between: [side_frame, bolster], at_m: [0, 1.0035, 0.55], along: x,
     travel_mm: [0, 1, 4, 5], force_kn: [0, 45, 48, 98]}
  gib_stop:
    {type: bump_stop, per: bogie_side, between: [side_frame, bolster], at_m: [0, 1.0035, 0.55], along: y,
     travel_mm: [12, 13], force_kn: [0, 50]}
  solid_springs:
    {type: bump_stop, per: bogie_side, between: [side_frame, bolster], at_m: [0, 1.0035, 0.45], along: -z,
     travel_mm: [30, 31], force_kn: [0, 100]}
  centre_plate:  # two seats near the rim of the 406 mm plate, so that the body can rock
    {type: spring, per: bogie_side, between: [bolster, car_body], at_m: [0, 0.165, 0.65], lifts_off: true,
     stiffness_n_m: [0, 0, 200.0e+6], damping_n_s_m: [0, 0, 1.6e+6]}
  centre_plate_friction:  # at two thirds of the plate's radius
    {type: friction, per: bogie, between: [bolster, car_body], at_m: [0, 0, 0.65], pressed_by: centre_plate,
     along: [yaw], radius_m: 0.135, coefficient: 0.2, stick_stiffness_n_m: 500.0e+6}
  side_bearing:
    {type: spring, per: bogie_side, between: [bolster, car_body], at_m: [0, 0.635, 0.78], lifts_off: true,
     preload_kn: 25, stiffness_n_m: [0, 0, 1.5e+6], damping_n_s_m: [0, 0, 12.0e+3]}
  side_bearing_friction:
    {type: friction, per: bogie_side, between: [bolster, car_body], at_m: [0, 0.635, 0.78], pressed_by: side_bearing,
     along: [x], coefficient: 0.35, stick_stiffness_n_m: 5.0e+6}
  side_bearing_stop:
    {type: bump_stop, per: bogie_side, between: [bolster, car_body], at_m: [0, 0.635, 0.78], along: -z,
     travel_mm: [8, 9], force_kn: [0, 50]}
drive:
  {powered: false, coupler_height_m: 0.88, reacts_on: side_frame,
   resistance_n: 1100, resistance_n_s_m: 20, resistance_n_s2_m2: 1.6}
