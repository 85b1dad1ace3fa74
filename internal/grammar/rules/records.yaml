# Expenses, notes, and the console's views.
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
  last_record: "'上一条|上条|上一笔|最后一条|最后一笔|刚才那条|刚才那笔|刚才' ['的']"
  retraction:
    - "(<last_record> ['记录'] '记错了|记得不对|记的不对|写错了' | <last_record> '记录' '错了|不对|作废|有误' | '记错了') @retract [<restated>]"
    - "('撤销|删除|删掉|作废|划掉' <last_record> '记录|记的' | '把' <last_record> '记录|记的' '删掉|删了|划掉|作废|撤销') @retract"
  restated: "['应该是|是|改成|改为'] (<expense> | (<money> | {number}) @correct @spend) | <note>"

  view:
    - "地图 @view=map | (日志|'指令记录|命令记录') @view=journal | ('记录|账本|账单|台账') @view=records"
    - "('健康|系统|健康状态|系统状态|状态|设备状态') @view=health | '对话' @view=conversation"
  navigation:
    - "(打开|显示|切换到|切换|'切到|切回|调出|看|看看|看下|查看|回到|返回|转到|进入|跳到|跳转到|换到|我要看|切换回') <view> ['页|页面|界面|视图|列表']"
    - "'把' <view> ['页|页面|界面'] '打开|调出来|切出来'"
