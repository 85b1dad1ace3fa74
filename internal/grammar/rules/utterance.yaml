# Whole utterances, and the cues that explain one that is not understood.
version: 1
rules:
  # Matched with no fillers, so that 请确认 and 确认吧 do not confirm.
  bare_utterance:
    - "<confirm_word>+ [执行] @outcome=confirm"
    - "(<confirm_word> <vehicles> | <vehicles> <confirm_word>) [执行] @end @outcome=confirm"
    - "'收到|好|好的|嗯|哦|噢|啊|明白|知道了|是|是的|对|对的|可以|行|同意|正确|没错|执行|证实|ok'+ @acknowledge"
    # A recogniser often writes a lone 停 as 听.
    - "[<vehicles>] [快|紧急|赶紧] 停+ [下|住|下来] @do=hold @end"
  # Other characters may stand for these only with the very same tones: 却认 does, and 缺人 does not.
  confirm_word: "确认|确定"

  utterance:
    - "[<attention>] [<opening_correction>] <orders>"
    - "[<opening_correction>] <fragment> @end"
    - "[<vehicles>] <cancel>+ @end @outcome=cancel"
    - "<repeat> @outcome=repeat"

  cancel:
    - "['先|全部|都'] (取消|'撤销|作废|放弃') ['掉|了'] ['刚才的|刚才|这条|这个|上一条'] [指令|命令|任务|执行|操作]"
    - "'[刚才的|刚才那条|这条] [指令|命令] (取消|作废)'"
    - "'算了|不要了|不用了|不去了|不飞了|别去了|别飞了|别执行|不要执行|不执行|不确认|不同意|不对|不是|不行|不要|不用|不|否定|错了'"
  repeat:
    - "['没听清|没听清楚|没听见'] (再说|重复|重说|再念|再讲|再报) [一遍|一次]"
    - "'[你] [刚才] 说 [的] (什么|啥) | 没听清 [楚]'"

  # Words that may come before any other without changing the meaning.
  filler:
    - "'嗯|啊|呃|额|哎|唉|诶|哦|噢|呀|吧|哈|喂|喽|那个|这个|那么|那就|好的|好|来'"
    - "'请|麻烦你|麻烦|帮我|帮忙|给我|你|你们|咱们|谢谢|完毕|over'"
    - "'立即|立刻|马上|赶紧|赶快|尽快|迅速|快点|快|现在|直接|先|一下|一起|同时|都|也'"

  question_cue:
    - "'吗|么|呢|哪|谁|啥|多少|多远|多高|多久|多快|多大|多长|怎样|如何|是否|能否|可否|为何'"
    - "'几 !(乎)' | {a_not_a}"
    - "'(没|没有) ,'"
  negation_cue: "'不|别|没|勿|莫|甭|禁止|严禁|暂缓|取消|无需|算了'"
  # A sentence with one of these is an attempt at a command, which cancels a waiting proposal.
  command_cue:
    - "起飞|返航|降落|悬停|'升空|召回|飞往|飞到|飞去|前往|上升|下降|爬升|升到|降到|高度|前进|后退|左转|右转|环绕|盘旋'"
    - "'(向|往|朝) (东|南|西|北|前|后|左|右|上|下)'"
    - "<numbered_vehicle> | {alias} | <go> {place}"

  # What the router sees in place of names and lengths.
  placeholder_vehicle: "<numbered_vehicle> | {alias} | <dog>"
  placeholder_place: "{place}"
  placeholder_length: "{number} (米|公里|千米)"
