# Expenses, notes, the console's views, and changes to the site.
version: 1
rules:
  expense_name:
    - "'打车|吃饭|早饭|午饭|晚饭|早餐|午餐|晚餐|夜宵|宵夜|盒饭|快餐|伙食|加油|柴油|汽油|住宿|停车|租车|修车|洗车|车票|高铁票|火车票|机票|快递|矿泉水|饮用水|泡面|方便面|面包|药品|口罩|手套|雨衣|绳子'"
    - "'停车|过路|过桥|高速|油|车|饭|餐|住宿|维修|快递|电话|话|运|打车|伙食|租车|医药' '费'"
    - "'打車|吃飯|盒飯|午飯|晚飯|早飯'"
    - "'买' {words} | {words} '费'"
  # With 块 or 元 after it, any short name will do.
  any_name: "{words}"
  yuan: "'块钱|块|元|圆'"
  money: "{number} <yuan> [{digit} ['毛|角'] @times=0.1 [{digit} ['分'] @times=0.01]] ['钱|整|正'] | {digit} '毛|角' ['钱'] @times=0.1"
  spent: "'花了|用了|付了|花|花费|一共|总共|共'+"
  expense:
    - "{label} [<spent>] ['¥'] (<money> | {number}) @spend"
    - "{any_label} [<spent>] <money> @spend"
  expenses:
    - "['记一笔|记笔账|记个账|记一笔账|记账|记一下账|报销' | <note_lead>] ['今天|刚才|中午|晚上|早上'] <expense> (['还有|另外|和|然后|再加'] <expense> | <correction> @correct (<expense> | (<money> | {number}) @spend))*"

  note_lead:
    - "'记录|记一下|记下|记下来|记录一下|记录下|记录下来|备注|备注一下|备忘|登记|登记一下|做个记录|记一条|记上|记个事|记一笔|写一下|写下'"
  note: "<note_lead> !('了|的|过|吗|来了|下了') {note}"

  view:
    - "地图 @view=map | (日志|'指令记录|命令记录') @view=journal | ('记录|账本|账单|台账') @view=records"
    - "('健康|系统|健康状态|系统状态|状态|设备状态') @view=health | '对话' @view=conversation"
  navigation:
    - "(打开|显示|切换到|切换|'切到|切回|调出|看|看看|看下|查看|回到|返回|转到|进入|跳到|跳转到|换到|我要看|切换回') <view> ['页|页面|界面|视图|列表']"
    - "'把' <view> ['页|页面|界面'] '打开|调出来|切出来'"

  site_change:
    - "['把|将'] (<vehicles> ['的'] ['当前|目前|所在'] ['的'] 位置 | '这里|这儿|当前位置') ('记为|记成|标为|标记为|命名为|存为|设为|叫做') {words}"
    - "['把|将'] <at_place> ['周围|周边|附近|方圆'] [半径] [<length>] ['内|以内|范围|范围内'] ('设为|划为|设成|划成|设置为|设置成|标为') (禁飞区|禁飞)"
    - "['把|全场'] (限高|'高度上限|高度限制') [<adjust>] <metric>"
