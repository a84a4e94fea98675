# A plan for an invented main line of 30 curves; see docs/line.md. Run it with
#   snakemake --cores 2 --configfile config/line.yaml
# The route, its register, its traffic and its costs are all invented.
studies:
  line:
    kind: line
    simulation:
      route: line_route.csv
      register_files: [line_register.csv]
      year: 2027
      rail: 60E1
      speed_km_h: 140
      trains:
        - {name: passenger, consist: [{vehicle: regional_emu, count: 4}], trains_per_day: 80}
        - {name: freight, consist: [{vehicle: y25_laden, count: 20}], mt_per_year: 12, speed_km_h: 80}
      timetable: {growth_pct_per_year: 1}
      track: {support: ballasted, irregularity: {spectrum: fra_6, seed: 1}}
      limits: main_line
      rules: main_line
      grinding: {interval_mt: 60, depth_mm: 0.2}
      options:
        lubrication: [grease, friction_modifier]
        rail_grades: [R350HT]
        best_cant: true
        grinding: [{interval_mt: 20, depth_mm: 0.2}]
    objective:
      costs: {discount_rate_pct: 4, renewal_per_m: 210, grinding_per_m: 5, lubricator: 25000}  # examples
      currency: USD
