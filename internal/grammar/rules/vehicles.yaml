# Ways of naming vehicles. Each mention ends with @vehicle.
version: 1
rules:
  drone: "无人机|飞机|飞行器"
  dog: "机器狗|机械狗|机器犬|'狗|机器人|狗子'"
  kind: "<drone> @kind=drone | <dog> @kind=dog"
  numbers: "[@rare '第'] {vehicle_number} ((@rare ,|'和|跟|与') {vehicle_number})*"
  numbered_vehicle:
    - "<numbers> 号 (机 @kind=drone | <kind>)"
    - "<kind> <numbers> 号"
  vehicle:
    - "<numbered_vehicle> @vehicle"
    - "<numbers> 号 @kind=drone @vehicle @cost=1"
    - "{alias} ['号'] @vehicle"
    - "{call_sign} @kind=drone @vehicle @cost=2"
    - "<kind> @vehicle @cost=1"
  everyone:
    - "(所有|全部|全体|'各|每架|每台|每个') ['的'] (<kind> | '机' @kind=drone) @everyone @vehicle"
    - "<kind> (全部|全体|'全都|全') @everyone @vehicle"
    - "(全体|全部|'全都|全员|所有|各单位|大家') ['的'] [设备|单位|装备] @everyone @vehicle"
  listed_vehicles: "<vehicle> (['和|跟|与|及|以及|还有'] <vehicle>)* ['两架|三架|两个|两台|俩|你俩']"
  vehicles:
    - "<listed_vehicles>"
    - "<everyone>+"
    - "'除了|除' <listed_vehicles> ['以外|之外|外'] @except ('其他|其它|其余|剩下' ['的'] [<kind>] ['全部'] @everyone @vehicle | <everyone>)"

  lead: "派|让|叫|'把|用|请|命令|通知|安排|派出' | @rare '喊|拿|令|告诉|放|上|出动|指挥|呼叫|调|派遣|由|将|给|控制|要'"
  who:
    - "[<lead>] [@rare <vehicles> <correction> @forget_vehicles [<lead>]] <vehicles> ['注意|听令'] ['的']"
    - "[<lead>] '它|他|它们|他们' ['的']"
  attention: "[<everyone> @forget_vehicles] '注意'+"
