# The headings and units of every kind of table. Letter case, accents, spaces and punctuation do not count.
# In a heading, {a,b} stands for either word, and {,a} for a word that may be left out.

# By quantity, each unit's size.
units:
  length: {m: 1, km: 1000, mm: 0.001, cm: 0.01, ft: 0.3048, in: 0.0254, yd: 0.9144, chain: 20.1168, mile: 1609.344}
  height: {mm: 1, cm: 10, m: 1000, in: 25.4, ft: 304.8}
  gradient: {permille: 1, "%": 10, ratio: 1000, one_in: .nan}  # one_in is a reciprocal
  speed: {km/h: 1, mph: 1.609344, m/s: 3.6}
  angle: {deg: 1}
  direction: {rad: 1, deg: 0.017453292519943295, gon: 0.015707963267948967}
  tonnage: {mt: 1, t: 1.0e-6, mgt: 1, million_short_tons: 0.90718474}
  time: {s: 1, ms: 1.0e-3, us: 1.0e-6, ns: 1.0e-9}
  acceleration: {m/s2: 1, g: 9.81, mg: 0.00981, cm/s2: 0.01, mm/s2: 0.001, ft/s2: 0.3048}

unit_spellings:
  m: ["{metre,meter}{,s}", 米]
  km: ["{kilometre,kilometer}{,s}", 公里, 千米]
  mm: ["{millimetre,millimeter}{,s}", 毫米]
  ft: [feet, foot]
  in: [inch, inches]
  yd: [yds, yard, yards]
  chain: [chains]
  mile: [miles, mi, mp, milepost]
  permille: [promille, per mil, mm/m, o/oo, 0/00]
  "%": [percent, per cent, prozent]
  ratio: [m/m]
  one_in: ["{1 in,one in}{,x,n}", "1:{x,n}"]
  km/h: [kph, kmph, km/hr, 公里/小时, 千米/小时]
  deg: [degree, degrees, 度]
  rad: [radian, radians]
  mt: ["million {t,tonnes,gross tonnes}", mio t, 百万吨]
  t: [tonnes]
  s: [sec, seconds]

