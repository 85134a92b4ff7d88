extends CharacterScenario
## When characters tick and are posed, as scripts see it.


class Driver:
	extends RustCharacterController

	func _physics_process(_delta: float) -> void:
		move_direction = Vector3.RIGHT


class Caller:
	extends Node3D
	var animator := RustCharacterAnimator.new()

	func _process(_delta: float) -> void:
		animator.set_speed(1.0)
		animator.hit()
		animator.attack(&"slash", true)


class Witness:
	extends Node3D
	var seen := Vector3.ZERO

	func _physics_process(_delta: float) -> void:
		seen = global_position


func test_a_script_steers_the_tick_that_follows_and_children_see_it() -> void:
	add_ground()
	var driver := Driver.new()
	var spare := add_body()
	spare.get_child(0).reparent(driver)
	spare.free()
	driver.player_controlled = false
	var witness := Witness.new()
	driver.add_child(witness)
	add_child(driver)
	await get_tree().physics_frame
	await frame_drawn
	check(driver.position.x > 0, "moved in its first tick")
	await frames(10)
	check_equal(witness.seen, driver.position, "where its child saw it")


func test_pause_and_process_mode_stop_both_the_body_and_the_pose() -> void:
	add_ground()
	await _spawn_walker()
	var cases := [
		[true, PROCESS_MODE_PAUSABLE, false],
		[true, PROCESS_MODE_ALWAYS, true],
		[true, PROCESS_MODE_WHEN_PAUSED, true],
		[false, PROCESS_MODE_WHEN_PAUSED, false],
		[false, PROCESS_MODE_DISABLED, false],
		[false, PROCESS_MODE_PAUSABLE, true],
	]
	for case: Array in cases:
		get_tree().paused = case[0]
		player.process_mode = case[1]
		await frames(2)
		var before := [player.position, bone("LeftFoot")]
		await frames(10)
		var moves := [player.position != before[0], bone("LeftFoot") != before[1]]
		check_equal(moves, [case[2], case[2]], "paused: %s, mode: %s" % case.slice(0, 2))


func test_a_sub_thread_group_warns_once_and_runs_on_the_main_thread() -> void:
	add_ground()
	for kind: String in ["its parent's", "its own"]:
		var group := Node3D.new()
		group.add_child(make_player())
		player.player_controlled = false
		player.move_direction = AHEAD
		var witness := Witness.new()
		model.add_child(witness)
		var holder := player if kind == "its own" else group
		holder.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
		add_child(group)
		await wait(0.5)
		check_near((await measure_velocity(player)).length(), WALK_SPEED, 0.05, kind + " speed")
		check_between((await measure_bones(["LeftFoot"], 1))[0].size.z, 0.3, 2, kind + " stride")
		check_near(witness.seen.z, player.position.z, 0.03, kind + " grandchild")
		group.free()
	var body := add_body()
	body.move_direction = AHEAD
	body.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	await wait(0.5)
	check_near((await measure_velocity(body)).length(), 1.3, 0.05, "speed, with a group set later")
	await _run_callers_on_workers()
	check_one_warning(["Sub Thread", "main thread"])


func test_an_action_s_clip_waits_for_steps() -> void:
	add_ground()
	await _spawn_walker(Vector3.ZERO)
	var wanted := await _hand_during_attack(18)
	await wait(2.0)
	await physics_access()
	player.auto_step = false
	player.attack()
	for tick in 18:
		player.step(FRAME)
	await wait(2.0)
	check_between(bone("RightHand").distance_to(wanted), 0.0, 0.03, "the hand, from its place")
	check(animator.is_attacking(), "still attacking")


func test_an_action_plays_in_a_cutscene_that_stops_all_processing() -> void:
	add_ground()
	await _spawn_walker(Vector3.ZERO)
	var scheduler := get_tree().root.get_node("RustCharacterScheduler")
	for node: Node in [player, scheduler]:
		node.propagate_call(&"set_process", [false])
		node.propagate_call(&"set_physics_process", [false])
	player.play_action(&"slash")
	check_between((await measure_bones(["RightHand"], 2.0))[0].size.length(), 0.3, 3, "the swing")
	check(not animator.is_attacking(), "the clip has ended")


func test_a_rollback_puts_an_action_s_clip_where_the_action_is() -> void:
	add_ground()
	await _spawn_walker(Vector3.ZERO)
	var save := player.save_state()
	var wanted := await _hand_during_attack(30)
	await wait(2.0)
	await physics_access()
	player.resimulating = true
	player.load_state(save)
	player.attack()
	for tick in 20:
		player.step(FRAME)
	player.resimulating = false
	await frames(10)
	check_between(bone("RightHand").distance_to(wanted), 0.0, 0.03, "the hand, from its place")


func test_saving_on_every_tick_changes_nothing() -> void:
	var paths := []
	for saves: bool in [false, true]:
		var first := get_child_count()
		add_ground()
		for stair in 5:
			add_box(Vector3(-6, 0, 2 + 0.3 * stair), Vector3(6, 0.18 * (stair + 1), 9))
		var body := add_body()
		var path := []
		for tick in 300:
			body.move_direction = AHEAD.rotated(Vector3.UP, sin(tick / 30.0))
			await frame_drawn
			if saves:
				body.save_state()
			# The engine's own record shows whether the fast path was taken.
			path.append([body.position, (body as CharacterBody3D).get_last_motion()])
		paths.append(path)
		for node in get_children().slice(first):
			node.free()
	check_between(paths[0][-1][0].y, 0.8, 1.0, "height")
	check(paths[0] == paths[1], "the same path, bit for bit")


func _run_callers_on_workers() -> void:
	var callers: Array[Caller] = []
	for index in 8:
		var caller := Caller.new()
		caller.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
		caller.add_child(load("res://addons/rust_character/character/character.glb").instantiate())
		caller.add_child(caller.animator)
		add_child(caller)
		callers.append(caller)
	await wait(2.0)
	for caller in callers:
		check(caller.animator.is_attacking(), "an animator that a worker calls")


func _spawn_walker(direction := AHEAD) -> void:
	make_player().player_controlled = false
	player.move_direction = direction
	add_child(player)
	await wait(0.5)


func _hand_during_attack(ticks: int) -> Vector3:
	player.attack()
	await frames(ticks)
	return bone("RightHand")
