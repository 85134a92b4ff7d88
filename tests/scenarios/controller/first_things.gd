extends CharacterScenario
## What users do first with a new node.

const SIGNALS: Array[StringName] = [
	&"state_changed", &"jumped", &"landed", &"action_started", &"action_ended", &"footstep"
]


func _ready():
	add_ground()


func test_scripts_that_extend_our_classes():
	make_player().set_script(load("res://fixtures/extending_script.gd"))
	for node in [rig, animator]:
		var script = GDScript.new()
		script.source_code = "extends %s\n" % node.get_class()
		for callback in [
			"_ready()", "_process(_d)", "_physics_process(_d)", "_unhandled_input(_e)"
		]:
			script.source_code += "func %s: pass\n" % callback
		script.reload()
		node.set_script(script)
	add_child(player)
	player.set_notify_local_transform(true)
	await _check_works()
	send_key(KEY_SPACE, true)
	check_near(await measure_rise(player), 2.0, 0.02, "jump")
	send_key(KEY_SPACE, false)
	var yaw = rig.yaw
	move_mouse(Vector2(100, 0))
	check_near(angle_difference(rig.yaw, yaw), 0.3, 0.001, "mouse turn")
	check_equal(player.calls.size(), 4, "the script's own callbacks")


func test_any_method_from_any_signal():
	for signal_name in SIGNALS:
		await spawn_player()
		var called = []
		var call_everything = func(..._arguments):
			called.append(true)
			player.attack(&"punch")
			player.take_hit()
			player.apply_knockback(Vector3.UP)
			player.die()
			player.revive()
			player.teleport(Vector3(3, 0, 3))
			player.facing = Vector3.LEFT
			player.jump_height = 1.0
			animator.get_setup_report()
			animator.hit()
			rig.yaw = PI
			player.reparent(get_parent())
			player.reparent(self)
		_source_of(signal_name).connect(signal_name, call_everything, CONNECT_ONE_SHOT)
		await _cause_every_signal()
		check_equal(called.size(), 1, "calls from %s" % signal_name)
		await _check_works()
		player.free()


func test_queue_free_from_any_signal():
	for signal_name in SIGNALS:
		await spawn_player()
		_source_of(signal_name).connect(signal_name, func(..._arguments): player.queue_free())
		await _cause_every_signal()
		check(not is_instance_valid(player), "freed from %s" % signal_name)


func test_handlers_that_trigger_each_other_do_not_hang():
	await spawn_player()
	var flip = func(_from, to): player.call(&"revive" if to == &"dead" else &"die")
	player.state_changed.connect(flip)
	player.die()
	player.state_changed.disconnect(flip)
	check_one_warning(["signal handlers"])
	player.revive()
	await _check_works()


func test_loading_on_a_thread():
	ResourceLoader.load_threaded_request(THIRD_PERSON, "", true, ResourceLoader.CACHE_MODE_IGNORE)
	var scene = ResourceLoader.load_threaded_get(THIRD_PERSON)
	var thread = Thread.new()
	thread.start(scene.instantiate)
	player = thread.wait_to_finish()
	model = player.get_node("Model")
	add_child(player)
	await _check_works()


func test_removing_adding_again_and_reparenting():
	await spawn_player()
	remove_child(player)
	player.take_hit()
	player.attack()
	await frames(5)
	add_child(player)
	await wait(1.0)
	await _check_works()
	var parent = Node3D.new()
	parent.transform = Transform3D(Basis(Vector3.UP, 2.0), Vector3(5, 1, 5))
	add_child(parent)
	player.reparent(parent)
	await _check_works()
	check(rig.get_camera().current, "the camera is still the current one")


func test_duplicating_in_the_middle_of_a_step():
	add_box(Vector3(-1, 0, 1), Vector3(1, 0.3, 3))
	await spawn_player()
	Input.action_press(&"move_forward")
	check(await wait_until(func(): return model.position.y < -0.05, 2.0), "the model lags")
	var copy = player.duplicate()
	player.free()
	player = copy
	player.position = Vector3(10, 0, 0)
	model = player.get_node("Model")
	add_child(player)
	await _check_works()
	check_near(model.position.y, 0.0, 0.001, "the copy's model")
	check_equal(player.find_children("*", "Camera3D", true, false).size(), 1, "cameras")


