extends CharacterScenario
## Saving in the middle of something, and loading into a new character on its first frame.

const FORMAT_1 := "res://scenarios/snapshots/format_1.bin"
const BONES: Array[String] = ["Head", "RightHand", "LeftFoot"]

var _signals: Array[Array] = []


class Dash:
	extends RustCharacterAbility
	var ticks_left := 0
	var starts := 0

	func _can_start() -> bool:
		return ticks_left > 0

	func _start() -> void:
		starts += 1

	func _tick(_delta: float) -> bool:
		character.velocity = Vector3.RIGHT * 6.0
		ticks_left -= 1
		return ticks_left > 0

	func _save_state() -> Variant:
		return {ticks_left = ticks_left}

	func _load_state(state: Variant) -> void:
		ticks_left = state.ticks_left


func test_mid_jump() -> void:
	await _start()
	player.move_direction = AHEAD
	player.jump_held = true
	await frames(20)
	await _check_resumes(&"air", 50)
	check_equal(_signals[0].size(), 0, "jumps after the load")
	check_equal(_signals[1].size(), 1, "landings after the load")


func test_mid_attack() -> void:
	await _start()
	player.attack("kick")
	await frames(18)
	await _check_resumes(&"attack", 90)
	check_equal(_signals[2], [], "actions started after the load")
	check_equal(_signals[3], [[&"kick", &"finished"]], "actions ended after the load")


func test_mid_stride_with_a_speed_modifier() -> void:
	await _start()
	player.set_speed_modifier(&"mud", 0.9)
	player.move_direction = Vector3.RIGHT
	player.sprint_held = true
	await frames(70)
	await _check_resumes(&"move", 30)
	check_near(player.get_speed_factor(), 0.9, 0.0001, "speed factor")


func test_crouched_in_a_tunnel() -> void:
	add_box(Vector3(-2, 1.4, 0.5), Vector3(2, 2, 2.5))
	await _start()
	player.crouch_held = true
	player.move_direction = AHEAD
	await wait(1.5)
	player.crouch_held = false
	await frames(2)
	await _check_resumes(&"crouch_move", 150)
	check(not player.is_crouching(), "it stands up beyond the tunnel")


func test_dead() -> void:
	await _start()
	player.die()
	await wait(4.0)
	await _check_resumes(&"dead", 5)


func test_on_a_lift() -> void:
	for velocity: Vector3 in [Vector3(1, 2, 0), Vector3(0, -2, 1)]:
		var path := func(time: float) -> Transform3D:
			return Transform3D(Basis.IDENTITY, velocity * time + Vector3.DOWN * 0.25)
		var lift := add_mover(Vector3(3, 0.5, 3), path)
		await spawn_player()
		player.collision_layer = 2
		player.player_controlled = false
		await wait(0.5)
		var rider := player
		_load_into_new_player(rider.save_state())
		var trace := watch(player)
		await wait(1.0)
		check_near(player.position.distance_to(rider.position), 0.0, 0.005, "from the first rider")
		check(player.position.distance_to(trace.start) > 2.0, "it was carried")
		check_equal(_signals[1], [], "landings")
		frame_drawn.disconnect(trace.sample)
		for node: Node in [lift, rider, player]:
			node.free()


func test_on_a_platform_that_is_put_back_with_the_load() -> void:
	for motion: Vector4 in [Vector4(3, 0, 0, 0), Vector4(0, -2, 0, 0), Vector4(0, 0, 0, 1)]:
		for seconds: float in [0.1, 1.0, 3.0]:
			var clock := {"now": 0.0, "lost": 0.0}
			var path := func(time: float) -> Transform3D:
				clock["now"] = time
				var moved: Vector4 = motion * (time - clock["lost"])
				return Transform3D(Basis(Vector3.UP, moved.w), Vector3(moved.x, moved.y - 0.25, 0))
			var deck := add_mover(Vector3(8, 0.5, 8), path)
			var body := add_body(Vector3(2, 0, 0))
			await wait(0.5)
			var bytes := body.save_state()
			var spot := deck.to_local(body.position)
			await wait(seconds)
			clock["lost"] = seconds
			deck.transform = path.call(clock["now"])
			body.load_state(bytes)
			await wait(1.0)
			var off := deck.to_local(body.position).distance_to(spot)
			check_between(off, 0.0, 0.11, "metres off at %s after %s s" % [motion, seconds])
			deck.free()
			body.free()


func test_a_load_on_every_tick_keeps_the_turn_of_a_turntable() -> void:
	var spin := func(time: float) -> Transform3D:
		return Transform3D(Basis(Vector3.UP, time), Vector3.DOWN * 0.25)
	var table := add_mover(Vector3(8, 0.5, 8), spin)
	var body := add_body(Vector3(2, 0, 0))
	await wait(0.5)
	var facing := body.facing * table.basis
	var spot := table.to_local(body.position)
	for tick in 180:
		await frames(1)
		body.load_state(body.save_state())
	check_near((body.facing * table.basis).angle_to(facing), 0.0, 0.02, "radians off")
	check_near(table.to_local(body.position).distance_to(spot), 0.0, 0.02, "metres off")


