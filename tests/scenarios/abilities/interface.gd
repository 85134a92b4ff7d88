extends CharacterScenario
## What an ability can do, and that nothing it does stops the character.


## An ability whose hooks a test fills in.
class Probe:
	extends RustCharacterAbility

	var wanted := true
	var calls: Array[String] = []
	var on_start := func() -> void: pass
	var on_tick := func() -> void: pass

	func _can_start() -> bool:
		return wanted

	func _start() -> void:
		calls.append("start")
		on_start.call()

	func _tick(_delta: float) -> bool:
		on_tick.call()
		return wanted

	func _stop() -> void:
		calls.append("stop")
		character.clear_speed_modifier(&"probe")


class Broken:
	extends RustCharacterAbility

	var broken_hook := ""
	var failures := 0
	var missing: Node

	func _can_start() -> bool:
		return broken_hook != "_can_start" or _fail().visible

	func _start() -> void:
		takes_over = broken_hook != "_start" or _fail().visible

	func _tick(_delta: float) -> bool:
		return broken_hook == "_tick" and _fail().visible

	func _stop() -> void:
		takes_over = broken_hook != "_stop" or _fail().visible

	func _vetoes_jump() -> bool:
		return broken_hook == "_vetoes_jump" and _fail().visible

	func _fail() -> Node3D:
		failures += 1
		return missing


class Waiting:
	extends RustCharacterAbility

	var waits_in_tick := false
	var steps: Array[String] = []

	func _can_start() -> bool:
		return steps.is_empty()

	func _start() -> void:
		steps.append("before")
		await get_tree().physics_frame
		steps.append("after")
		character.attack()

	func _tick(_delta: float) -> bool:
		if waits_in_tick:
			await get_tree().physics_frame
		return true


func _ready() -> void:
	add_ground()


func test_one_that_takes_over_has_the_last_word_over_lower_ones() -> void:
	add_ground()
	await spawn_player()
	var order: Array[int] = []
	for priority: int in [0, 5, 10]:
		var ability := Probe.new()
		ability.priority = priority
		ability.takes_over = priority == 5
		ability.on_tick = func() -> void: order.append(priority)
		player.add_child(ability)
	await frames(2)
	check_equal(order, [0, 5, 10, 0, 5, 10] as Array[int], "the order of their ticks")


func test_a_hook_can_kill_or_disable_the_character() -> void:
	add_ground()
	await spawn_player()
	var killer := Probe.new()
	var later := Probe.new()
	killer.on_tick = player.die
	later.priority = 1
	later.on_tick = func() -> void: later.calls.append("tick")
	player.add_child(killer)
	player.add_child(later)
	await frames(2)
	check_equal(later.calls, ["start", "stop"] as Array[String], "no tick after the death")
	killer.on_tick = func() -> void: player.process_mode = PROCESS_MODE_DISABLED
	player.revive()
	await frames(3)
	check(not player.can_process(), "disabled, with no error")


func test_adjusts_or_takes_over() -> void:
	await spawn_player()
	var probe := _add_probe()
	probe.on_tick = func() -> void: player.velocity.x = 2.0
	Input.action_press(&"move_forward")
	await wait(0.5)
	check(player.velocity.z > 0.5 and player.velocity.x == 2.0, "it adds to the steering")
	probe.takes_over = true
	probe.on_tick = func() -> void: player.velocity = Vector3.UP
	player.facing = Vector3.LEFT
	await tap_key(KEY_Q)
	var velocity := await measure_velocity(player)
	check_near(velocity.distance_to(Vector3.UP), 0.0, 0.001, "error, with no steering or gravity")
	check_equal([player.facing, player.get_action_name()], [Vector3.LEFT, &""], "facing and action")
	probe.wanted = false
	await wait(1.0)
	check_equal(player.get_state_name(), &"move", "the state afterwards")
	check_equal(probe.calls, ["start", "stop"], "calls")


func test_runs_on_every_tick_of_a_character_that_nobody_sees() -> void:
	var camera := Camera3D.new()
	camera.position.z = -200.0
	add_child(camera)
	make_player().player_controlled = false
	add_child(player)
	player.move_direction = Vector3.BACK
	await wait(2.0)
	var ticks := []
	_add_probe().on_tick = func() -> void: ticks.append(player.position.z)
	await frames(60)
	check_equal(ticks.size(), 60, "ticks")
	check_near(ticks[-1] - ticks[0], WALK_SPEED * 59 * FRAME, 0.005, "the way covered")


func test_priority_blocks_and_has_the_last_word() -> void:
	await spawn_player()
	var high := _add_probe()
	var low := _add_probe()
	high.priority = 1
	high.on_tick = func() -> void: player.velocity.x = 1.0
	low.on_tick = func() -> void: player.velocity.x = -1.0
	await frames(3)
	check_equal(player.velocity.x, 1.0, "speed")
	high.blocks_lower = true
	await frames(3)
	check_equal(low.calls, ["start", "stop"], "the lower one's calls")
	high.enabled = false
	await frames(3)
	check_equal([high.active, low.active], [false, true], "active ones")
	player.die()
	await frames(3)
	check(not low.active, "death stops it")


