extends Node
## Plays a game on a host and two clients, over relays that delay and lose packets.

enum { SERVER, FIRST, SECOND }

const Cast := preload("cast.gd")
const Relay := preload("relay.gd")
const CLIENTS: Array[int] = [FIRST, SECOND]
const ROUNDS := 4
const ROUND_TICKS := 150
const ATTACK_TICK := 75
const COURSE_TICKS := 780
const FLOOD_TICKS := 120
## The ticks that a server lets a client make up for.
const CREDIT_TICKS := 20
const MOST_BYTES_A_SECOND := 3000

var _cast := Cast.new()
## Each one's peer id.
var _ids: Dictionary[int, int] = {SERVER: 1}
var _passed := 0
var _failed := 0


func _ready() -> void:
	_cast.order(SERVER, &"host")
	_cast.run()
	var acts: Array[Callable] = [
		_join_late, _play, _rest, _overrule, _share_layers, _traverse, _flood, _leave
	]
	for act in acts:
		if _failed == 0:
			act.call()
	_report("processes", _cast.stop() and not _cast.is_broken, "ran to the end and quit")
	print("%d passed, %d failed" % [_passed, _failed])
	get_tree().quit(1 if _failed else 0)


func _join_late() -> void:
	var has_joined := _join(FIRST)
	if has_joined:
		_cast.order(FIRST, &"hold", &"move_left", true)
		_cast.run(40)
		_cast.order(FIRST, &"hold", &"move_left", false)
		_cast.order(FIRST, &"hold", &"crouch", true)
		_cast.order(FIRST, &"tell_animator", _ids[FIRST], &"play_layer", [&"torch", &"torch_hold"])
		_cast.run(40)
	var sees_crouch := func() -> bool:
		var seen := _seen(SECOND, FIRST)
		return seen.get("state") == &"crouch_idle" and seen.layer == &"torch_hold"
	has_joined = has_joined and _join(SECOND) and _cast.run_until(sees_crouch)
	_report("joining", has_joined, "a late client found the first one crouched, with its torch")
	if has_joined:
		var has_views := CLIENTS.all(func(peer: int) -> bool: return _seen(peer, peer).has_view)
		_report("cameras", has_views, "each client looks through its own character's")
		_cast.order(FIRST, &"hold", &"crouch", false)
		_cast.run(30)


## All sprint over the stairs and the slope. The view always turns, which is the most to send.
func _play() -> void:
	var is_prompt := true
	var longest_stride := 0.0
	var highest := 0.0
	for relay in _cast.relays:
		relay.bytes = [0, 0]
	_hold_on_all([&"move_forward", &"sprint"], true)
	for tick in ROUNDS * ROUND_TICKS:
		var beat := tick % ROUND_TICKS
		var before: Vector3 = _seen(SECOND, FIRST).position
		_cast.order(SERVER, &"turn_view", 0.004)
		_cast.order(FIRST, &"turn_view", 0.008)
		_cast.order(SECOND, &"turn_view", -0.008)
		if beat in [0, 15]:
			_hold_on_all([&"jump"], beat == 0)
		if beat in [ATTACK_TICK, ATTACK_TICK + 1]:
			_cast.order(FIRST, &"hold", &"attack", beat == ATTACK_TICK)
		if beat == ATTACK_TICK:
			for peer: int in [SERVER, SECOND]:
				_cast.order(peer, &"tell", _ids[peer], &"attack")
		_cast.run()
		for peer in CLIENTS:
			var own := _seen(peer, peer)
			is_prompt = is_prompt and (beat != 0 or (own.shows_jump and not own.is_on_floor))
			is_prompt = is_prompt and (beat != ATTACK_TICK or own.shows_attack)
		longest_stride = maxf(longest_stride, before.distance_to(_seen(SECOND, FIRST).position))
		if _seen(SERVER, FIRST).is_on_floor:
			highest = maxf(highest, _seen(SERVER, FIRST).position.y)
	_hold_on_all([&"move_forward", &"sprint"], false)
	_report("response", is_prompt, "each jump and attack began on the tick of its press")
	_report("level", highest > 0.55, "it climbed to %.2f m" % highest)
	var steps: int = _seen(SECOND, FIRST).steps
	var text := "seen from afar it took %d steps, and moved at most %.2f m in a tick"
	_report("onlooker", steps > 10 and longest_stride < 0.3, text % [steps, longest_stride])
	_report_traffic(ROUNDS * ROUND_TICKS / 60.0)