func test_in_the_middle_of_dying() -> void:
	await _start()
	player.die()
	await wait(0.4)
	var head := bone("Head")
	_load_into_new_player(player.save_state())
	check(head.y > 1.0, "it has not yet fallen")
	check_near(bone("Head").distance_to(head), 0.0, 0.1, "the head, to within two frames")


func test_an_ability_goes_on() -> void:
	add_ground()
	var dashes: Array[Dash] = [Dash.new(), Dash.new()]
	var bodies: Array[RustCharacterController] = [add_body(), add_body()]
	for index in 2:
		dashes[index].name = "Dash"
		bodies[index].add_child(dashes[index])
	dashes[0].ticks_left = 20
	await frames(8)
	bodies[1].load_state(bodies[0].save_state())
	check(dashes[1].active, "it is active")
	await frames(60)
	check_equal(dashes[1].starts, 0, "starts")
	check_near(bodies[1].position.x, bodies[0].position.x, 0.001, "end of the dash")
	add_body().load_state(bodies[0].save_state())
	check_one_warning(["Dash", "left out"])


func test_a_signal_handler_may_load() -> void:
	await _start()
	var checkpoint := player.save_state()
	player.attack()
	player.action_ended.connect(func(..._why: Array) -> void: player.load_state(checkpoint))
	player.die()
	await frames(2)
	check_equal([player.get_state_name(), animator.current_state()], [&"idle", &"move"], "states")


func test_format_1_from_another_process() -> void:
	add_ground()
	_load_into_new_player(FileAccess.get_file_as_bytes(FORMAT_1))
	check_equal(player.get_action_name(), &"slash", "action")
	check_near(player.get_speed_factor(), 0.5, 0.0, "speed factor")
	check(player.position.is_equal_approx(Vector3(1, 0.5, 2)), "position")
	await wait(2.0)
	check_equal(player.get_state_name(), &"move", "state")
	check(player.position.x > 2.0, "it goes on as it was told to")


func test_bad_bytes_change_nothing() -> void:
	await _start()
	var good := player.save_state()
	player.teleport(Vector3.ONE)
	var before := player.save_state()
	var damaged := good.duplicate()
	damaged[9] ^= 4
	for bad: PackedByteArray in [damaged, good.slice(0, -1), PackedByteArray(), good + good]:
		check_equal(player.load_state(bad), ERR_INVALID_DATA, "result")
	check_one_warning(["not loaded", "damaged"])
	damaged.resize(1 << 20)
	check_equal(player.load_state(damaged), ERR_INVALID_DATA, "result")
	check_one_warning(["not loaded", "larger"])
	check_equal(player.save_state(), before, "state")
	check_equal(make_player().load_state(good), ERR_UNCONFIGURED, "result outside the tree")
	check_one_warning(["outside the tree"])
	player.free()


func _start() -> void:
	add_ground()
	make_player().player_controlled = false
	player.collision_layer = 2
	player.lod_enabled = false
	add_child(player)
	await wait(0.2)


func _load_into_new_player(bytes: PackedByteArray) -> void:
	make_player().player_controlled = false
	player.collision_layer = 2
	player.lod_enabled = false
	player.position = Vector3(9, 9, 9)
	add_child(player)
	var sources := [player.jumped, player.landed, player.action_started, player.action_ended]
	_signals.assign((sources + [player.state_changed, animator.footstep]).map(record))
	check_equal(player.load_state(bytes), OK, "result")
	check(_signals.all(func(seen: Array) -> bool: return seen.is_empty()), "the load is silent")


## The original goes on beside the copy, as the measure.
func _check_resumes(state: StringName, ticks: int) -> void:
	var original := player
	var pose := BONES.map(bone)
	var original_steps := record(animator.footstep)
	_load_into_new_player(original.save_state())
	check_equal(player.get_state_name(), state, "state")
	for index in BONES.size():
		check_near(bone(BONES[index]).distance_to(pose[index]), 0.0, 0.06, BONES[index])
	await tick_if_threaded()
	check_equal(player.is_on_floor(), original.is_on_floor(), "is_on_floor")
	var worst := 0.0
	for tick in ticks:
		await frame_drawn
		worst = maxf(worst, player.position.distance_to(original.position))
		check_equal(player.get_state_name(), original.get_state_name(), "state later")
	check_near(worst, 0.0, 0.001, "metres from the original")
	if state == &"move":
		check_equal(_signals[-1].size(), original_steps.size(), "footsteps")
