extends CharacterScenario
## Loops, states of their own, melee, lock-on and interaction.

const ACTIONS := "res://addons/rust_character/actions/%s.tres"

var _states: Array


class Usable:
	extends Area3D

	func use() -> void:
		pass


func _ready() -> void:
	add_ground()


func test_it_sits_until_it_moves_and_the_hips_never_jump() -> void:
	await _spawn(["sit"])
	var endings := record(player.action_ended)
	player.play_action(&"sit")
	check_between(await _largest_step("Hips", 1.5), 0.005, 0.03, "sitting down")
	var seated := (await measure_bones(["Hips"], 9.0))[0]
	check(seated.end.y < 0.62 and seated.end.z < -0.3, "the hips stay on the seat: %s" % seated)
	Input.action_press(&"move_forward")
	check_between(await _largest_step("Hips", 0.8), 0.005, 0.03, "standing up")
	check(endings.is_empty() and player.position.z < 0.01, "it stays until it has stood up")
	await wait(0.3)
	check_equal(endings, [[&"sit", &"cancelled"]], "endings")
	check_equal(_states, [[&"idle", &"sit"], [&"sit", &"move"]], "states")


func test_a_save_in_any_part_of_a_loop_resumes_alike() -> void:
	await _spawn(["sit"])
	player.play_action(&"sit")
	for pause: float in [0.4, 1.5, -0.3]:
		if pause < 0:
			player.stop_action()
		await wait(absf(pause))
		var save := player.save_state()
		await wait(0.2)
		var hips := bone("Hips")
		player.take_hit()
		await wait(0.6)
		player.load_state(save)
		await wait(0.2)
		check_equal(player.get_state_name(), &"sit", "the state")
		check_near(bone("Hips").distance_to(hips), 0, 0.03, "the hips after %s s" % pause)


func test_one_state_of_its_own_follows_another() -> void:
	await _spawn(["block", "drink"])
	for action: StringName in [&"block", &"drink", &"drink", &"slash"]:
		player.play_action(action)
	check_equal(
		_states.map(func(change: Array) -> StringName: return change[1]),
		[&"block", &"drink", &"attack"],
		"states"
	)
	check_equal(_states[2][0], &"drink", "the state that it left")


func test_chained_actions_and_a_long_length_hold_the_pose() -> void:
	await _spawn([])
	var long := RustCharacterAction.new()
	long.clip = &"sit_down"
	long.length = 3.0
	player.actions = [long]
	player.action_ended.connect(func(..._details: Array) -> void: player.play_action(&"sit"))
	player.play_action(&"sit_down")
	await wait(1.1)
	check_between((await measure_bones(["Hips"], 7.0))[0].end.y, 0.4, 0.62, "the highest hips")
	check_equal(player.get_action_name(), &"sit", "the action")


func test_a_combo_survives_a_held_stick_and_lunges_at_its_target() -> void:
	await _spawn(["combo_1", "combo_2", "combo_3"])
	player.attack_clip = &"combo_1"
	player.lock_target = _add_target(Vector3(2.2, 0, 0))
	var swings := record(player.action_started)
	await tap(&"attack", 0.45)
	check_near(player.position.distance_to(player.lock_target.position), 1.2, 0.03, "the reach")
	check(player.facing.dot(Vector3.RIGHT) > 0.99, "it faces the target")
	Input.action_press(&"move_left")
	for press in 2:
		await wait(0.3)
		await tap(&"attack", 0.45)
	check_equal(swings, [[&"combo_1"], [&"combo_2"], [&"combo_3"]], "swings")


func test_a_filter_changes_or_refuses_damage_and_armour_does_not_flinch() -> void:
	await _spawn(["block"])
	var health := RustCharacterHealth.new()
	player.add_child(health)
	health.damage_filter = func(amount: float, _source: Node) -> float: return amount - 10.0
	player.play_action(&"block")
	check(not health.damage(10.0, null) and health.damage(30.0, null), "refused, then taken")
	check_equal([health.health, player.get_state_name()], [80.0, &"block"], "after both")
	health.damage_filter = func(_amount: float, _source: Node) -> String: return "none"
	health.damage(5.0, null)
	check_equal(health.health, 75.0, "with a faulty filter")
	check_one_warning(["damage_filter", "number"])


func test_a_freeze_holds_the_body_the_pose_and_the_presses() -> void:
	await _spawn([])
	Input.action_press(&"move_forward")
	await wait(1.0)
	player.freeze(0.5)
	await frames(3)
	var before := [player.position, bone("LeftFoot")]
	await tap(&"jump", 0.3)
	check_near(player.position.distance_to(before[0]), 0, 0.001, "the body")
	check_near(bone("LeftFoot").distance_to(before[1]), 0, 0.005, "the foot")
	check(await measure_rise(player) > 0.1, "the jump follows")