func _rest() -> void:
	_cast.run(60)
	var counts := func() -> Array:
		var found := []
		for peer in _ids:
			for steerer in _ids:
				var seen := _seen(peer, steerer)
				found += [seen.jumps, seen.shown_jumps, seen.attacks, seen.shown_attacks]
		return found
	var is_once := _cast.run_until(func() -> bool: return counts.call().min() >= ROUNDS)
	_cast.run(30)
	is_once = is_once and counts.call().max() == ROUNDS
	var text := "of %d jumps and attacks each, every peer signalled and showed %d to %d"
	_report("events", is_once, text % [ROUNDS, counts.call().min(), counts.call().max()])
	var corrections: Array = _cast.reports[FIRST].corrections + _cast.reports[SECOND].corrections
	var worst: float = (corrections + [0.0]).max()
	text = "%d, the largest %.1f mm" % [corrections.size(), worst * 1000.0]
	_report("corrections", worst < 0.05, text)
	_report_agreement("at rest")


func _overrule() -> void:
	var longest_stride := 0.0
	var known: int = _cast.reports[FIRST].corrections.size()
	var shoved: Vector3 = _seen(SERVER, FIRST).position + Vector3.LEFT * 0.5
	_cast.order(SERVER, &"tell", _ids[FIRST], &"teleport", [shoved])
	for tick in 75:
		var before: Vector3 = _seen(FIRST, FIRST).position
		_cast.run()
		longest_stride = maxf(longest_stride, before.distance_to(_seen(FIRST, FIRST).position))
	var worst: float = (_cast.reports[FIRST].corrections.slice(known) + [0.0]).max()
	var text := "a correction of %.2f m showed as at most %.2f m a tick" % [worst, longest_stride]
	_report("smoothing", worst > 0.45 and longest_stride < 0.1, text)
	_report_agreement("after a shove")

	for change: Array in [[&"die", &"death"], [&"revive", &"move"]]:
		_cast.order(SERVER, &"tell", _ids[FIRST], change[0])
		var shows := func(peer: int) -> bool: return _seen(peer, FIRST).shown_state == change[1]
		var is_shown := _cast.run_until(func() -> bool: return CLIENTS.all(shows))
		_report(change[0], is_shown, "called on the server, it showed on both clients")


func _share_layers() -> void:
	for change: Array in [[SERVER, &"block"], [FIRST, &"sit"], [SERVER, &""]]:
		var order := (
			[&"play_layer", [&"torch", change[1]]] if change[1] else [&"stop_layer", [&"torch"]]
		)
		_cast.order(change[0], &"tell_animator", _ids[FIRST], order[0], order[1])
		var shows := func(peer: int) -> bool: return _seen(peer, FIRST).layer == change[1]
		var is_shown := _cast.run_until(func() -> bool: return _ids.keys().all(shows))
		_report(order[0], is_shown, "called on peer %d, it showed on all three" % change[0])


func _traverse() -> void:
	for peer: int in [SERVER, FIRST]:
		_cast.order(peer, &"start_course", _ids[FIRST])
	_cast.run(90)
	var known: int = _cast.reports[FIRST].corrections.size()
	var shown := {}
	_cast.order(FIRST, &"hold", &"move_forward", true)
	for tick in COURSE_TICKS:
		if tick in [20, 50]:
			_cast.order(FIRST, &"hold", &"jump", tick == 20)
		_cast.run()
		shown[_seen(SECOND, FIRST).state] = true
	_cast.order(FIRST, &"hold", &"move_forward", false)
	_cast.run(60)
	var end: Vector3 = _seen(SERVER, FIRST).position
	var worst: float = (_cast.reports[FIRST].corrections.slice(known) + [0.0]).max()
	var is_through := shown.has_all([&"mantle", &"climb", &"swim"]) and end.y > 3.9
	var text := "the other client saw %s, and the largest correction was %.1f mm"
	_report("traversal", is_through and worst < 0.05, text % [shown.keys(), worst * 1000.0])
	_report_agreement("on the bank")


