# Commands. Each clause ends with @end, and one that names no vehicle inherits the last.
version: 1
rules:
  orders:
    - "<clause> (<later_clause>)*"
    # A name after the verb is safe only where no other verb can claim it.
    - "@rare <action> [<lead>] <vehicles> @end @cost=2"
    - "[<who>] <go> {unknown_place} @do=goto @end"

  clause:
    - "[<who>] ['再|接着|继续' @cost=1] <action> @end @cost=1"
    - "<inverted> @end @cost=1"
    - "[<who>] <two_steps> @end @cost=1"
  later_clause:
    - "[<then>] <clause>"
    - "<then> @cost=1 (悬停|停留) <duration> @do=wait @end"
    - "(悬停|停留) <duration> @do=wait @end"
    - "<correction> @correct (<clause> | <fragment> @end | [<lead>] <vehicles> <go> @end)"
    - "'啊不|哦不|呃不' @correct <metric> @set=distance_m @end"
  then:
    - "['以后|之后|后|完|完了|完以后|完之后|完后'] ('然后|接着|随后|再|就|并|并且|最后|另外')+"
    - "'以后|之后|后|完|完了|完以后|完之后|完后'"
    - "('到了|到达|到位|到那|到那儿|到那里|到地方|完事|完事儿|拍完|搜完|飞完|结束') ['了'] ['以后|之后|后'] ['再|就'] | '了' ('再|就|以后|之后|后')+"

  # 不是 corrects only before a pause: 不是去东门 is a negation.
  correction_word: "'不对|更正|纠正|错了|说错了|我说错了|说错|搞错了|弄错了|口误|不不|不不不' | '不是|不' ,"
  correction: "(<correction_word>+ ['是|应该是|还是|改|改成|改为|换成|换'] | '改成|改为|换成|还是|改')"
  opening_correction: "('不对|更正|纠正|错了|说错了'+ ['是|应该是|改|改成|改为|换成|换'] | '改成|改为|换成' | @rare '改|换') @correct"
  # Values with no verb, which answer a question or correct a command.
  fragment:
    - "[<lead>] <vehicles>"
    - "<destination>"
    - "<metric> @set=distance_m"
    - "<angle> | <duration> | <pace> @set=speed_mps | 半径 <metric> @set=radius_m"
    - "<heading> | '上' @direction=up | '下' @direction=down"

  action:
    - "<takeoff> @do=takeoff"
    - "<goto> @do=goto"
    - "<move> @do=move"
    - "<set_height> @do=set_height"
    - "<set_speed> @do=set_speed"
    - "<turn> @do=turn"
    - "<orbit> @do=orbit"
    - "<search> @do=search"
    - "<wait> @do=wait"
    - "<hold> @do=hold"
    - "<resume> @do=resume"
    - "<return> @do=return"
    - "<land> @do=land"
    - "<photo> @do=photo"
    - "<record_start> @do=record_start"
    - "<record_stop> @do=record_stop"

  # The vehicle comes after the place or the verb.
  inverted:
    - "[目标|目的地] <named_place> [<stated_height> | <length> @set=height_m] [<lead>] <vehicles> <go> [<purpose>] <manner>* @do=goto"
    - "(召回|撤回|收回|叫回|回收|'调回') <vehicles> @do=return"
    - "放飞 <vehicles> @do=takeoff"
    - "<circle> [<lead>] <vehicles> <orbit_verb> <orbit_manner>* @do=orbit"
    - "{place} ['交给'|<lead>] <vehicles> [去|'负责'] <search_verb> <manner>* @do=search"
  two_steps:
    - "'在' <destination> @do=goto @end <land> @do=land"
    - "(降落|'落') '到|在' <destination> @do=goto @end @do=land"

  stay: "['然后|并|后|再'] [原地] (悬停|待命|'等着|等候') !(<duration>)"
  manner: "<stated_height> | <stated_speed>"

  takeoff:
    - "[<stated_height>] ['原地|开始|执行|垂直'] (起飞|升空|'飞起来|升起来|放飞|起来|上天|离地|放起来') [<takeoff_height>] [<stay>]"
  takeoff_height: "[起飞] <stated_height> | [升|上升|爬升|飞] (到|至) [高度] <height> [高度|'高'] | <length> @set=height_m [高度|'高']"

  go:
    - "去|到|前往|飞往|飞到|飞去|飞向|飞至|飞回|回到|返回|赶到|赶往|赶去|开到|开往|走到|跑到|跑去|过去"
    - "'飞|回|去往|去到|去趟|去一趟|跑一趟|飞一趟|到达|抵达|转到|转往|转去|转场到|移到|挪到|派到|派去|派往|调到|调去|调往|直飞|直奔|奔赴|奔|赶赴|赶回|走去|走回|跑回|开去|过去到|飞过去到|转移去|改去|改飞|转飞|支援|增援|上|退到|退回|撤到|撤回|飞过去'"
    - "(移动|机动|转移|前进|前出|出发) (到|至|去|前往)"
  purpose: "'看看|看一看|看一眼|看|看下|瞧瞧|瞅瞅|瞅一眼|查看|侦察|侦查|观察|探探路' ['情况']"
  goto:
    - "<manner>* <go> <destination> [<length> @set=height_m [高度|'高']] ['去|来|走|跑'] ['一趟'] <manner>* [<purpose>] [<stay>]"
    - "<manner>* <toward> <destination> [方向] (飞|走|'去|开|飞行|前进|移动|出发|飞去|飞过去|过去|靠拢|赶') <manner>*"
    - "'到了' <destination> !(!('以后|之后|后'))"
    - "(目标|目的地) <destination> <manner>*"
    - "@rare (去|前往|飞往|飞到|'飞去|过去|出发') @cost=2"

  travel: "飞|走|飞行|移动|平移|前进|'开|跑|挪|移|退|靠|飘|推进|行进|挪动|平飞|撤|后退|偏|靠一靠|前出|机动|飞过去|飞出去|去|拉|来'"
  move:
    - "[<stated_speed>] <toward> <heading> ['再'] [<travel>] [<distance> | <a_little>] [<stated_speed>] [<stay>]"
    - "@rare <heading> <travel> <distance> [<stated_speed>] | <compass> [方向] <length> @set=distance_m"
    - "((前进|直行|'直走') @direction=forward | (后退|倒退|'退后|后撤') @direction=back) [<distance> | <a_little>] [<stated_speed>]"
    - "(<rise> @direction=up | <sink> @direction=down) [高度] [<distance> | <a_little>] [<stated_speed>] [<stay>]"
    - "@rare (('高' | 高度 ('加|增加' | <rise>)) @direction=up | ('低' | 高度 ('减|减少' | <sink>)) @direction=down) (<distance> | <a_little>)"
  rise: "上升|升高|爬升|拉高|'升|爬高|抬高|提高|提升|拉升|飞高|调高|加高' | <toward> 上 ['再'] ['飞|升|拉|爬|提|抬|走|爬升|移动']"
  sink: "下降|降低|'降|压低|下压|飞低|调低|放低|下调' | <toward> 下 ['再'] ['飞|降|压|落|走|放|移动']"

  set_height:
    - "<stated_height> [飞行] [<stay>]"
    - "[高度] (<rise> | <sink> | '拉|爬|压|上|下|调|调整') [高度] (到|至) [高度] [<height> [['的'] 高度|'高'|高空]] [<stay>]"
    - "飞 (到|至) [高度] <length> @set=height_m [['的'] 高度|'高'|高空] [<stay>]"
    - "定高 <height> | 高度 <adjust> | '调整|设置|改' 高度 ['为|到|至'] [<height>]"
  set_speed:
    - "<stated_speed> [飞行|'飞|走']"
    - "(加速|减速|提速|降速) [(到|至) [<speed_value>]] | 限速 <speed_value> | 速度 <adjust>"

  rotate: "转|旋转|'转向|转弯|转动|偏转|偏|拐|打|摆|转个|扭|调'"
  turn:
    - "['原地|机头|航向|方向']* [<toward>] ((右|顺时针) | (左|逆时针) @negative) ['边|侧|方向'] <rotate> (<angle> | {number} @set=degrees | '半圈' @plus=180 @set=degrees | '一圈' @plus=360 @set=degrees)"
    - "['原地|机头|航向|方向']* [<toward>] (右|顺时针|(左|逆时针) @negative) <rotate>"
    - "['原地'] (掉头|'向后转|掉个头|调个头|转身|转个身') @plus=180 @set=degrees"

  radius: "['以'] [环绕|盘旋] 半径 ['为|是'] <metric> @set=radius_m | ['以'] <length> @set=radius_m ['为|的'] 半径"
  circle: "'以' <named_place> '为' (中心|圆心) <orbit_manner>*"
  circling: "(环绕|盘旋|绕飞|绕圈|'转圈|兜圈|兜圈子|绕圈子|打转|绕行|画圈') [飞行] ['一圈|一周'] | '转|绕|飞|兜' '一圈|一周|个圈|圈'"
  orbit_verb: "<circling> | '转|绕|飞|飞行'"
  orbit_manner: "<radius> | <stated_height>"
  orbit:
    - "<orbit_manner>* (环绕|围绕|绕|绕着|围着|绕飞) <named_place> <orbit_manner>* [<orbit_verb> | '一圈|一周'] <orbit_manner>*"
    - "<orbit_manner>* (('在|到|去') <named_place> [<length> @set=height_m] <orbit_manner>* | <circle>) <circling> <orbit_manner>*"
    - "['原地'] <circling> <orbit_manner>*"

  search_verb: "(搜索|搜寻|搜查|'搜|搜救|排查|扫描|扫|搜一搜|巡查|找人|搜人') ['一遍']"
  search_area: "<named_place> [('周围|周边|附近|方圆') [<length> @set=radius_m] ['范围|以内|内|范围内']]"
  search:
    - "(继续|'接着') <search_verb> <named_place> [<stated_height>] @continues"
    - "<orbit_manner>* ['去|开始'] <search_verb> [<search_area>] <orbit_manner>*"
    - "<orbit_manner>* ('在|对|把|去|到' <search_area> | <circle>) <orbit_manner>* ['进行|展开|开始'] <search_verb> <orbit_manner>*"

  wait: "['原地'] (等待|'等|等候'|停留|待命) ['个|上'] <duration>"
  resume: "继续 | (继续|恢复) ([执行] ['刚才的|之前的|原来的|原'] (任务|飞行|'飞|走|搜|搜索|航线|工作') | 执行) | '接着' (飞|走|'干|搜|来' | [执行|'做|干|飞'] ['刚才的|之前的|原来的'] 任务 | 执行) | (任务|飞行) 继续"
  return:
    - "['开始|执行|自动|一键|紧急'] (返航|返回|回来|回家|回航|'回去|归队|飞回来|飞回去|撤回来|撤回|收回来|叫回来|召回|召回来|调回来|跑回来|走回来|往回飞|往回走|返程|回撤|撤回去|收回|回收|飞回家|弄回来|喊回来|招回来|拉回来|开回来|原路返回|返回来|退回来|打道回府')"
    - "(返回|回到|飞回|'回') (起飞点|起点|出发点|返航点|原点)"
  land: "['开始|执行|原地|就地|紧急'] (降落|着陆|落地|'落下来|降落下来|迫降|落下去|落到地面|降到地面|降落地面|着地')"

  photo:
    - "(拍|'照|抓拍|拍摄') ['一|个|完|下|几'] ['张'] ['现场'] (照|照片|'相|图|相片|图片') ['一张|取证|留证|留存'] | '来' ['一'] '张' 照片"
    - "(拍|'照') ['一'] '张' | 抓拍 ['一张']"
  video: "录像|录影|摄像|'录制|录视频|视频|拍视频|拍摄' ['视频']"
  record_start: "(开始|开启|打开|启动|'开|开个') <video> | ['把'] <video> (打开|'开始|开开|开启|开起来') | 录像 | '录' ['一|个'] ('段' ['视频|像'] | '视频|像') | '开录|开始录|录起来'"
  record_stop: "(停止|结束|关闭|关掉|'停|关|暂停|停掉') <video> | ['把'] <video> (关掉|关闭|'停止|结束|停掉|关了|停了|关上|停|关|停下') | '别|不用|不要|不' ('录|录像') '了' | '停录|停止录'"
