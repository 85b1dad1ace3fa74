package vda5050

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"time"

	"voiced/internal/fleet"
	"voiced/internal/fleet/drive"
	"voiced/internal/intent"
)

const (
	deviationM = 1
	stopWithin = 10 * time.Second

	noPosition drive.Refusal = "位置未知"
	stillBusy  drive.Refusal = "上一个任务取消不了"
	noAction   drive.Refusal = "没有照做"
	calledOff  drive.Refusal = "任务被取消或替换"
)

func (d *driver) Send(order fleet.Order) error { return d.Start(order, d.carryOut) }

func (d *driver) carryOut(e *drive.Errand) error {
	switch e.Action {
	case intent.Hold:
		return d.hold(e)
	case intent.Goto:
		x, y := toMap(d.Vehicle.Map, e.Target().Point)
		return d.travel(e, x, y)
	case intent.Return:
		return d.travel(e, d.Vehicle.Home.X, d.Vehicle.Home.Y)
	default:
		return drive.Unsupported
	}
}

// shows returns a test of a state that is still to come.
func (d *driver) shows(holds func(state) bool) func() bool {
	since := time.Now()
	return func() bool { return d.state.At.After(since) && holds(d.state.Value) }
}

// hold pauses, because cancelling an order may let the robot run on to its next node. Only the robot's state shows that it worked.
func (d *driver) hold(e *drive.Errand) error {
	answered := d.shows(func(s state) bool { return s.Paused || s.failed(d.pauseID) })
	e.Persist(d.pause)
	if err := e.Await(answered); err != nil || d.state.Value.Paused {
		return err
	}
	return noAction
}

func (d *driver) travel(e *drive.Errand, x, y float64) error {
	if !d.Fresh() { // an order must begin where the robot is
		return noPosition
	}
	if err := d.clear(e); err != nil {
		return err
	}
	before := d.state.Value.Errors
	var rejection *robotError
	answered := d.shows(func(s state) bool {
		rejection = rejectionOf(e.ID, before, s.Errors)
		return s.OrderID == e.ID || rejection != nil
	})
	body, last := d.route(e, x, y)
	if err := e.Write(func() error { return d.publish("order", body) }); err != nil {
		return err
	}
	d.order = e.Order
	if err := e.Expect(answered); err != nil {
		return err
	}
	if d.state.Value.OrderID != e.ID {
		d.Log.Warn("the robot rejected an order", "type", rejection.ErrorType, "said", rejection.ErrorDescription)
		return cmp.Or(map[string]drive.Refusal{"noRouteError": "找不到路线", "validationError": "看不懂这条任务"}[rejection.ErrorType], "现在不能执行")
	}
	e.Accept()
	s := &d.state.Value
	if err := e.Await(func() bool { return s.OrderID != e.ID || !s.hasOrder() && !s.driving() }); err != nil {
		return err
	}
	if s.OrderID != e.ID || s.LastNodeID != last {
		return calledOff
	}
	return nil
}

// clear leaves the robot standing, with no order and not paused. The pause ends last, or the old order would go on.
func (d *driver) clear(e *drive.Errand) error {
	s := &d.state.Value
	if s.hasOrder() && !s.Paused {
		paused := d.shows(func(s state) bool { return s.Paused })
		if err := e.Write(d.pause); err != nil {
			return err
		}
		if err := e.Expect(paused); err != nil {
			return err
		}
	}
	if s.hasOrder() {
		if err := d.act(e, "cancelOrder", func(s state) bool { return !s.hasOrder() && !s.driving() }); err != nil {
			return err
		}
	}
	if s.hasOrder() {
		return stillBusy
	}
	if s.Paused {
		if err := d.act(e, "stopPause", func(s state) bool { return !s.Paused }); err != nil {
			return err
		}
	}
	if s.Paused {
		return noAction
	}
	return nil
}

// act sends an instant action, and gives it a while to have its effect.
func (d *driver) act(e *drive.Errand, action string, effect func(state) bool) error {
	id := newID()
	noticed := d.shows(func(s state) bool {
		return effect(s) || slices.ContainsFunc(s.ActionStates, func(a struct{ ActionID, ActionStatus string }) bool { return a.ActionID == id })
	})
	if err := e.Write(func() error { return d.instant(action, id) }); err != nil {
		return err
	}
	if err := e.Expect(noticed); err != nil {
		return err
	}
	return e.AwaitFor(stopWithin, func() bool { return effect(d.state.Value) || d.state.Value.failed(id) })
}

// route is one edge from where the robot stands, and the id of its last node.
func (d *driver) route(e *drive.Errand, x, y float64) (order object, last string) {
	node := func(id string, sequence int, x, y float64) object {
		at := object{"x": x, "y": y, "mapId": d.Vehicle.Map.ID, "allowedDeviationXY": deviationM}
		if strings.HasPrefix(d.Vehicle.Version, "2.0.") { // whose schema spells it otherwise than its text
			at["allowedDeviationXy"] = deviationM
		}
		return object{"nodeId": id, "sequenceId": sequence, "released": true, "nodePosition": at, "actions": []object{}}
	}
	here, first, last := d.position.Value, e.ID+"-from", e.ID+"-to"
	order = object{"orderId": e.ID, "orderUpdateId": 0, "nodes": []object{node(last, 0, x, y)}, "edges": []object{}}
	if math.Hypot(x-*here.X, y-*here.Y) > deviationM/2.0 {
		order["nodes"] = []object{node(first, 0, *here.X, *here.Y), node(last, 2, x, y)}
		order["edges"] = []object{{
			"edgeId": e.ID + "-way", "sequenceId": 1, "released": true, "startNodeId": first, "endNodeId": last,
			"maxSpeed": *cmp.Or(e.SpeedMPS, &e.CruiseMPS), "actions": []object{},
		}}
	}
	return order, last
}

// rejectionOf finds an error that names the order, or else a new one of the kinds with which orders are refused.
func rejectionOf(orderID string, before, now []robotError) *robotError {
	for _, e := range now {
		namesAnother := false
		for _, reference := range e.ErrorReferences {
			if reference.ReferenceValue == orderID {
				return &e
			}
			namesAnother = namesAnother || reference.ReferenceKey == "orderId" || reference.ReferenceValue == "instantActions"
		}
		isNew := !slices.ContainsFunc(before, func(old robotError) bool {
			return old.ErrorType == e.ErrorType && old.ErrorDescription == e.ErrorDescription
		})
		if isNew && !namesAnother && slices.Contains([]string{"validationError", "orderError", "orderUpdateError", "noRouteError"}, e.ErrorType) {
			return &e
		}
	}
	return nil
}