# A kind of table has:
#   title, template   for messages
#   needs             a column of each of these lists makes a header this kind's
#   note_rows         whether notes and totals may stand between its rows
#   ends_at_total     whether a total with a note under it ends the table
#   not_hints         parts of a heading that cancel any hint in it
#   columns           by name. Where two share a heading, the first that suits the cells is taken.
# A column has:
#   headings          beside its name; any of its units may follow them
#   measures, unit    its quantity, and the unit in which it is returned. Without them it is text
#   headings_in       headings that imply a unit
#   range             of plausible values, in its unit
#   words             what its cells may say, by meaning
#   hints             parts of an unknown heading that may be this column: the user is asked, as for cells
#                     that are all `words`, unless the table has this column or one that it is `covered_by`
#   repeats           whether the first of several such columns will do
kinds:
  curves:
    title: a table of curves
    template: config/route_template.csv
    needs: [[radius, degree_of_curve]]
    note_rows: true
    not_hints: &not_geometry
      - "{track,line,rail} {type,form,class,category,quality,structure}"
      - "{gauge,gage} {face,corner,wear}"
      - "cant {deficiency,excess,gradient}"
      - "{transition,spiral} {type,shape}"
      - "{equilibrium,fehlbetrag,turnout,upgrade,欠超高,过超高,顺坡,轨道类型,线路等级}"
    columns:
      route:
        headings: ["{line,route} {,name,id,no,number,code}", alignment, elr, subdivision,
                   "strecke{,nnummer,n nr}", ligne, "线路{,名,名称,编号}", "线{名,编号}"]
        hints: [line, route, strecke, 线路, 线名]
        covered_by: [track, bound]
      track:
        headings: ["track {,name,id,no,number,code}", road, "gleis{,nummer,nr}", voie, 行别, 线别, 股道, 上下行, up/down, up/dn]
        hints: [track, trk, gleis, voie, spoor, binario, 行别, 股道, 上下]
      start: &start
        measures: length
        unit: m
        headings:
          - &chainage "{chainage,station,stationing,distance,dist,position,location,mileage,kp,pk,kilometrierung,里程,公里标}"
          - "{,curve} {start,begin,beginning,from} {,chainage,ch,station,sta,mileage,position,point,kp,pk}"
          - "{chainage,ch,station,sta,mileage,position,kp,pk} {start,begin,from,von,anfang,début}"
          - "{von,anfang,bogenanfang,start of curve,ts}"
          - "{,曲线}{起点,起始,开始}{,里程,公里标,桩号,位置}"
          - "{zh,直缓}{,点}里程"
        headings_in:
          km: [km, "km {start,begin,from,von,anfang}"]
          mile: ["{mp,milepost} {,start,begin,from}"]
        range: [-1.0e+8, 1.0e+8]
        hints: [start, begin, chainage, mileage, milepost, anfang, 里程, 起点]
      end: &end
        measures: length
        unit: m
        headings:
          - "{,curve} {end,ending,finish,to} {,chainage,ch,station,sta,mileage,position,point,kp,pk}"
          - "{chainage,ch,station,sta,mileage,position,kp,pk} {end,to,bis,ende,fin}"
          - "{bis,ende,bogenende,end of curve,st}"
          - "{,曲线}{终点,终止,结束}{,里程,公里标,桩号,位置}"
          - "{hz,缓直}{,点}里程"
        headings_in:
          km: ["km {end,to,bis,ende}"]
          mile: ["{mp,milepost} {end,to}"]
        range: [-1.0e+8, 1.0e+8]
      radius: &radius
        measures: length
        unit: m
        headings: ["{,curve,horizontal} radius {,r}", r, radius of curve, rayon, "{bogen,kurven}radius", halbmesser,
                   "{,曲线,圆曲线}半径{,r}"]
      degree_of_curve:
        measures: angle
        unit: deg
        headings: ["{degree,degrees,deg} {,of} {curve,curvature}", curve degree, degree, dc]
        range: [-180, 180]
      turn:
        headings: ["{,curve,turn} {direction,dir,hand,side}", "{direction,hand} of {curve,turn}", curve, rot, l/r, r/l, lh/rh,
                   left/right, "{,bogen}richtung", sens, "{,曲线}{转向,方向,偏向}", 左右, 左右偏]
        words:
          right: ["{right,r} {,hand,h}", rt, cw, clockwise, rechts, re, rechtsbogen, droite, "右{,偏,转,向}"]
          left: ["{left,l} {,hand,h}", lt, ccw, anticlockwise, counterclockwise, links, li, linksbogen, gauche, "左{,偏,转,向}"]
          straight: &straight [straight, tangent, line, gerade, 直线, 直]
        hints: [turn, hand, direction, richtung, 转向, 方向, 偏向, 左右]
      bound:
        headings: [direction, dir, richtung, 方向, "{running,travel} direction", direction of travel, fahrtrichtung, 运行方向]
        words:
          any: ["{up,down,dn} {,line,main,track}", "{north,south,east,west,in,out}{,bound}", "{n,s,e,w}{,b}", both, single,
                "{上,下}{,行,行线}", "{左,右,单}线", "{richtungs,gegen}gleis"]
        covered_by: [track]
      name: &name
        headings: ["curve {,name,id,no,nr,number,ref}", id, "bogen {,nr,nummer}", "曲线{编号,号,名称}", 交点号]
        repeats: true
      element:
        headings: ["{,element,segment,geometry} type", element, "element{typ,art}", 线型, 线元类型]
        words:
          straight: *straight
          curve: [curve, arc, circle, "circular {,arc,curve}", bogen, kreis, kreisbogen, 圆曲线, 曲线]
          transition: ["{transition,spiral,clothoid} {,curve}", bloss, cubic parabola, klothoide, übergangsbogen,
                       缓和曲线]
      circle_length: &circle_length
        measures: length
        unit: m
        headings: [circle, "{circular,circular curve,arc,body} length", length of circular curve,
                   "kreisbogen{,länge}", "圆曲线{长,长度}"]
      total_length:
        measures: length
        unit: m
        headings: [total curve length, overall length, gesamtlänge, "{,曲线}{全长,总长}"]
      length:
        measures: length
        unit: m
        headings: [curve length, length of curve, "{,bogen}länge", longueur, "曲线{长,长度}", 长度]
      transition: &transition
        measures: length
        unit: m
        headings: ["{transition,spiral,clothoid}{,s} {,curve} {,length}", "length of {transition,spiral}", ls,
                   "{übergangsbogen,uebergangsbogen,klothoide}{,länge,nlänge}", "{缓和曲线,缓和线}{,长,长度}", 缓长]
        range: [0, 50000]
        hints: [transition, spiral, clothoid, klothoid, easement, bergangsb, 缓和, 缓长]
        covered_by: [entry_transition, exit_transition]
      entry_transition: &entry_transition
        measures: length
        unit: m
        headings:
          - "{entry,initial,first,start,in} {transition,spiral,clothoid} {,curve} {,length}"
          - "{transition,spiral,clothoid} {,length} {in,1,entry} {,length}"
          - "{ls,übergangsbogen,uebergangsbogen} {1,anfang}"
          - "{前,起,起点,始端,第一}{缓和曲线,缓和线,缓}{,长,长度}"
          - "{缓和曲线,缓和线}{,长,长度}{1,前}"
        range: [0, 50000]
      exit_transition: &exit_transition
        measures: length
        unit: m
        headings:
          - "{exit,final,second,end,out} {transition,spiral,clothoid} {,curve} {,length}"
          - "{transition,spiral,clothoid} {,length} {out,2,exit} {,length}"
          - "{ls,übergangsbogen,uebergangsbogen} {2,ende}"
          - "{后,终,终点,终端,第二}{缓和曲线,缓和线,缓}{,长,长度}"
          - "{缓和曲线,缓和线}{,长,长度}{2,后}"
        range: [0, 50000]
      cant: &cant
        measures: height
        unit: mm
        headings: ["{,applied,actual,design} {cant,superelevation}", ea, überhöhung, ueberhoehung, dévers,
                   "{,实设,设计,曲线,外轨}超高{,值}"]
        range: [-500, 500]
        hints: [cant, superel, berhoh, 超高]
      gradient: &gradient
        measures: gradient
        unit: permille
        headings: [grade, slope, "{,längs}neigung", steigung, pente, 纵坡]
        headings_in: {permille: [坡度]}
        range: [-500, 500]
        hints: [grad, slope, incline, neigung, steigung, gefalle, permille, 坡]
        covered_by: [entry_gradient, exit_gradient]
      entry_gradient: &entry_gradient
        measures: gradient
        unit: permille
        headings: ["gradient {in,1}", start gradient]
        range: [-500, 500]
      exit_gradient: &exit_gradient
        measures: gradient
        unit: permille
        headings: ["gradient {out,2}", end gradient]
        range: [-500, 500]
      speed: &speed
        measures: speed
        unit: km/h
        headings: ["{,design,line,max,maximum,permitted,permissible,operating,train,curve} speed {,limit}",
                   "v {,max,zul}", "{,höchst,entwurfs}geschwindigkeit", vitesse, "{,设计,允许,容许,运行,最高}速度", 限速]
        range: [0, 600]
        hints: [speed, veloc, vmax, kmh, kph, mph, geschw, vitesse, 速]
      gauge:
        measures: height
        unit: mm
        headings: ["{,track,nominal} {gauge,gage}", spurweite, écartement, 轨距]
        hints: [gauge, gage, spurw, 轨距]
      gauge_widening: &widening
        measures: height
        unit: mm
        headings: ["{,gauge,gage} widening", spurerweiterung, "{,轨距}加宽{,值}"]
        range: [0, 50]
      # The register, which the route itself does not use.
      rail_grade: &rail_grade
        headings: [grade, "{,rail} steel {,grade}", stahlsorte, "{,钢轨}{材质,钢种,牌号}"]
      <<: &register
        outer_rail_grade: {headings: ["{outer,high} {,rail} {grade,steel,steel grade}", "{,rail} grade {outer,high}"]}
        inner_rail_grade: {headings: ["{inner,low} {,rail} {grade,steel,steel grade}", "{,rail} grade {inner,low}"]}
        section: {headings: ["rail {section,type}", schienenform, "{钢轨类型,轨型}"]}
        outer_section: {headings: ["{outer,high} {,rail} section", "{,rail} section {outer,high}"]}
        inner_section: {headings: ["{inner,low} {,rail} section", "{,rail} section {inner,low}"]}
        lubrication: &lubrication {headings: [lubricated, lubricator, schmierung, 润滑, 涂油]}
        outer_lubrication: {headings: ["{outer,high} {,rail} lubrication", "lubrication {outer,high}"]}
        inner_lubrication: {headings: ["{inner,low} {,rail} lubrication", "lubrication {inner,low}"]}
        year_laid:
          headings: ["{,year,date} {laid,installed}", "{laid,installed,installation} {in,year,date}", einbaujahr, 铺设年份]
        outer_year_laid: {headings: ["{outer,high} {,rail} {,year} {laid,installed}", "{,year} laid {outer,high}"]}
        inner_year_laid: {headings: ["{inner,low} {,rail} {,year} {laid,installed}", "{,year} laid {inner,low}"]}
        carried: &carried
          measures: tonnage
          unit: mt
          headings: ["{tonnage,traffic} carried", "{carried,cumulative,accumulated} {,gross} {,tonnage,traffic}",
                     "{,累计}通过总{重,质量}"]
          range: [0, 10000]
        outer_carried: {<<: *carried, headings: ["{outer,high} {,rail} {,tonnage} carried"]}
        inner_carried: {<<: *carried, headings: ["{inner,low} {,rail} {,tonnage} carried"]}
        outer_profile: {headings: ["{,present} {outer,high} {,rail} profile {,file}"]}
        inner_profile: {headings: ["{,present} {inner,low} {,rail} profile {,file}"]}
        present_outer_side:
          <<: &wear {measures: height, unit: mm, range: [-1, 30]}
          headings: ["{,present} {outer,high} {,rail} {side,lateral,gauge face,gage face} {,wear}",
                     "{side,lateral} wear {outer,high} {,rail}", "{外轨,外股,上股}{侧磨,侧面磨耗}"]
        present_outer_vertical:
          <<: *wear
          headings: ["{,present} {outer,high} {,rail} {vertical,head,top} {,wear}",
                     "{vertical,head,top} wear {outer,high} {,rail}", "{外轨,外股,上股}{垂磨,垂直磨耗}"]
        present_inner_side:
          <<: *wear
          headings: ["{,present} {inner,low} {,rail} {side,lateral,gauge face,gage face} {,wear}",
                     "{side,lateral} wear {inner,low} {,rail}", "{内轨,内股,下股}{侧磨,侧面磨耗}"]
        present_inner_vertical:
          <<: *wear
          headings: ["{,present} {inner,low} {,rail} {vertical,head,top} {,wear}",
                     "{vertical,head,top} wear {inner,low} {,rail}", "{内轨,内股,下股}{垂磨,垂直磨耗}"]
        present_outer_crack: {<<: *wear, headings: ["{,present} {outer,high} {,rail} crack {,depth}"]}
        present_inner_crack: {<<: *wear, headings: ["{,present} {inner,low} {,rail} crack {,depth}"]}
        year_measured: {headings: ["{,date} measured {,on,in}", "{measurement,survey} {date,year}", messdatum, 测量日期]}
        annual_tonnage:
          measures: tonnage
          unit: mt
          headings: ["{annual,yearly} {,gross} {tonnage,traffic}", "年通过总{重,质量}"]
          headings_in:
            mt: ["{,traffic,tonnage} {mt,mgt} {per year,a year,year,yr,pa,a}"]
          range: [0.001, 1000]
        trains: {headings: [train names]}

  register:
    title: a register of rails
    template: config/line_register.csv
    needs: [[name, start]]
    columns:
      <<: *register
      name: *name
      track: {headings: ["{track,route,line,alignment} {,name,id,no,number,code}", gleis, 行别]}
      start: *start
      end: *end
      rail_grade: *rail_grade
      gauge: {measures: height, unit: mm, headings: ["{,track,nominal} {gauge,gage}", spurweite, 轨距]}
      gauge_widening: *widening
      # With a row for each rail, as railwear measure writes it.
      rail:
        headings: [which rail, rail side, schiene, 股别]
        words:
          outer: ["{outer,high,outside} {,rail}", hr, außen, "{外轨,外股,上股}"]
          inner: ["{inner,low,inside} {,rail}", lr, innen, "{内轨,内股,下股}"]
          left: ["{left,l} {,rail}", links, 左股]
          right: ["{right,r} {,rail}", rechts, 右股]
          both: ["both {,rails}", beide]
      present_side:
        <<: *wear
        headings: ["{,present} {side,lateral,gauge face,gage face} {,wear}", "{侧磨,侧面磨耗}"]
        hints: [side, lateral]
        covered_by: [present_outer_side]
      present_vertical:
        <<: *wear
        headings: ["{,present} {vertical,head,top} {,wear}", "{垂磨,垂直磨耗}"]
        hints: [vert, wear]
        covered_by: [present_outer_vertical]
      present_crack: {<<: *wear, headings: ["{,present} crack {,depth}"]}
      profile: {headings: ["{,present} profile {,file}"]}
      date: {}
      datum_fixed: {}

  costs:
    title: a table of costs
    template: config/line_costs.csv
    needs: [[item], [value]]
    columns:
      item: {headings: [name, key, cost item]}
      value: {headings: [cost, price, amount]}

  horizontal_segments:
    title: a table of IFC segments
    needs: [[SegmentLength], [StartRadiusOfCurvature], [EndRadiusOfCurvature]]
    note_rows: true
    ends_at_total: true
    columns:
      PredefinedType: {headings: ["{,element,segment} type"]}
      SegmentLength: {measures: length, unit: m, headings: [length]}
      StartRadiusOfCurvature: {measures: length, unit: m, headings: [start radius, radius start]}
      EndRadiusOfCurvature: {measures: length, unit: m, headings: [end radius, radius end]}
      StartDirection: {measures: direction, unit: rad}

  vertical_segments:
    title: a table of vertical IFC segments
    needs: [[StartDistAlong], [HorizontalLength], [StartGradient], [EndGradient]]
    note_rows: true
    ends_at_total: true
    columns:
      StartDistAlong: &metres {measures: length, unit: m}
      HorizontalLength: *metres
      StartGradient: &ratio {measures: gradient, unit: ratio, range: [-0.5, 0.5]}
      EndGradient: *ratio

  cant_segments:
    title: a table of IFC cant segments
    needs: [[StartDistAlong], [HorizontalLength], [StartCantLeft], [EndCantLeft], [StartCantRight], [EndCantRight]]
    note_rows: true
    ends_at_total: true
    columns:
      StartDistAlong: *metres
      HorizontalLength: *metres
      StartCantLeft: &rail_height {<<: *metres, repeats: true}  # a legend beside the table may repeat them
      EndCantLeft: *rail_height
      StartCantRight: *rail_height
      EndCantRight: *rail_height

  measured_wear:
    title: a table of measured wear
    template: config/measured_template.csv
    needs:
      - [radius, name]
      - [outer_side, outer_vertical, outer_wear, inner_side, inner_vertical, inner_wear, side, vertical]
    note_rows: true
    not_hints: *not_geometry
    columns:
      name: *name
      radius: *radius
      cant: *cant
      speed: *speed
      circle_length: *circle_length
      transition: *transition
      entry_transition: *entry_transition
      exit_transition: *exit_transition
      gradient: *gradient
      entry_gradient: *entry_gradient
      exit_gradient: *exit_gradient
      rail_grade: *rail_grade
      lubrication: *lubrication
      date: {headings: ["date {measured,of measurement}", "{measurement,survey,inspection} date", datum, "{,测量}日期"]}
      tonnage:
        measures: tonnage
        unit: mt
        headings: ["{,cumulative,accumulated,total} {,gross} {tonnage,traffic}", "{,累计}通过总{重,质量}", gesamtlast]
        headings_in: {mgt: ["{,cumulative,accumulated,total} mgt"]}
        range: [0, 10000]
      outer_side:
        <<: *wear
        headings: ["{outer,high} {,rail} {side,lateral,gauge face,gage face,gauge} {,wear}", "{外轨,外股,上股}{侧磨,侧面磨耗}"]
      outer_vertical:
        <<: *wear
        headings: ["{outer,high} {,rail} {vertical,head,top} {,wear}", "{外轨,外股,上股}{垂磨,垂直磨耗}"]
      outer_wear:
        <<: *wear
        headings: ["{outer,high} {,rail} {wear,w}", "{外轨,外股,上股}总磨耗"]
      inner_side:
        <<: *wear
        headings: ["{inner,low} {,rail} {side,lateral,gauge face,gage face,gauge} {,wear}", "{内轨,内股,下股}{侧磨,侧面磨耗}"]
      inner_vertical:
        <<: *wear
        headings: ["{inner,low} {,rail} {vertical,head,top} {,wear}", "{内轨,内股,下股}{垂磨,垂直磨耗}"]
      inner_wear:
        <<: *wear
        headings: ["{inner,low} {,rail} {wear,w}", "{内轨,内股,下股}总磨耗"]
      outer_ground:
        <<: &ground {measures: height, unit: mm, range: [0, 15]}
        headings: ["{outer,high} {,rail} {,metal} {ground,ground off,grinding} {,depth}", "{外轨,外股,上股}打磨{量,深度}"]
      inner_ground:
        <<: *ground
        headings: ["{inner,low} {,rail} {,metal} {ground,ground off,grinding} {,depth}", "{内轨,内股,下股}打磨{量,深度}"]
      ground:
        <<: *ground
        headings: ["{,metal,total} {ground,ground off,grinding} {,depth}", schleifabtrag, "打磨{量,深度}"]
        hints: [grind, groundoff, schleif, 打磨]
        covered_by: [outer_ground, inner_ground, datum_fixed]
      # With a row for each rail, as railwear measure writes it.
      rail:
        words:
          outer: ["{outer,high} {,rail}", aussen, 外轨, 外股, 上股]
          inner: ["{inner,low} {,rail}", innen, 内轨, 内股, 下股]
      side: {measures: height, unit: mm, headings: ["{side,lateral,gauge face,gage face} wear", 侧磨, 侧面磨耗]}
      vertical: {measures: height, unit: mm, headings: ["{vertical,head,top} wear", 垂磨, 垂直磨耗]}
      wear: {measures: height, unit: mm, headings: [w, total wear, 总磨耗]}
      datum_fixed: {}

  irregularity:
    title: an irregularity record
    needs:
      - [chainage, km, m, mile, ft, yd]
      - [vertical, alignment, cross_level, gauge, level, left_vertical, right_vertical, left_alignment, right_alignment]
    columns:
      chainage:
        measures: length
        unit: m
        headings: [*chainage, s, weg, キロ程, 距離]
      # Whole posts, and the distance past them.
      km: {headings: ["{kilometre,kilometer}{,s}", km post, 公里]}
      m: {headings: ["{metre,meter}{,s}", 米]}
      mile: {headings: [miles, milepost, mp]}
      ft: {headings: [feet, foot, footage]}
      yd: {headings: [yards, yardage, yds]}
      # D1 is the band of 3 to 25 m in EN 13848.
      alignment:
        <<: &channel {measures: height, unit: mm}
        headings: ["{,mean} {alignment,align,lateral,horizontal} {,d1}", richtung, dressage, 轨向, 方向, 通り]
        hints: [align, richtung, 轨向]
        covered_by: [left_alignment, right_alignment]
      left_alignment:
        <<: *channel
        headings:
          - "{left,l,left rail,links,左} {alignment,align,lateral,line,horizontal,richtung,轨向,方向,通り} {,d1}"
          - "{alignment,align,lateral,line,horizontal,richtung,轨向,方向,通り} {,d1} {left,l,left rail,links,li,gauche,左} {,d1}"
      right_alignment:
        <<: *channel
        headings:
          - "{right,r,right rail,rechts,右} {alignment,align,lateral,line,horizontal,richtung,轨向,方向,通り} {,d1}"
          - "{alignment,align,lateral,line,horizontal,richtung,轨向,方向,通り} {,d1} {right,r,right rail,rechts,re,droite,右} {,d1}"
      vertical:
        <<: *channel
        headings: ["{,mean} {vertical,longitudinal level,top,profile,surface} {,d1}", längshöhe, nivellement, 高低, 高程]
        hints: [vertical, longitudinal, profile, langsh, 高低]
        covered_by: [left_vertical, right_vertical, level]
      left_vertical:
        <<: *channel
        headings:
          - "{left,l,left rail,links,左} {vertical,level,longitudinal level,ll,top,profile,prof,surface,längshöhe,高低,高程} {,d1}"
          - "{vertical,level,longitudinal level,ll,top,profile,prof,surface,längshöhe,高低,高程} {,d1} {left,l,left rail,links,li,左} {,d1}"
      right_vertical:
        <<: *channel
        headings:
          - "{right,r,right rail,rechts,右} {vertical,level,longitudinal level,ll,top,profile,prof,surface,längshöhe,高低,高程} {,d1}"
          - "{vertical,level,longitudinal level,ll,top,profile,prof,surface,längshöhe,高低,高程} {,d1} {right,r,right rail,rechts,re,右} {,d1}"
      level: *channel  # the vertical or the cross-level
      cross_level:
        <<: *channel
        headings: ["{cross level,xlevel,xlvl} {,deviation,error}", "cant {deviation,error,irregularity}", querhöhe,
                   gegenseitige höhenlage, 水平, 水準]
        hints: [crosslevel, xlevel, 水平]
      gauge:
        <<: *channel
        headings: ["{,track} {gauge,gage} {,deviation,error}", spurweite, écartement, 轨距, 軌間]
        hints: [gauge, gage, spurw, 轨距]

  accelerations:
    title: a record of accelerations
    needs: [[vertical, x, y, z], [lateral, x, y, z]]
    columns:
      time: {measures: time, unit: s, headings: [t, timestamp, date time, clock time, zeit, 时间]}
      seconds_elapsed: {measures: time, unit: s, headings: ["elapsed {,time}"]}  # phones write it beside a clock time
      speed: {measures: speed, unit: km/h, headings: [geschwindigkeit, 速度]}
      vertical:
        <<: &acceleration {measures: acceleration, unit: m/s2}
        headings: ["{,a,acc,accel,acceleration} vertical {,a,acc,accel,acceleration}", vertikal, "垂向{,加速度}"]
      lateral:
        <<: *acceleration
        headings: ["{,a,acc,accel,acceleration} lateral {,a,acc,accel,acceleration}", quer, "横向{,加速度}"]
      # A sensor's own axes, which say nothing of how it lay.
      x: {<<: *acceleration, headings: ["{,a,acc,accel,acceleration,linear acceleration} x {,a,acc,accel,acceleration}"]}
      y: {<<: *acceleration, headings: ["{,a,acc,accel,acceleration,linear acceleration} y {,a,acc,accel,acceleration}"]}
      z: {<<: *acceleration, headings: ["{,a,acc,accel,acceleration,linear acceleration} z {,a,acc,accel,acceleration}"]}