func test_a_locked_dodge_goes_each_way_without_turning() -> void:
	await _spawn([])
	player.lock_target = _add_target(AHEAD * 500.0)
	var ways := {&"move_left": Vector3.RIGHT, &"move_right": Vector3.LEFT, &"move_back": -AHEAD}
	for action: StringName in ways:
		var start := player.position
		Input.action_press(action)
		await tap(&"dodge")
		Input.action_release(action)
		var head := (await measure_bones(["Head"], 1.3))[0]
		check(head.position.y > 1.1 and player.facing.dot(AHEAD) > 0.99, "it hops, facing ahead")
		check_near(player.position.distance_to(start + ways[action] * 3.0), 0, 0.1, action)


func test_lock_on_chooses_switches_circles_and_loses() -> void:
	await _spawn([])
	player.lock_group = &"enemies"
	var changes := record(player.lock_target_changed)
	var places := [Vector3(0.5, 0, 4), Vector3(-3, 0, 4), Vector3(0, 0, -2), Vector3(3, 0, 3)]
	var targets := places.map(_add_target)
	add_box(Vector3(1.5, 0, 1.5), Vector3(2.5, 3, 2.5))
	await wait(0.1)
	for action: StringName in [&"lock_on", &"lock_right", &"lock_left", &"lock_on", &"lock_on"]:
		await tap(action)
		await wait(0.1)
	check_equal(
		changes, [[targets[0]], [targets[1]], [targets[0]], [null], [targets[0]]], "changes"
	)
	targets[0].position = Vector3(-2, 0, 0)
	await tap(&"move_left", 8.0)
	check_near(player.position.distance_to(targets[0].position), 2.0, 0.05, "the circle's radius")
	targets[0].position.x = 30.0
	await frames(3)
	check(player.lock_target == null and changes[-1] == [null], "it is lost")


func test_interaction_finds_what_is_near_and_ahead() -> void:
	await _spawn([])
	add_box(Vector3(-2, 0, 1), Vector3(-0.6, 2, 1.1))
	var found := {
		Vector3(0, 0.05, 0.3): true,
		Vector3(0.1, 0.05, -0.2): true,
		Vector3(0.7, 1, 1.5): true,
		Vector3(0, 1, -1.5): false,
		Vector3(0.6, 1, 4): false,
		Vector3(-1.2, 1, 1.8): false,
	}
	for place: Vector3 in found:
		var item := _add_usable(place)
		player.get_interaction_target()
		await wait(0.1)
		check_equal(player.get_interaction_target() == item, found[place], "at %s" % place)
		item.free()
	var items := [Vector3(1.2, 0.1, 1), Vector3(0.3, 0.1, 1.2), Vector3(0, 0.1, 2.5)].map(
		_add_usable
	)
	await wait(0.1)
	check_equal(player.interact(), items[1], "the best of three")


func test_the_dead_are_not_locked_on_to_and_the_hidden_not_used() -> void:
	await _spawn([])
	player.lock_group = &"enemies"
	var target := _add_target(Vector3(0, 0, 4))
	var health := RustCharacterHealth.new()
	target.add_child(health)
	_add_usable(Vector3(0, 1, 1)).hide()
	await wait(0.1)
	await tap(&"lock_on")
	check_equal(player.lock_target, target, "the living target")
	check(player.get_interaction_target() == null, "the hidden area is not offered")
	health.damage(1000.0, null)
	await wait(0.3)
	check(player.lock_target == null, "the lock ends with its target's life")


func test_a_script_stops_only_the_action_that_it_names_and_ends_a_freeze() -> void:
	await _spawn(["sit", "block"])
	player.play_action(&"sit")
	player.stop_action(&"block", true)
	check_equal(player.get_action_name(), &"sit", "after stopping another")
	player.stop_action(&"sit", true)
	check_equal(player.get_action_name(), &"", "after stopping it at once")
	player.freeze(5.0)
	player.freeze(0.0)
	await tap(&"move_forward", 0.5)
	check(player.position.z > 0.2, "it walks")


func _spawn(names: Array[String]) -> void:
	await spawn_player()
	player.actions = names.map(func(action: String) -> Resource: return load(ACTIONS % action))
	_states = record(player.state_changed)


func _largest_step(bone_name: String, seconds: float) -> float:
	var largest := 0.0
	for frame in roundi(seconds / FRAME):
		var before := bone(bone_name)
		await frame_drawn
		largest = maxf(largest, before.distance_to(bone(bone_name)))
	return largest


func _add_target(at: Vector3) -> Node3D:
	var target := Node3D.new()
	target.position = at
	target.add_to_group(&"enemies")
	add_child(target)
	return target


func _add_usable(at: Vector3) -> Area3D:
	var item := Usable.new()
	var collider := CollisionShape3D.new()
	collider.shape = SphereShape3D.new()
	collider.shape.radius = 0.1
	item.add_child(collider)
	item.position = at
	add_child(item)
	return item
