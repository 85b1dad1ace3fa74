# Quantities, directions and places. A quantity is in metres, seconds or degrees until @set stores it.
version: 1
rules:
  metres: "(米|'m|公尺') @times=1"
  kilometres: "公里|'千米|km'"
  length:
    - "{number} ['个'] <metres> [{digit} @times=0.1 | '半' @plus=0.5]"
    - "{number} <kilometres> ['半' @plus=0.5] @times=1000"
    - "{number} <kilometres> @times=1000 {number} <metres>"
    - "'半' (<kilometres> @plus=500 | <metres> @plus=0.5)"
    - "{number} '厘米|公分|cm' @times=0.01"
  # With no unit spoken, a length is in metres.
  metric: "['大概|大约|约|个'] (<length> | {number}) ['左右']"
  a_little: "'一点|一点点|一点儿|一些|点|些'"

  distance: "[距离] <metric> @set=distance_m"
  height: "<metric> @set=height_m"
  stated_height:
    - "[保持|'以|按'] [飞行|'目标|巡航'] 高度 [保持|<adjust>] ['在|为|是'] <height>"
    - "[保持|'以|按|在|用'] <length> @set=height_m ['的'] (高度|'高'|高空|低空)"

  pace:
    - "{number} (<metres> ('每|/|一') (秒|'s') | '秒米') | '每秒|一秒' ['钟'] {number} <metres>"
    - "({number} <kilometres> ('每|/|一') (小时|'h') | '每|一' 小时 {number} <kilometres>) @times=1/3.6"
  speed_value: "(<pace> | {number} [<metres>]) @set=speed_mps"
  stated_speed:
    - "[保持|'以|按'] [飞行] 速度 [保持|<adjust>] ['在|为|是'] <speed_value>"
    - "[保持|'以|按|用'] <pace> @set=speed_mps [['的'] 速度]"
    - "['以|按'] 时速 [<adjust>] {number} [<kilometres>] @times=1/3.6 @set=speed_mps"
  adjust:
    - "(调|'调整|设|设置|设定|改|定|升|提|加|降|减|压|拉|升高|提高|提升|增加|上升|降低|下降|控制|限制|放|换|变|爬|爬升|拉高|压低|减小|加快|放慢') (到|至|'为|成|在')"
    - "到|至"

  angle: "{number} 度 @set=degrees"
  duration:
    - "{number} 秒 ['钟'] @set=seconds"
    - "{number} '分' ['钟'] ['半' @plus=0.5] ['钟'] @times=60 [{number} 秒 ['钟']] @set=seconds"
    - "'半分钟' @plus=30 @set=seconds"

  compass:
    - "东北 @direction=northeast | 东南 @direction=southeast | 西北 @direction=northwest | 西南 @direction=southwest"
    - "['正'] (东 @direction=east | 南 @direction=south | 西 @direction=west | 北 @direction=north)"
  side: "前 @direction=forward | 后 @direction=back | 左 @direction=left | 右 @direction=right"
  heading: "(<compass> | <side>) [方向|'方|边|面|侧|边儿|手边|方向上']"
  toward: "向|往|朝|'朝着|向着|冲|奔'"

  degrees_of_arc: "{number} [度 [{number} ('分') @times=1/60 [{number} 秒 @times=1/3600]]]"
  latitude: "(北纬|纬度|南纬 @negative) <degrees_of_arc> @set=lat"
  longitude: "(东经|经度|西经 @negative) <degrees_of_arc> @set=lon"
  there: "'那里|那儿|那边|那个地方|刚才的地方|刚才那里|同一个地方' @there"
  around: "上空|'上方|上面|那里|那儿|那边|那块|附近|位置|处|头顶|正上方|门口|现场|区域|一带'"
  named_place: "{place} [<around>] | <there>"
  offset:
    - "!(,) ['的'] ('以' <compass> | <compass> '侧|边|面|方|方向') (<metric> @set=distance_m ['处|的地方|的位置'] | @rare !(<metric>))"
    - "@rare !(,) <compass> <length> @set=distance_m ['处']"
  coordinates: "[坐标] (<latitude> <longitude> | <longitude> <latitude>) [<around>]"
  destination: "<named_place> [<offset>] | <coordinates>"
