# Whole utterances, and the cues that explain one that is not understood.
version: 1
rules:
  # Matched with no fillers, so that 请确认 and 确认吧 do not confirm.
  bare_utterance:
    - "<confirm_word>+ [<execute>] @outcome=confirm"
    - "(<confirm_word> <vehicles> | <vehicles> <confirm_word>) [<execute>] @end @outcome=confirm"
    - "'收到|好|好的|嗯|哦|噢|啊|明白|知道了|是|是的|对|对的|可以|行|同意|正确|没错|执行|证实|ok'+ @acknowledge"
    # A recogniser often writes a lone 停 as 听.
    - "[<vehicles>] [快|紧急|赶紧] 停+ [下|住|下来] @do=hold @end"
  # Other characters may stand for these only with the very same tones: 却认 does, and 缺人 does not.
  confirm_word: "确认|确定"
  execute: "执行|知行|指行|至行" # in any tone

  utterance:
    - "[<attention>] [<opening_correction>] <orders> ['嘛|就行|就好|就可以|即可']"
    - "[<asking>] <question> <question_end> @end"
    - "<expenses> | <note> | <retraction> | <navigation> | <site_change> @end"
    # Where kinds mix, a question must name its own vehicle: 去东门，电量够吗 is no order to go.
    - "[<aside> [<then>]] <clause> (<later_clause>)* [[<then>] (<aside> | <note>)] @cost=3"
    - "<aside> [<then>] (<aside> | <note> | [<asking>] <question> <question_end> @end) @cost=3"
    - "[<opening_correction>] <fragment> @end"
    - "[<vehicles>] <cancel>+ @end @outcome=cancel"
    - "<repeat> @outcome=repeat"

  aside: "<expenses> | <navigation> | , [<asking>] <vehicles> ['的'] <about_vehicle> <question_end> , @end"

  cancel:
    - "['先|全部|都'] (取消|'撤销|作废|放弃') ['掉|了'] [<that>] [指令|命令|任务|执行|操作]"
    - "['把'] <that> [指令|命令|任务] (取消|'作废|撤销|撤了|不算|不要|不执行|算了') ['掉|了'] | (指令|命令|任务) (取消|'作废')"
    - "'别|不要|不用|不|暂不|暂时不' ('执行|去|飞|发|弄|搞') ['了'] | '当我没说|不算|撤了|拉倒'"
    - "'算了|不要了|不用了|不确认|不同意|不对|不是|不行|不要|不用|不|否定|错了'"
  that: "'刚才|刚刚|前面|上面' ['的'] ['那条|那个|那句'] | '这条|这个|那条|上一条|上条'"
  repeat:
    - "['没听清|没听清楚|没听见'] (再说|重复|重说|再念|再讲|再报|复述|再读|再来 ('一遍') | '重新' ('说|念|报')) [一遍|一次]"
    - "'[你] [刚才] 说 [的] (什么|啥) | 没听清 [楚]'"

  # Words that may come before any other without changing the meaning.
  filler:
    - "'嗯|啊|呃|额|哎|唉|诶|哦|噢|呀|吧|哈|喂|喽|啦|咯|哟|那个|这个|那么|那就|那|就是|就是说|这样|这样子|我说|听着|好的|好|好了|好嘞|行|来|来吧'"
    - "'请|麻烦你|麻烦|劳驾|辛苦|帮我|帮忙|替我|给我|你|你们|咱们|咱|谢谢|完毕|over'"
    - "'立即|立刻|马上|赶紧|赶紧的|麻溜的|赶快|尽快|迅速|火速|快速|速速|抓紧|抓紧时间|麻溜儿|麻溜|麻利点|搞快点|快点|快点儿|快些|快|现在|这就|直接|先|首先'"
    - "'一下|一下子|一哈|一起|一块|一块儿|一同|一齐|同时|统一|都|也'"

  question_cue:
    - "'吗|么|呢|哪|谁|啥|咋|好多|好远|好高|好久|多少|多远|多高|多久|多快|多大|多长|怎样|如何|是否|能否|可否|为何'"
    - "'几 !(乎)' | {a_not_a}"
    - "'(没|没有|不) ,' !({words})"
  negation_cue: "'不|别|没|勿|莫|甭|禁止|严禁|暂缓|取消|无需|算了'"
  # A sentence with one of these is an attempt at a command, which cancels a waiting proposal.
  command_cue:
    - "起飞|返航|降落|悬停|'升空|召回|飞往|飞到|飞去|前往|上升|下降|爬升|升到|降到|高度|前进|后退|左转|右转|环绕|盘旋'"
    - "'(向|往|朝) (东|南|西|北|前|后|左|右|上|下)'"
    - "'取消|作废|撤销|算了|不要|不对|别' | <go> {place}"
    - "'限高' | '设|划' ['为|成|立|置|个|一个'] '禁飞' | '禁飞区' '设|划'"
  # So is one with a vehicle's name, unless the router finds it to be a question.
  name_cue: "<numbered_vehicle> | {alias} | <dog>"

  # Things that vehicles do, and voiced cannot ask of them.
  unsupported_cue:
    - "'探照灯|照明|开灯|关灯|夜航灯|喊话|广播|抛投|空投|投放|投掷|投下|扔下|吊运|喷洒|喷水|灭火|云台|变焦|热成像|红外|测温|建模|测绘'"
    - "'跟随|跟踪|跟着|跟上|追踪|巡逻|巡航|编队|翻滚|空翻|解锁|上锁|关机|开机|重启|断电|电机|停桨|开伞|自毁|坐下|趴下|握手|爬楼|上楼|校准'"
  # A steered reading may not lose one of these.
  withholding_cue: "'不|别|没|勿|甭|禁止|吗|么|呢|如果|要是|假如|已经|正在|准备|取消' | '了' ,"

  # With one of these, a sentence that no pattern takes is not for the LLM to make an order of.
  hearsay_cue:
    - "'说|讲|问|觉得|认为|以为|建议|提议|可能|也许|或许|或者|打算|计划|想|本来|原来|应该|差点'"
    - "'的话|万一|一旦|除非|只要|假设|若|等|时候|昨|刚|明天|早上|晚上|下午|上午|待会|一会|稍后|回头|曾经|上次|下次|除了' | '了|过' ,"
  any_quantity: "<length> @set=distance_m | <angle> | <duration> | <pace> @set=speed_mps | {number} @set=distance_m"

  # What the router sees in place of names and lengths.
  placeholder_vehicle: "(<numbered_vehicle> | <numbers> '号' @kind=drone | {alias} | <dog> @kind=dog) @vehicle"
  placeholder_place: "{place}"
  placeholder_length: "{number} (米|公里|千米)"