func test_speed_modifiers_stack_and_clear() -> void:
	await spawn_player()
	Input.action_press(&"move_forward")
	player.set_speed_modifier(&"mud", 0.9)
	player.set_speed_modifier(&"mud", 0.5)
	player.set_speed_modifier(&"haste", 3.0)
	player.set_speed_modifier(&"haste", NAN)
	check_one_warning(["haste"])
	for factor: float in [1.5, 3.0, 1.0]:
		await wait(0.5)
		check_near(player.velocity.z, WALK_SPEED * factor, 0.01, "speed")
		if factor == 3.0:
			player.clear_speed_modifiers()
		player.clear_speed_modifier(&"mud")


func test_a_script_error_in_any_hook() -> void:
	await spawn_player()
	Input.action_press(&"move_forward")
	for hook: String in ["_can_start", "_start", "_tick", "_stop", "_vetoes_jump"]:
		var broken := Broken.new()
		broken.broken_hook = hook
		player.add_child(broken)
		var trace := watch(player)
		# These errors are meant. A panic would end the tick, and so fail the checks below.
		Engine.print_error_messages = false
		await tap(&"jump", 1.2)
		var has_failed := broken.failures > 0
		broken.free()
		Engine.print_error_messages = true
		check(has_failed, hook + " raised an error")
		check_near(trace.highest, 1.0, 0.02, hook + ": the jump")
		check(trace.displacement().z > 0.8, hook + ": it walks")
		await frames(2)


func test_one_that_goes_while_active_is_stopped_once() -> void:
	await spawn_player()
	Input.action_press(&"move_forward")
	for way: String in ["queue_free", "remove", "free from outside", "freed by another"]:
		var probe := _add_probe()
		var calls := probe.calls
		probe.takes_over = true
		probe.on_start = player.set_speed_modifier.bind(&"probe", 0.0)
		await frames(3)
		match way:
			"queue_free":
				probe.on_tick = probe.queue_free
			"remove":
				probe.on_tick = probe.reparent.bind(self)
			"free from outside":
				probe.free()
			"freed by another":
				_add_probe().on_start = func() -> void: probe.free()
		await wait(0.5)
		check_equal(calls, ["start", "stop"], way)
		check_near(player.velocity.z, WALK_SPEED, 0.01, way + ": speed")


func test_one_that_frees_itself_at_once() -> void:
	await spawn_player()
	Input.action_press(&"move_forward")
	var probe := _add_probe()
	probe.on_tick = func() -> void: probe.free()
	# A debug build of the engine refuses, with an error.
	Engine.print_error_messages = false
	await wait(0.5)
	Engine.print_error_messages = true
	check_near(player.velocity.z, WALK_SPEED, 0.01, "speed")
	if is_instance_valid(probe):
		probe.free()


func test_any_call_back_from_any_hook() -> void:
	await spawn_player()
	var signals := [record(player.action_started), record(player.action_ended)]
	var calls: Array[Callable] = [
		player.attack,
		player.dodge,
		player.take_hit,
		player.interact,
		player.play_action.bind(&"punch"),
		player.consume_jump.bind(Vector3.UP),
		player.teleport.bind(Vector3(5, 0, 0)),
		player.apply_preset.bind(load("res://addons/rust_character/presets/third_person.ron")),
		player.die,
		func() -> void: player.add_child(RustCharacterAbility.new()),
		func() -> void: player.reparent(get_child(0) if player.get_parent() == self else self),
	]
	for takes_over: bool in [false, true]:
		for call_back in calls:
			var probe := _add_probe()
			probe.takes_over = takes_over
			probe.on_start = call_back
			probe.on_tick = call_back
			await frames(4)
			probe.free()
			player.revive()
	Input.action_press(&"move_forward")
	await wait(2.0)
	check_near(player.velocity.length(), WALK_SPEED, 0.01, "speed afterwards")
	check(
		signals[0].size() > 4 and signals[0].size() == signals[1].size(), "each action ended once"
	)


func test_one_that_removes_or_frees_the_character() -> void:
	await spawn_player()
	var probe := _add_probe()
	var calls := probe.calls
	probe.on_tick = remove_child.bind(player)
	await frames(3)
	probe.on_tick = player.queue_free
	add_child(player)
	await frames(3)
	check(not is_instance_valid(player), "it is gone")
	check_equal(calls, ["start", "stop", "start", "stop"], "calls")


func test_start_may_await_but_tick_may_not() -> void:
	await spawn_player()
	var waiting := Waiting.new()
	player.add_child(waiting)
	await frames(4)
	check_equal(waiting.steps, ["before", "after"], "steps")
	check(waiting.active and player.get_action_name() == &"slash", "it went on after the wait")
	waiting.waits_in_tick = true
	await frames(4)
	check(not waiting.active, "it stopped")
	check_one_warning(["_tick", "await"])


func test_one_in_the_wrong_place_says_so() -> void:
	add_child(Probe.new())
	check_one_warning(["direct child"])


func _add_probe() -> Probe:
	var probe := Probe.new()
	player.add_child(probe)
	return probe
