# A hold is looked for even in a sentence that is not otherwise understood, and the words after it do not matter.
version: 1
rules:
  # What a vehicle can be told to stop doing. 停止录像 and 停止播放 are no holds.
  motion: "'前进|后退|飞行|移动|运动|行动|动作|任务|作业|执行|上升|下降|爬升|返航|降落|起飞|搜索|环绕|盘旋|一切|所有 (动作|任务|行动)|当前任务'"
  hold:
    - "['原地|就地|紧急|保持'] ('停'+ ['下|住|下来|一停|会|一会|一会儿|在原地|在那'] !('车|电|水|机') | (停止|暂停|'中止|终止') [<motion>] !('继续') | 悬停+ [<duration>] | 急停)"
    - "'别动|不要动|不许动|不准动|别乱动|别再动|原地不动|保持不动|站住|站着别动|刹车|刹住|定住|稳住|打住|待着别动|stop'"
    - "(原地|就地) (待命|'等待|等着') | 保持 [当前] 位置"

  # These match the start of a phrase.
  hold_opening:
    - "[<who>] <hold> , @do=hold"
    - "[<who>] <hold_word> @do=hold"
    - "<vehicles> '停止|暂停' !('录|拍|摄|充电|播|了|过|吗|没|的') @do=hold"
  hold_word:
    - "['原地|就地|紧急'] '停+ | 悬停 | 刹车' !(<other_word> | <not_after_hold>)"
    - "['原地|就地|紧急'] '停+ (下|住|下来) | 急停 | (停止|暂停) <motion> | 紧急停止 | 别动|不要动|不许动|站住|稳住|定住' !(<not_after_hold>)"
  # These match anywhere, so they are only the urgent forms.
  hold_anywhere:
    - "[<vehicles>] '(快|赶紧|赶快|立即|立刻|马上|紧急|快点|给我|全部|全体|都) (停+ [下|住|下来|止] | 悬停) | 停停+ | 急停 | 别动|不要动' !(<not_after_hold> | ['止'] '车|电|水|录|拍|播') @do=hold"
    - "<vehicles> ['也'] ('停' ['下|住|下来'] | '悬停') , @do=hold"

  # These make a question or a report of it.
  not_after_hold: "'(停|下|住|来|止)* (了|过|着|的|得|吗|么|没|不停|还是|多久|多长|在哪|哪)'"
  # Straight after 停, these make another word.
  other_word:
    - "'止|中|时|几|在|到'"
    - "'电|水|气|车|课|产|业|工|运|用|播|放|靠|留|泊|机|飞|诊|摆|顿|掉|职|赛|牌|火|战|录|拍|摄|来的|键|按钮|功能|状态|精度|高度|位置'"
  not_before_hold:
    - "'不|别|没|没有|不要|不用|不能|不许|不准|不必|不会|无需|禁止|取消|解除|已|已经|正在|就|再|才|要不要|是否|能|会|雨|雪|风'"
    - "'(不要|不用|不能|别|就|再) (立即|立刻|马上|赶紧|紧急|全部|都|停)'"
