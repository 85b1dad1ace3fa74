# A sample, written by a model to show the format. Do not use it in the field.
version: 1
rules:
  - name: 示例低电量规则
    when: {battery_below_pct: 25}
    answer: 电量低于百分之二十五，立即返航，回不来就选空旷处降落。
  - name: 示例失联规则
    topics: [失联, 掉线, 失去联系]
    answer: 记下最后的位置和时间，保持起飞点空旷，等待自动返航，并通知飞手准备接管。
