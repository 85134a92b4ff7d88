extends KitScenario
## `free()` on the level from inside the signals and hooks of a fight, and freed arguments.


class Vandal:
	extends RustCharacterAbility

	func _can_start() -> bool:
		return true

	func _tick(_delta: float) -> bool:
		character.get_parent().free()
		return true


func test_from_a_signal() -> void:
	await _end_from_each_signal(func(level: Node) -> void: level.free())


## As `change_scene_to_file` does it.
func test_leaving_the_tree_from_a_signal() -> void:
	var leave := func(level: Node) -> void:
		if level.is_inside_tree():
			remove_child(level)
			level.queue_free()
	await _end_from_each_signal(leave)


func _end_from_each_signal(end: Callable) -> void:
	add_level()
	var signals := {
		"Hero": ["landed", "state_changed"],
		"Hero/Animator": ["footstep"],
		"Hero/Health": ["damaged", "health_changed", "died"],
		"Hero/Equipment": ["item_used", "ammo_changed"],
		"Foe": ["action_started", "action_event"],
		"Foe/Health": ["died"],
		"Foe/Brain": ["state_changed"],
		"Foe/Perception": ["awareness_changed", "alarmed"],
		"Foe/Equipment/Unarmed/Melee": ["struck"],
	}
	for path: String in signals:
		for signal_name: String in signals[path]:
			var level := _start_fight()
			await frames(2)
			var source := level.get_node(path)
			source.connect(signal_name, func(..._all: Array) -> void: end.call(level))
			var is_gone := _is_gone.bind(source.get_instance_id())
			if signal_name in ["item_used", "ammo_changed"]:
				await wait(0.5)
				await physics_access()
				equipment.use_item()
			elif path == "Hero/Health" and signal_name == "died":
				source.damage(source.health - 1.0, null)
			elif signal_name == "died":
				RustCharacterHealth.of(enemy).damage(1000.0, null)
			check(await wait_until(is_gone, 10.0), "%s is freed by %s" % [path, signal_name])


func test_a_source_that_has_been_freed_counts_as_none() -> void:
	add_level()
	add_enemy()
	await frames(2)
	var shooter := Node3D.new()
	shooter.free()
	check(RustCharacterHealth.of(enemy).damage(1.0, shooter), "the hit lands")
	check_equal(RustCharacterHealth.of(shooter), null, "its health")
	check_equal(RustCharacterPerception.make_noise(Vector3.UP, 10.0, shooter), 1, "listeners")
	perception.notice(Vector3.UP, 1.0, shooter)
	check(await reaches(&"chasing", 1.0), "it is alarmed")


func test_from_an_ability() -> void:
	add_level()
	_start_fight()
	player.add_child(Vandal.new())
	await frames(3)
	check(not is_instance_valid(player) and not is_instance_valid(enemy), "both are freed")


func _is_gone(id: int) -> bool:
	return not is_instance_id_valid(id)


func _start_fight() -> Node3D:
	var level := Node3D.new()
	add_child(level)
	add_enemy().name = "Foe"
	add_hero(Vector3(0, 1, 4))
	player.name = "Hero"
	player.move_direction = Vector3.FORWARD * 0.6
	for character: Node in [enemy, player]:
		character.reparent(level)
	return level
