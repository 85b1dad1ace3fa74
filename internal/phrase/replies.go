package phrase

import (
	"slices"

	"voiced/internal/intent"
)

// Replies that never vary. Give one to Split to say it.
const (
	Cancelled        = "已取消。"
	Replaced         = "上一条指令已取消。"
	NothingWaiting   = "现在没有等待执行的指令。"
	StillWaiting     = "指令还没有执行，请说确认或取消。"
	HearItFirst      = "请先听完。"
	WrongVehicle     = "编号不对，指令还没有执行。"
	RestIgnored      = "其余指令请重新下达。"
	NothingToRepeat  = "刚才没有说过话。"
	CannotAnswer     = "这个问题我还不会回答。"
	CannotRecord     = "注意，存储出错，这条没有记下。"
	SlowToRecord     = "存储很慢，这条还没有记下。"
	NothingToRetract = "没有可以更正的记录。"
	NotAnExpense     = "上一条不是开销，没有改动。"
	CannotChangeSite = "注意，场地没有改动。"
	SlowToSave       = "改动已生效，还没有保存。"
	NotSaved         = "注意，没能保存，重启后会丢失。"
	WhichPlace       = "请说明是哪个地点。"
	NoHome           = "还不知道起飞点在哪里。"
	NoPlaces         = "场地里还没有别的地点。"
	NoVehicles       = "没有别的设备的位置。"
	NoWork           = "现在没有正在执行的任务。"
	CannotEstimate   = "算不出够不够返航。"
	NoLedger         = "存储出错，查不到记录。"
	NoHandbook       = "没有配置手册，我不能给建议。"
	NotInHandbook    = "手册里没有这方面的内容。"
	Overtaken        = "这句话已被后面的话取代。"
	Switched         = "已切换。"
	AnotherWaits     = "等待确认的指令已经变了，请重新看一下。"
	NoConsole        = "没有可以切换的画面。"
	Listening        = "我在，请下达指令。"
	Understood       = "好的。"
	NotUnderstood    = "没听懂，请再说一遍。"
	NotHeard         = "没听到声音。"
	AudioBroken      = "声音不完整，请再说一遍。"
	CannotRecognise  = "语音识别不可用。"
	Reloaded         = "场地资料已更新。"
	ReloadFailed     = "场地资料有错，仍用原来的。"

	nothingToHold = "没有需要叫住的设备。"
	holdUnsent    = "注意，通信中断，叫不住，正在重试。"
)

var questions = map[intent.Slot]string{
	intent.SlotVehicle: "哪一台？", intent.SlotPlace: "去哪里？", intent.SlotDistance: "多少米？", intent.SlotHeight: "高度多少米？",
	intent.SlotSpeed: "速度每秒多少米？", intent.SlotDegrees: "转多少度？", intent.SlotSeconds: "等多少秒？", intent.SlotDirection: "往哪个方向？",
}

var objections = map[intent.Why]string{
	intent.WhyTooLong:        "太长了，请分开说。",
	intent.WhyNegated:        "好的，不发指令。",
	intent.WhyUnknownVehicle: "没有这个编号，请再说一遍。",
	intent.WhyUnknownPlace:   "没有这个地点。",
	intent.WhyDoubtfulNumber: "数字不明确，请再说一遍。",
	intent.WhyUnsupported:    "不支持这个操作。",
	intent.WhyUnsure:         "没听清，请再说一遍。",
	intent.WhyAmbiguous:      "意思不明确，请换个说法。",
}

// Ask says why an attempt at a command was not taken, and asks for what is missing.
func Ask(why intent.Why, missing intent.Slot) Line {
	text := objections[why] + questions[missing]
	switch {
	case text != "":
	case why == intent.WhyIncomplete:
		text = "要做什么？"
	default:
		text = NotUnderstood
	}
	return Split(text)
}

func fixedReplies() (line Line) {
	for _, text := range []string{
		Cancelled, Replaced, NotUnderstood, StillWaiting, HearItFirst, NothingWaiting, NotHeard, WrongVehicle, RestIgnored,
		NothingToRepeat, CannotAnswer, CannotRecord, SlowToRecord, NothingToRetract, NotAnExpense, CannotChangeSite, SlowToSave, NotSaved, Overtaken,
		WhichPlace, NoHome, NoPlaces, NoVehicles, NoWork, CannotEstimate, NoLedger, NoHandbook, NotInHandbook, NoConsole, Switched, AnotherWaits, Listening, Understood, AudioBroken, CannotRecognise,
		Reloaded, ReloadFailed, nothingToHold, holdUnsent,
	} {
		line = append(line, Split(text)...)
	}
	for slot := range questions {
		line = append(line, Ask("", slot)...)
	}
	for why := range objections {
		line = append(line, Ask(why, "")...)
	}
	return slices.Concat(line, Ask(intent.WhyIncomplete, ""))
}
