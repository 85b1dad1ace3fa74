# Changes to the site. Each sets its kind with @change.
version: 1
rules:
  site_change:
    - "['把|将'] <spot> <mark> {name} @change=place"
    - "['把|将'] <vehicle_position> '设为|设置为|叫做|叫作|叫' {name} @change=place"
    - "('删除|删掉') '地点' {place} @remove @change=place | '把' '地点' {place} '删除|删掉' @remove @change=place"
    - "<restriction>"
  restriction:
    - "['把|将|在|以'] <spot> [<surroundings>] [<reach>] ['一带|区域'] <declare> (禁飞区|禁飞) [<radius>] @change=no_fly"
    - "['把|将'] <spot> [<surroundings>] <reach> '禁飞' @change=no_fly"
    - "@rare 禁飞区 '设在|划在' <spot> [<surroundings>] [<reach>] @change=no_fly"
    - "['把|全场|全体'] <ceiling> [<adjust>] ['为'] <height> @change=ceiling | '设置|设定' <ceiling> ['为'] <height> @change=ceiling"
    - "<lift> <ceiling> @remove @change=ceiling"
    - "<lift> ({place} ['的|周围的'] | {number} '号' 临时) 禁飞 ['区'] @remove @change=no_fly"
  # By sound, the 机位 of 一号机位置 would be 记为.
  mark: "'记为|计为|记位|记作|记做|记成|记录为|标为|标记为|标记成|标注为|命名为|存为|保存为'"
  surroundings: "'周围|周边|附近|方圆|四周|为中心'"
  reach: "[半径] <metric> @set=radius_m ['内|以内|范围|范围内']"
  declare: "设为|划为|'设成|划成|设置为|设置成|标为|列为|定为|划定为' | '设|设立|设置|划|划定' ['个|一个']"
  ceiling: "限高|'高度上限|高度限制|限制高度|最大高度'"
  lift: "取消|解除|'撤销|删除'"

  # With no vehicle named, the conversation supplies one.
  vehicle_position:
    - "(<vehicles> | '它') ['的'] ['当前|目前|所在|现在'] ['的'] (位置|'地方|下方|正下方')"
    - "'这里|这儿|当前位置|这个位置|此处'"
  spot:
    - "<vehicles> | '它' | <vehicle_position>"
    - "[<vehicles> ['的']] '起飞点' @home [<offset>]"
    - "<named_place> [<offset>] | <coordinates>"
