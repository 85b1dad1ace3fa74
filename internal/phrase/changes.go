package phrase

import (
	"slices"

	"voiced/internal/intent"
	"voiced/internal/site"
)

// change reads a change to the site back, before it is made.
func (w Wording) change(c site.Change) Line {
	filed := metres(w.Site.AsFiled().Limits.CeilingM)
	switch {
	case c.Kind == intent.ChangeCeiling && c.Remove:
		return sentence(join("限高恢复为", filed))
	case c.Kind == intent.ChangeCeiling && c.HeightM > w.Site.Limits.CeilingM:
		return sentence(join("限高放宽到", metres(c.HeightM)))
	case c.Kind == intent.ChangeCeiling:
		return sentence(join("限高改为", metres(c.HeightM)))
	case c.Remove && c.Kind == intent.ChangePlace:
		return sentence(Line{"删除地点", c.Name})
	case c.Remove:
		return sentence(Line{"解除", c.Name})
	case c.Outlines != nil:
		return sentence(Line{"设立", c.Name}, Line{"范围是整个区域"})
	}
	return sentence(Line{"设立", c.Name}, join("中心在", w.Locate(c.Point, nil).words(false)), join("半径", metres(c.RadiusM)))
}

// Changed says that a change is made and kept. The wording's site is the one before it.
func (w Wording) Changed(c site.Change, from intent.Spot) Line {
	switch {
	case c.Kind == intent.ChangeCeiling:
		return sentence(join("现在限高", metres(w.Site.With(c).Limits.CeilingM)))
	case c.Remove && c.Kind == intent.ChangePlace:
		return sentence(Line{"已删除", c.Name})
	case c.Remove:
		return sentence(Line{"已解除", c.Name})
	case c.Kind == intent.ChangeNoFly:
		return sentence(Line{"已设立", c.Name})
	case len(from.Vehicles) == 1 && !from.Home:
		return sentence(Line{"已记下地点", c.Name}, Line{"是", w.vehicle(from.Vehicles[0]), "现在的位置"})
	}
	return sentence(Line{"已记下地点", c.Name}, join("在", w.Locate(c.Point, nil).words(false)))
}

var changeObjections = map[site.Objection]string{
	site.BadName:        "这个名字不能用",
	site.NameTaken:      "已经有这个地点",
	site.SoundsAlike:    "这个名字容易听错，请换一个",
	site.BadRadius:      "半径须在五米到二十公里之间",
	site.NoRadius:       "请连同半径再说一遍",
	site.NoSpot:         "请说明是哪一台或哪个地点",
	site.NoPosition:     "没有它的实时位置",
	site.AboveCeiling:   "语音不能放宽场地文件的限高",
	site.BelowFloor:     "限高太低",
	site.Filed:          "这是场地文件定的，语音不能解除",
	site.NothingToUndo:  "没有这项改动",
	site.TooManyChanges: "改动太多",
}

// Unchanged says why the site stays as it is.
func (w Wording) Unchanged(why site.Objection) Line {
	reason := Split(changeObjections[why])
	if why == site.AboveCeiling {
		reason = slices.Concat(reason, metres(w.Site.AsFiled().Limits.CeilingM))
	}
	return sentence(Line{"不能改"}, reason)
}
