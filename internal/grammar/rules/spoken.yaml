# What a recogniser may be steered towards. Sentences that are no command are here so that they can win.
# Confirmation is not here: it comes only from a free reading.
version: 1
rules:
  spoken:
    - "[<spoken_lead>] [<attention>] [<opening_correction>] <orders> [<spoken_end> | <spoiler>]"
    - "[<spoken_lead>] [<who>] (<withheld> | <spoken_urge>) <action> [<spoken_end> | <spoiler>]"
    - "<withheld> <clause>"
    - "[<asking>] ['现在'] <question> <question_end>"
    - "<vehicles> '现在' <about_vehicle> <question_end>"
    - "<expenses> | <retraction> | <restriction> | <navigation> | <cancel> | <repeat>"
  spoken_lead: "'嗯|那个|请|麻烦|现在|快'"
  spoken_urge: "'立即|立刻|马上|赶紧|赶快|快|现在|一起|都'"
  spoken_end: "'吧|啊|完毕|一下'"
  withheld: "'不要|别|不|不用|不能|不许|禁止|没|没有|还没|先别|先不|暂时不|已经|正在|准备|能不能|要不要|如果'"
  spoiler: "'吗|了|了吗|没有|了没有|了没'"

  spoken_digit: "'一|二|两|三|四|五|六|七|八|九|1|2|3|4|5|6|7|8|9'"
  spoken_count:
    - "[('一|二|两|三|四|五|六|七|八|九') '千' ['零']] [('一|二|两|三|四|五|六|七|八|九') '百' ['零']] <spoken_tens>"
    - "[('一|二|两|三|四|五|六|七|八|九') '千'] ('一|二|两|三|四|五|六|七|八|九') '百|千'"
    - "'幺|拐' | <radio_digit> <radio_digit> [<radio_digit>] | '1|2|3|4|5|6|7|8|9' '0|1|2|3|4|5|6|7|8|9'*"
  radio_digit: "'幺|两|三|四|五|六|拐|八|九|洞'"
  spoken_tens: "['一|二|三|四|五|六|七|八|九'] '十' ['一|二|三|四|五|六|七|八|九'] | '一|二|两|三|四|五|六|七|八|九'"
  spoken_number: "<spoken_count> | (<spoken_count> | '零|0') '点' '零|一|二|三|四|五|六|七|八|九|0|1|2|3|4|5|6|7|8|9'+"
