# Ways of naming vehicles. Each mention ends with @vehicle.
version: 1
rules:
  drone: "(无人机|飞机|飞行器) @kind=drone"
  dog: "(机器狗|机械狗|机器犬|'狗') @kind=dog"
  kind: "<drone> | <dog>"
  numbers: "['第'] {vehicle_number} ((,|'和|跟|与') {vehicle_number})*"
  numbered_vehicle:
    - "<numbers> 号 (机 @kind=drone | <kind>)"
    - "<kind> <numbers> 号"
  vehicle:
    - "<numbered_vehicle> @vehicle"
    - "<numbers> 号 @kind=drone @vehicle @cost=1"
    - "{alias} @vehicle"
    - "<kind> @vehicle @cost=1"
  everyone:
    - "(所有|全部|全体|'各') ['的'] <kind> @everyone @vehicle"
    - "<kind> (全部|全体|'全都|全') @everyone @vehicle"
    - "(全体|全部|'全都|全员|所有|各单位|大家') ['的'] [设备|单位|装备] @everyone @vehicle"
  listed_vehicles: "<vehicle> (['和|跟|与|及|以及|还有'] <vehicle>)* ['两架|三架|俩']"
  vehicles:
    - "<listed_vehicles>"
    - "<everyone>+"
    - "'除了|除' <listed_vehicles> ['以外|之外|外'] @except ('其他|其它|其余|剩下' ['的'] [<kind>] ['全部'] @everyone @vehicle | <everyone>)"

  lead: "派|让|叫|'把|用|请|令|命令|通知|安排|指挥|呼叫|调|派出|派遣|由|将|给|控制|要'"
  who:
    - "[<lead>] [<vehicles> <correction> @forget_vehicles [<lead>]] <vehicles> ['注意|听令'] ['的']"
    - "[<lead>] '它|他|它们|他们' ['的']"
  attention: "[<everyone> @forget_vehicles] '注意'+"