func test_speeds_follow_the_model_unless_set():
	await spawn_player()
	check_near(player.walk_speed, WALK_SPEED, 0.01, "walk_speed")
	var copy = player.duplicate()
	check_equal(copy.walk_speed, 0.0, "a copy still follows its model")
	copy.free()
	player.walk_speed *= 2.0
	Input.action_press(&"move_forward")
	await wait(0.5)
	check_near((await measure_velocity(player)).z, 2.0 * WALK_SPEED, 0.02, "speed")


func test_bare_nodes_in_any_order():
	player = RustCharacterController.new()
	model = load("res://addons/rust_character/character/character.glb").instantiate()
	var collider = CollisionShape3D.new()
	collider.shape = capsule()
	collider.position.y = 0.9
	add_child(player)
	for part in [RustCharacterCamera.new(), RustCharacterAnimator.new(), model, collider]:
		player.add_child(part)
	await _check_works()


func test_works_without_its_parts():
	await spawn_player()
	var view = Camera3D.new()
	view.rotation.y = -PI / 2.0
	add_child(view)
	for part in [rig, animator, model]:
		part.free()
		await tap(&"attack")
		await wait(1.0)
		await tap(&"move_forward", 0.5)
		check_near(player.velocity.x, 1.3, 0.02, "speed along the current camera's view")
		await wait(0.3)


func _source_of(signal_name):
	return player if player.has_signal(signal_name) else animator


func _cause_every_signal():
	await tap(&"attack")
	await wait(1.0)
	await tap(&"jump")
	await wait(1.0)
	await tap(&"move_forward", 1.5)


func _check_works():
	await wait(0.5)
	Input.action_press(&"move_forward")
	await wait(0.6)
	var trace = watch(player)
	var swing = await measure_bones(["LeftFoot"], 1.2)
	Input.action_release(&"move_forward")
	check_near(trace.displacement().length() / 1.2, WALK_SPEED, 0.02, "speed")
	check_near(model.global_basis.z.dot(trace.displacement().normalized()), 1.0, 0.001, "facing")
	check_between(swing[0].size.z, 0.35, 1.0, "foot swing")


func test_dictionary_properties_take_a_typed_dictionary() -> void:
	var names: Dictionary[String, String] = {"idle": "walk"}
	var times: Dictionary[StringName, float] = {&"hit": 0.5}
	var animator := RustCharacterAnimator.new()
	var action := RustCharacterAction.new()
	animator.clip_names = names
	action.events = times
	check_equal([animator.clip_names["idle"], action.events[&"hit"]], ["walk", 0.5], "entries")
	animator.free()


func test_actions_take_an_untyped_array() -> void:
	add_ground()
	await spawn_player()
	var swing := RustCharacterAction.new()
	swing.clip = &"kick"
	var untyped: Variant = player
	untyped.actions = [swing]
	check_equal(player.actions, [swing], "the actions")
	player.actions.append(null)
	check_equal(player.actions.size(), 2, "its size after an append")
	check_equal(player.actions.get_typed_class_name(), &"RustCharacterAction", "its type")


func test_a_preset_in_utf_16() -> void:
	add_ground()
	await spawn_player()
	var text := "(movement: (jump_height: 2.5))".to_utf16_buffer()
	for start: PackedByteArray in [PackedByteArray(), PackedByteArray([255, 254])]:
		var path := "user://utf_16_%d.ron" % start.size()
		var file := FileAccess.open(path, FileAccess.WRITE)
		file.store_buffer(start + text)
		file.close()
		player.apply_preset(load(path))
		if start.is_empty():
			check_one_warning(["UTF-16", "Save it as UTF-8"])
	check_equal(player.jump_height, 2.5, "with a byte order mark")


func test_feet_do_not_stand_on_a_player_that_it_passes_through() -> void:
	add_ground()
	await spawn_player()
	await wait(0.5)
	var height := bone("LeftFoot").y
	var other := add_body(Vector3(0, 0, 5))
	other.auto_step = false
	other.collision_layer = 3
	player.add_collision_exception_with(other)
	other.get_parent().remove_child(other)
	other.position = Vector3(0.1, -1.6, 0)
	add_child(other)
	await wait(1.0)
	check_near(bone("LeftFoot").y, height, 0.01, "the foot's height")