func _flood() -> void:
	var start: Vector3 = _seen(SERVER, SECOND).position
	var victim: Vector3 = _seen(SERVER, FIRST).position
	var victim_moved := 0.0
	for tick in FLOOD_TICKS:
		_cast.order(SECOND, &"flood")
		_cast.order(SECOND, &"forge_state", _ids[FIRST])
		_cast.run()
		for peer: int in [SERVER, FIRST]:
			victim_moved = maxf(victim_moved, victim.distance_to(_seen(peer, FIRST).position))
	var fair: float = _seen(SERVER, SECOND).run_speed * FLOOD_TICKS / 60.0
	var most := fair * (FLOOD_TICKS + CREDIT_TICKS) / FLOOD_TICKS
	var gone: float = _seen(SERVER, SECOND).position.x - start.x
	var text := "640 commands a tick took it %.2f m, where a sprint makes %.2f m" % [gone, fair]
	_report("flood", gone > fair / 2.0 and gone <= most, text)
	_report("forgery", victim_moved < 0.01, "the other character moved %.3f m" % victim_moved)


func _leave() -> void:
	# ENet says goodbye only once, and the server would wait for its time-out.
	_cast.relays[-1].loss = 0.0
	_cast.run(10)
	_cast.order(SECOND, &"leave")
	var is_gone := func() -> bool: return not (_seen(SERVER, SECOND) or _seen(FIRST, SECOND))
	var has_left := _cast.run_until(is_gone)
	_cast.order(FIRST, &"hold", &"jump", true)
	var plays_on := _cast.run_until(func() -> bool: return _seen(SERVER, FIRST).jumps > ROUNDS)
	_report("leaving", has_left and plays_on, "one client left, and the other played on")


func _join(client: int) -> bool:
	_cast.relays.append(Relay.new(_cast.reports[SERVER].port, client))
	_cast.order(client, &"join", _cast.relays[-1].port())
	var players := func() -> Dictionary: return _cast.reports[SERVER].players
	if not _cast.run_until(func() -> bool: return players.call().size() == client + 1):
		return false
	_ids[client] = players.call().keys().back()
	return _cast.run_until(func() -> bool: return _seen(client, client).get("is_on_floor", false))


func _hold_on_all(actions: Array[StringName], is_held: bool) -> void:
	for peer in _ids:
		for action in actions:
			_cast.order(peer, &"hold", action, is_held)


## What `peer` last saw of `client`'s character.
func _seen(peer: int, client: int) -> Dictionary:
	return _cast.reports[peer].players.get(_ids[client], {})


func _report_traffic(seconds: float) -> void:
	var relay := _cast.relays[0]
	var up := relay.bytes[Relay.UP] / seconds
	var down := relay.bytes[Relay.DOWN] / seconds / _ids.size()
	var text := "%d bytes a second up and %d down for each character, headers included" % [up, down]
	_report("traffic", maxf(up, down) <= MOST_BYTES_A_SECOND and relay.dropped > 0, text)


func _report_agreement(title: String) -> void:
	var worst := 0.0
	for client in _ids:
		for pair: Array in [[SERVER, FIRST], [SERVER, SECOND], [FIRST, SECOND]]:
			var place: Vector3 = _seen(pair[0], client).position
			worst = maxf(worst, place.distance_to(_seen(pair[1], client).position))
	_report(title, worst < 0.01, "all three agree within %.2f mm" % (worst * 1000.0))


func _report(title: String, went_well: bool, what_happened: String) -> void:
	print("%s %-14s %s" % ["PASS" if went_well else "FAIL", title, what_happened])
	_passed += int(went_well)
	_failed += int(not went_well)
